// Dag Diagonal
// TODO: this prints a lot more than 92??
#include <iostream>

bool safe(bool board[8][8], int row, int col) {
    // straight up
    for (int r = row - 1; r >= 0; r--) {
        if (board[r][col]) {
            return false;
        }
    }
    // the diagonal
    for (int r = row - 1, c = col - 1; r >= 0 && c >= 0; r--, c--) {
        if (board[r][c]) {
            return false;
        }
    }
    return true;
}

void place_queens(bool board[8][8], int row, int &count) {
    if (row > 7) {
        count++;
        std::cout << "solution " << count << "\n";
        for (int square = 0; square < 64; square++) {
            std::cout << (board[square / 8][square % 8] ? "X" : "-");
            std::cout << (square % 8 == 7 ? "\n" : " ");
        }
        return;
    }
    for (int col = 0; col < 8; col++) {
        if (safe(board, row, col)) {
            board[row][col] = true;
            place_queens(board, row + 1, count);
            board[row][col] = false;
        }
    }
}

int main() {
    bool board[8][8] = {{false}};
    int count = 0;
    place_queens(board, 0, count);
    return 0;
}
