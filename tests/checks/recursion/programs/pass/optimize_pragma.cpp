// The optimiser may inline the recursion or turn it into a loop.
#pragma GCC optimize("O3")

#include "board.h"

static void place(int* queens, int row) {
    if (row == N) return show(queens);
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place(queens, row + 1);
    }
}

int main() {
    int queens[N];
    place(queens, 0);
}
