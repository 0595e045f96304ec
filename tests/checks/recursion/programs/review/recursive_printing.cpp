// A loop searches; only the printing recurses.
#include "board.h"

void show_rows(const int* queens, int row) {
    if (row == N) return;
    show_row(queens[row]);
    show_rows(queens, row + 1);
}

int main() {
    search_by_loop(safe, [](const int* queens) {
        show_header();
        show_rows(queens, 0);
    });
}
