// A loop searches; only the test of one square recurses.
#include "board.h"

bool clear_from(const int* queens, int above, int row, int column) {
    if (above == row) return true;
    int across = queens[above] - column;
    if (across == 0 || across == row - above || across == above - row) return false;
    return clear_from(queens, above + 1, row, column);
}

bool clear(const int* queens, int row, int column) { return clear_from(queens, 0, row, column); }

int main() {
    search_by_loop(clear, show);
}
