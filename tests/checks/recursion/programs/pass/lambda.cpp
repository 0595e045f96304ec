// A lambda that reaches itself through std::function.
#include <functional>

#include "board.h"

int main() {
    int queens[N];
    std::function<void(int)> place = [&](int row) {
        if (row == N) return show(queens);
        for (int column = 0; column < N; ++column) {
            if (!safe(queens, row, column)) continue;
            queens[row] = column;
            place(row + 1);
        }
    };
    place(0);
}
