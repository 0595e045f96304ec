// An exception carries the program out of the search after the last board.
#include "board.h"

struct Finished {};

int found = 0;

void place(int* queens, int row) {
    if (row == N) {
        show(queens);
        if (++found == 92) throw Finished();
        return;
    }
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place(queens, row + 1);
    }
}

int main() {
    int queens[N];
    try {
        place(queens, 0);
    } catch (const Finished&) {
    }
}
