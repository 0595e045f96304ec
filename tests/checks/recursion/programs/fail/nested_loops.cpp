// One loop for each row.
#include "board.h"

int main() {
    int q[N];
    for (q[0] = 0; q[0] < N; ++q[0]) if (safe(q, 0, q[0]))
    for (q[1] = 0; q[1] < N; ++q[1]) if (safe(q, 1, q[1]))
    for (q[2] = 0; q[2] < N; ++q[2]) if (safe(q, 2, q[2]))
    for (q[3] = 0; q[3] < N; ++q[3]) if (safe(q, 3, q[3]))
    for (q[4] = 0; q[4] < N; ++q[4]) if (safe(q, 4, q[4]))
    for (q[5] = 0; q[5] < N; ++q[5]) if (safe(q, 5, q[5]))
    for (q[6] = 0; q[6] < N; ++q[6]) if (safe(q, 6, q[6]))
    for (q[7] = 0; q[7] < N; ++q[7]) if (safe(q, 7, q[7]))
        show(q);
}
