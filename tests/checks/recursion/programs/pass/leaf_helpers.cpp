// g++ leaves the stack half aligned when a function calls only leaves of the same file.
#include "board.h"

int queens[N];

bool differs(int a, int b) { return a != b; }

bool spares(int above, int row) {
    return differs(queens[above], queens[row]) &&
           differs(queens[above] + above, queens[row] + row) &&
           differs(queens[above] - above, queens[row] - row);
}

void place(int row) {
    if (row == N) return show(queens);
    for (queens[row] = 0; queens[row] < N; ++queens[row]) {
        int above = 0;
        while (above < row && spares(above, row)) ++above;
        if (above == row) place(row + 1);
    }
}

int main() { place(0); }
