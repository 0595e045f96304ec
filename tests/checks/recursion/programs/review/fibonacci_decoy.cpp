// Deep, branching recursion with many calls, and nothing to do with the search.
#include "board.h"

int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int main() {
    if (fib(20) != 6765) return 1;
    search_by_loop(safe, show);
}
