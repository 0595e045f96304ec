// The search runs outside the main thread. Before glibc 2.34 this needs -pthread.
#include <thread>

#include "board.h"

void place(int* queens, int row) {
    if (row == N) return show(queens);
    for (int column = 0; column < N; ++column) {
        if (!safe(queens, row, column)) continue;
        queens[row] = column;
        place(queens, row + 1);
    }
}

int main() {
    int queens[N];
    std::thread(place, queens, 0).join();
}
