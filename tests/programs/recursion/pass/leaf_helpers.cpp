// g++ leaves the stack half aligned when a function calls only leaves of the same file.
#include "board.h"

int queens[N];

bool differs(int a, int b) { return a != b; }

bool spares(int above, int row, int column) {
    return differs(queens[above], column) && differs(queens[above] + above, column + row) &&
           differs(queens[above] - above, column - row);
}

void place(int row) {
    if (row == N) return show(queens);
    for (queens[row] = 0; queens[row] < N; ++queens[row]) {
        int above = 0;
        while (above < row && spares(above, row, queens[row])) ++above;
        if (above == row) place(row + 1);
    }
}

int main() { place(0); }
