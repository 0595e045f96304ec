// Every permutation is made recursively and checked only when complete.
#include <utility>

#include "board.h"

bool valid(const int* queens) {
    for (int row = 1; row < N; ++row)
        if (!safe(queens, row, queens[row])) return false;
    return true;
}

void permute(int* queens, int row) {
    if (row == N && valid(queens)) show(queens);
    for (int other = row; other < N; ++other) {
        std::swap(queens[row], queens[other]);
        permute(queens, row + 1);
        std::swap(queens[row], queens[other]);
    }
}

int main() {
    int queens[N] = {0, 1, 2, 3, 4, 5, 6, 7};
    permute(queens, 0);
}
