// Tilly Trailing, assignment 2
#include <iostream>
using namespace std;

char board[8][8];
int total = 0;

bool okay(int row, int col)
{
    int left = col, right = col;
    while (row > 0)
    {
        row--;
        left--;
        right++;
        if (board[row][col] == 'X') return false;
        if (left >= 0 && board[row][left] == 'X') return false;
        if (right <= 7 && board[row][right] == 'X') return false;
    }
    return true;
}

void place_queens(int row)
{
    if (row == 8)
    {
        total = total + 1;
        cout << "solution " << total << endl;
        for (int r = 0; r < 8; r++)
        {
            for (int c = 0; c < 8; c++)
                cout << board[r][c] << " ";
            cout << endl;
        }
    }
    else
    {
        for (int col = 0; col < 8; col++)
        {
            if (okay(row, col))
            {
                board[row][col] = 'X';
                place_queens(row + 1);
                board[row][col] = '-';
            }
        }
    }
}

int main()
{
    for (int r = 0; r < 8; r++)
        for (int c = 0; c < 8; c++)
            board[r][c] = '-';
    place_queens(0);
    return 0;
}
