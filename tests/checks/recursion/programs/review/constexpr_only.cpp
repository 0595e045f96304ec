// The only recursion is a search that the compiler runs, to count the solutions.
#include "board.h"

// Solutions that put the next queen on one of the `open` squares.
constexpr int count(unsigned open, unsigned columns, unsigned left, unsigned right);

constexpr int count_below(unsigned columns, unsigned left, unsigned right) {
    return columns == 0xFF ? 1 : count(~(columns | left | right) & 0xFF, columns, left, right);
}

constexpr int count_with(unsigned bit, unsigned columns, unsigned left, unsigned right) {
    return count_below(columns | bit, (left | bit) << 1, (right | bit) >> 1);
}

constexpr int count(unsigned open, unsigned columns, unsigned left, unsigned right) {
    return open == 0 ? 0
                     : count_with(open & -open, columns, left, right) +
                           count(open & (open - 1), columns, left, right);
}

constexpr int TOTAL = count_below(0, 0, 0);

int main() {
    int found = 0;
    search_by_loop(safe, [&](const int* queens) {
        show(queens);
        ++found;
    });
    return found == TOTAL ? 0 : 1;
}
