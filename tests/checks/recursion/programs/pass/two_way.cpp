// No loop: one call goes down a row, the other along it.
#include "board.h"

void place(int* queens, int row, int column) {
    if (row == N) return show(queens);
    if (column == N) return;
    if (safe(queens, row, column)) {
        queens[row] = column;
        place(queens, row + 1, 0);
    }
    place(queens, row, column + 1);
}

int main() {
    int queens[N];
    place(queens, 0, 0);
}
