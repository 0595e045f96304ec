/*********************************
 * Name:    Bertie Backtrack
 * Program: 8 queens (method 2)
 *********************************/
#include <iostream>
#include <cstdlib>
using namespace std;

void place_queens(int board[][8], int row);
bool underAttack(int board[][8], int row, int col);
void display(int board[][8]);

int main() {
	int board[8][8];
	for (int i = 0; i < 8; i++)
		for (int j = 0; j < 8; j++)
			board[i][j] = 0;

	place_queens(board, 0);
	return 0;
}

void place_queens(int board[][8], int row) {
	if (row > 7) { // base case!
		display(board);
		return;
	}
	for (int col = 0; col < 8; col++) {
		if (underAttack(board, row, col))
			continue;
		board[row][col] = 1;
		place_queens(board, row + 1);
		board[row][col] = 0; // pick her back up
	}
}

bool underAttack(int board[][8], int row, int col) {
	for (int i = 0; i < row; i++)
		for (int j = 0; j < 8; j++)
			if (board[i][j] == 1 && (j == col || abs(j - col) == row - i))
				return true;
	return false;
}

void display(int board[][8]) {
	static int number = 1;
	cout << "solution " << number++ << "\n";
	for (int i = 0; i < 8; i++) {
		for (int j = 0; j < 8; j++) {
			if (board[i][j] == 1) cout << "X";
			else cout << "-";
			if (j != 7) cout << " ";
		}
		cout << "\n";
	}
}
