// Recursion as deep as the search would be, with nothing to do with it.
#include "board.h"

int countdown(int n) { return n == 0 ? 0 : countdown(n - 1); }

int main() {
    search_by_loop(safe, show);
    return countdown(N);
}
