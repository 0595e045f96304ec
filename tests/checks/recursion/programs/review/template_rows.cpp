// Recursive in the source, but nine different functions at run time.
#include "board.h"

template <int row>
void place(int* queens) {
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place<row + 1>(queens);
    }
}

template <>
void place<N>(int* queens) {
    show(queens);
}

int main() {
    int queens[N];
    place<0>(queens);
}
