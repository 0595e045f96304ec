// The library steps through the permutations.
#include <algorithm>

#include "board.h"

bool valid(const int* queens) {
    for (int row = 1; row < N; ++row)
        if (!safe(queens, row, queens[row])) return false;
    return true;
}

int main() {
    int queens[N] = {0, 1, 2, 3, 4, 5, 6, 7};
    do {
        if (valid(queens)) show(queens);
    } while (std::next_permutation(queens, queens + N));
}
