/// @file queens.cpp
/// @author Cleo Classy

#include "chessboard.h"

#include <iostream>

Chessboard::Chessboard() : m_queen(), m_total(0) {}

/// @param row the first row that has no queen yet
void Chessboard::place_queens(int row)
{
    if (row == WIDTH)
    {
        ++m_total;
        print();
        return;
    }
    for (int column = 0; column < WIDTH; ++column)
    {
        if (is_free(row, column))
        {
            m_queen[row] = column;
            place_queens(row + 1);
        }
    }
}

/// @return whether no earlier queen attacks this square
bool Chessboard::is_free(int row, int column) const
{
    for (int other = 0; other < row; ++other)
    {
        const int across = m_queen[other] - column;
        const int down = row - other;
        if (across == 0 || across == down || across == -down)
            return false;
    }
    return true;
}

void Chessboard::print() const
{
    std::cout << "solution " << m_total << '\n';
    for (int queen : m_queen)
        for (int column = 0; column < WIDTH; ++column)
            std::cout << (column == queen ? 'X' : '-') << (column + 1 < WIDTH ? ' ' : '\n');
}

int main()
{
    Chessboard q;
    q.place_queens(0);
}
