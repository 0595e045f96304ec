// One instantiation of a template, which recurses at run time.
#include "board.h"

template <typename Found>
void place(int* queens, int row, Found found) {
    if (row == N) return found(queens);
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place(queens, row + 1, found);
    }
}

int main() {
    int queens[N];
    place(queens, 0, [](const int* full) { show(full); });
}
