// Ada Example
// Assignment 2: eight queens, using method 1 (true means the board is full)

#include <iostream>

const int SIZE = 8;

int solutions_found = 0;

// Can a queen stand here without being attacked from the rows above?
bool is_safe(bool board[SIZE][SIZE], int row, int col)
{
    for (int up = 1; up <= row; up++)
    {
        if (board[row - up][col])
            return false;
        if (col - up >= 0 && board[row - up][col - up])
            return false;
        if (col + up < SIZE && board[row - up][col + up])
            return false;
    }
    return true;
}

void print_board(bool board[SIZE][SIZE])
{
    solutions_found++;
    std::cout << "solution " << solutions_found << std::endl;
    for (int row = 0; row < SIZE; row++)
    {
        for (int col = 0; col < SIZE; col++)
        {
            if (col > 0)
                std::cout << ' ';
            std::cout << (board[row][col] ? 'X' : '-');
        }
        std::cout << std::endl;
    }
}

// Returns true only when there are no rows left to fill.
bool place_queens(bool board[SIZE][SIZE], int row)
{
    if (row >= SIZE)
        return true;

    for (int col = 0; col < SIZE; col++)
    {
        if (is_safe(board, row, col))
        {
            board[row][col] = true;
            if (place_queens(board, row + 1))
                print_board(board);
            board[row][col] = false;
        }
    }
    return false;
}

int main()
{
    bool board[SIZE][SIZE] = {};
    place_queens(board, 0);
    return 0;
}
