// The function has no symbol that other files can see.
#include "board.h"

namespace {

static void place(int* queens, int row) {
    if (row == N) return show(queens);
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place(queens, row + 1);
    }
}

}  // namespace

int main() {
    int queens[N];
    place(queens, 0);
}
