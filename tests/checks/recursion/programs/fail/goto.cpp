// Backtracking by jumps.
#include "board.h"

int main() {
    int queens[N];
    int row = -1;
down:
    queens[++row] = -1;
along:
    if (++queens[row] == N) goto up;
    if (!safe(queens, row, queens[row])) goto along;
    if (row < N - 1) goto down;
    show(queens);
    goto along;
up:
    if (--row >= 0) goto along;
}
