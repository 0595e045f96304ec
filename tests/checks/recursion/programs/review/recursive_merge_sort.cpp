// A loop searches; only the sorting of its results recurses.
#include <algorithm>
#include <vector>

#include "board.h"

typedef std::vector<std::vector<int>> Boards;

void merge_sort(Boards::iterator first, Boards::iterator last) {
    if (last - first < 2) return;
    Boards::iterator middle = first + (last - first) / 2;
    merge_sort(first, middle);
    merge_sort(middle, last);
    std::inplace_merge(first, middle, last);
}

int main() {
    Boards boards;
    search_by_loop(safe, [&](const int* queens) { boards.emplace_back(queens, queens + N); });
    merge_sort(boards.begin(), boards.end());
    for (const auto& board : boards) show(board.data());
}
