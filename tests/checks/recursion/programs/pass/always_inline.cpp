// The helper has no frame of its own.
#include "board.h"

__attribute__((always_inline)) inline bool fits(const int* queens, int row) {
    return safe(queens, row, queens[row]);
}

void place(int* queens, int row) {
    if (row == N) return show(queens);
    for (queens[row] = 0; queens[row] < N; ++queens[row])
        if (fits(queens, row)) place(queens, row + 1);
}

int main() {
    int queens[N];
    place(queens, 0);
}
