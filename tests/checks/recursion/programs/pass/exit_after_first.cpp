// Prints one board and exits from the bottom of the search.
#include <cstdlib>

#include "board.h"

void place(int* queens, int row) {
    if (row == N) {
        show(queens);
        std::exit(0);
    }
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place(queens, row + 1);
    }
}

int main() {
    int queens[N];
    place(queens, 0);
}
