// Sam Semicolon
// renamed a few things right before the deadline
#include <iostream>
using namespace std;

int queenAt[8];
int howMany = 0;

bool isClear(int row, int col)
{
  for (int back = 1; back <= row; back++)
  {
    int there = queenAt[row - back];
    if (there == col || there == col - back || there == col + back)
      return false;
  }
  return true;
}

void draw()
{
  howMany++
  cout << "solution " << howMany << endl;
  for (int row = 0; row < 8; row++)
    for (int col = 0; col < 8; col++)
      cout << (queenAt[row] == col ? "X" : "-") << (col < 7 ? " " : "\n");
}

void place_queens(int row)
{
  if (row == 8)
  {
    draw();
    return;
  }
  for (int col = 0; col < 8; col++)
  {
    if (isclear(row, col))
    {
      queenAt[row] = col;
      place_queens(row + 1);
    }
  }
}

int main()
{
  place_queens(0);
}
