// Stig Stayput
// The count comes out as 92 so I think it works.
#include <iostream>
#include <set>

std::set<int> takenCols, takenSums, takenDiffs;
bool hasQueen[8][8];
int solutionNumber = 0;

void printSolution() {
    std::cout << "solution " << ++solutionNumber << std::endl;
    for (auto &row : hasQueen) {
        const char *gap = "";
        for (bool queen : row) {
            std::cout << gap << (queen ? 'X' : '-');
            gap = " ";
        }
        std::cout << std::endl;
    }
}

void placeQueens(int row) {
    if (row == 8) {
        printSolution();
        return;
    }
    for (int col = 0; col < 8; col++) {
        if (takenCols.count(col) + takenSums.count(row + col) + takenDiffs.count(row - col) == 0) {
            hasQueen[row][col] = true;
            takenCols.insert(col);
            takenSums.insert(row + col);
            takenDiffs.insert(row - col);

            placeQueens(row + 1);

            takenCols.erase(col);
            takenSums.erase(row + col);
            takenDiffs.erase(row - col);
        }
    }
}

int main() {
    placeQueens(0);
    return 0;
}
