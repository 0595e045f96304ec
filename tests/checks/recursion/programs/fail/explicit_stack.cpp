// A stack of partial boards stands in for the calls.
#include <stack>
#include <vector>

#include "board.h"

void place_queens() {
    std::stack<std::vector<int>> pending;
    pending.emplace();
    while (!pending.empty()) {
        std::vector<int> queens = pending.top();
        pending.pop();
        int row = queens.size();
        if (row == N) show(queens.data());
        for (int column = N - 1; row < N && column >= 0; --column) {
            if (!safe(queens.data(), row, column)) continue;
            pending.push(queens);
            pending.top().push_back(column);
        }
    }
}

int main() {
    place_queens();
}
