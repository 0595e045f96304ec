// The function takes no arguments.
#include "board.h"

int queens[N];
int row = 0;

void place() {
    if (row == N) return show(queens);
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        ++row;
        place();
        --row;
    }
}

int main() {
    place();
}
