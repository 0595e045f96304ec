// Two functions that call each other.
#include "board.h"

void place(int* queens, int row);

void try_square(int* queens, int row, int column) {
    if (!safe(queens, row, column)) return;
    queens[row] = column;
    place(queens, row + 1);
}

void place(int* queens, int row) {
    if (row == N) return show(queens);
    for (int column = 0; column < N; ++column) try_square(queens, row, column);
}

int main() {
    int queens[N];
    place(queens, 0);
}
