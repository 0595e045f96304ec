// A single chain of tail calls, about 18,000 deep, that never branches.
#include "board.h"

int queens[N];

void step(int row, int column) {
    if (row == 0 && column == N) return;
    if (row == N) show(queens);
    if (row == N || column == N) return step(row - 1, queens[row - 1] + 1);
    if (!safe(queens, row, column)) return step(row, column + 1);
    queens[row] = column;
    step(row + 1, 0);
}

int main() {
    step(0, 0);
}
