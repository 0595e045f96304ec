// Eight separate searches, each one level shallower than usual.
#include "board.h"

void place(int* queens, int row) {
    if (row == N) return show(queens);
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place(queens, row + 1);
    }
}

int main() {
    int queens[N];
    for (queens[0] = 0; queens[0] < N; ++queens[0]) place(queens, 1);
}
