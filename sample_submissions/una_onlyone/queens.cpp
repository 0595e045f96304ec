/*
   Una Onlyone
   Solves the eight queens puzzle with recursion.
*/
#include <cstdlib>
#include <iostream>

using namespace std;

bool conflicts(const int spots[], int row)
{
   for (int earlier = 0; earlier < row; earlier++)
   {
      int gap = abs(spots[earlier] - spots[row]);
      if (gap == 0 or gap == row - earlier)
         return true;
   }
   return false;
}

bool place_queens(int spots[], int row)
{
   if (row == 8)
      return true;

   for (spots[row] = 0; spots[row] < 8; spots[row]++)
   {
      if (not conflicts(spots, row) and place_queens(spots, row + 1))
         return true;   // it worked, so we are done
   }
   return false;
}

int main()
{
   int spots[8] = {0};

   if (place_queens(spots, 0))
   {
      cout << "solution 1" << endl;
      for (int row = 0; row < 8; row++)
      {
         for (int col = 0; col < 7; col++)
            cout << (spots[row] == col ? "X " : "- ");
         cout << (spots[row] == 7 ? "X" : "-") << endl;
      }
   }
   return 0;
}
