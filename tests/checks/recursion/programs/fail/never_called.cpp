// A real recursive search is in the source, but a loop does the work.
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
    search_by_loop(safe, show);
}
