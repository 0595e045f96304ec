// What every program here shares, so that each file is only the shape of its search.
#ifndef BOARD_H
#define BOARD_H

#include <cstdio>

const int N = 8;

// Whether a queen on this square is out of reach of those in the rows above.
inline bool safe(const int* queens, int row, int column) {
    for (int above = 0; above < row; ++above) {
        int across = queens[above] - column;
        if (across == 0 || across == row - above || across == above - row) return false;
    }
    return true;
}

inline void show_header() {
    static int shown = 0;
    std::printf("solution %d\n", ++shown);
}

inline void show_row(int queen) {
    char line[] = "- - - - - - - -";
    line[2 * queen] = 'X';
    std::puts(line);
}

inline void show(const int* queens) {
    show_header();
    for (int row = 0; row < N; ++row) show_row(queens[row]);
}

// Backtracking without recursion, for programs whose recursion lies elsewhere.
template <typename Safe, typename Found>
void search_by_loop(Safe is_safe, Found found) {
    int queens[N] = {-1};
    for (int row = 0; row >= 0;) {
        if (++queens[row] == N) --row;
        else if (!is_safe(queens, row, queens[row])) continue;
        else if (row == N - 1) found(queens);
        else queens[++row] = -1;
    }
}

#endif
