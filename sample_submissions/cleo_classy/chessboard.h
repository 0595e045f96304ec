#ifndef CHESSBOARD_H
#define CHESSBOARD_H

/// A board that finds and prints its own solutions.
class Chessboard
{
  public:
    Chessboard();
    void place_queens(int row);

  private:
    static const int WIDTH = 8;

    bool is_free(int row, int column) const;
    void print() const;

    int m_queen[WIDTH]; ///< the column of each row's queen
    int m_total;
};

#endif
