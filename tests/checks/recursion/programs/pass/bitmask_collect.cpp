// A search over bit masks that has ended before anything is printed.
#include <array>
#include <vector>

#include "board.h"

std::vector<std::array<int, N>> solutions;
std::array<int, N> queens;

void place(int row, unsigned columns, unsigned left, unsigned right) {
    if (row == N) return solutions.push_back(queens);
    for (unsigned open = ~(columns | left | right) & 0xFF; open; open &= open - 1) {
        unsigned bit = open & -open;
        queens[row] = __builtin_ctz(bit);
        place(row + 1, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
}

int main() {
    place(0, 0, 0, 0);
    for (const auto& solution : solutions) show(solution.data());
}
