// Each recursive call passes through the standard library and a lambda.
#include <algorithm>

#include "board.h"

void place(int* queens, int row) {
    if (row == N) return show(queens);
    const int columns[N] = {0, 1, 2, 3, 4, 5, 6, 7};
    std::for_each(columns, columns + N, [=](int column) {
        if (!safe(queens, row, column)) return;
        queens[row] = column;
        place(queens, row + 1);
    });
}

int main() {
    int queens[N];
    place(queens, 0);
}
