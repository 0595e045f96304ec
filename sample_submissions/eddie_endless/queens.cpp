// Eddie Endless
#include <iostream>

int col_of[8];
int shown = 0;

bool attacked(int row, int col)
{
    bool hit = false;
    for (int r = 0; r < row; r++)
        hit = hit || col_of[r] == col || col_of[r] - r == col - row || col_of[r] + r == col + row;
    return hit;
}

void show()
{
    shown++;
    std::cout << "solution " << shown << "\n";
    for (int r = 0; r < 8; r++)
        for (int c = 0; c < 8; c++)
            std::cout << (col_of[r] == c ? 'X' : '-') << (c == 7 ? '\n' : ' ');
}

bool place_queens(int row)
{
    if (row == 8)
        return true;
    for (int col = 0; col < 8; col++)
    {
        col_of[row] = col;
        if (!attacked(row, col) && place_queens(row + 1))
            show();
    }
    return false;
}

int main()
{
    // keep going until it says that it has finished
    bool finished = false;
    while (!finished)
        finished = place_queens(0);
    return 0;
}
