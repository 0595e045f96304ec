// Wanda Warning
// runs fine on my laptop with g++ queens.cpp
#include <iostream>
#include <vector>
using namespace std;

int printed = 0;

bool allowed(vector<int> placed, int col) {
    int row = placed.size();
    for (int i = 0; i < placed.size(); i++) {
        if (placed[i] == col) return false;
        if (placed[i] + (row - i) == col) return false;
        if (placed[i] - (row - i) == col) return false;
    }
    return true;
}

void place_queens(vector<int> &placed) {
    if (placed.size() == 8) {
        printed++;
        cout << "solution " << printed << endl;
        for (int queen : placed) {
            for (int col = 0; col < 8; col++) {
                if (col != 0) cout << " ";
                cout << (col == queen ? "X" : "-");
            }
            cout << endl;
        }
        return;
    }
    for (int col = 0; col < 8; col++) {
        if (allowed(placed, col)) {
            placed.push_back(col);
            place_queens(placed);
            placed.pop_back();
        }
    }
}

int main() {
    int attempts;
    vector<int> placed;
    place_queens(placed);
    return 0;
}
