// Lulu Loops
// Every solution is a permutation of the columns, so just try all 40320.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

using Columns = std::array<int, 8>;

bool peaceful(const Columns& cols) {
    for (int a = 0; a < 8; ++a)
        for (int b = a + 1; b < 8; ++b)
            if (std::abs(cols[a] - cols[b]) == b - a)
                return false;
    return true;
}

void place_queens() {
    Columns cols = {{0, 1, 2, 3, 4, 5, 6, 7}};
    int found = 0;
    do {
        if (!peaceful(cols))
            continue;
        std::cout << "solution " << ++found << '\n';
        for (int queen : cols) {
            char line[] = "- - - - - - - -";
            line[2 * queen] = 'X';
            std::cout << line << '\n';
        }
    } while (std::next_permutation(cols.begin(), cols.end()));
}

int main() {
    place_queens();
}
