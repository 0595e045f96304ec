// The recursive call goes through a pointer.
#include "board.h"

void (*next)(int*, int);

void place(int* queens, int row) {
    if (row == N) return show(queens);
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        next(queens, row + 1);
    }
}

int main() {
    int queens[N];
    next = place;
    next(queens, 0);
}
