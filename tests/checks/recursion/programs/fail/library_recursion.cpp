// Only std::sort and std::set recurse, calling the student's comparator as they go.
#include <algorithm>
#include <set>
#include <vector>

#include "board.h"

typedef std::vector<int> Board;

struct Descending {
    bool operator()(const Board& a, const Board& b) const { return b < a; }
};

bool ascending(const Board& a, const Board& b) { return a < b; }

int main() {
    std::set<Board, Descending> found;
    search_by_loop(safe, [&](const int* queens) { found.emplace(queens, queens + N); });
    std::vector<Board> boards(found.begin(), found.end());
    std::sort(boards.begin(), boards.end(), ascending);
    for (const Board& board : boards) show(board.data());
}
