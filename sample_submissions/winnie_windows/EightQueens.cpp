// EightQueens.cpp by Winnie Windows
//

#include <iostream>
#include <stdlib.h>
using namespace std;

int nSolutions = 0;

bool CanPlace(int aBoard[], int nRow, int nCol)
{
	for (int i = 0; i < nRow; i++)
	{
		if (aBoard[i] == nCol || abs(aBoard[i] - nCol) == abs(i - nRow))
		{
			return false;
		}
	}
	return true;
}

void PrintBoard(int aBoard[])
{
	cout << "solution " << ++nSolutions << endl;
	for (int i = 0; i < 8; i++)
	{
		for (int j = 0; j < 8; j++)
		{
			cout << (aBoard[i] == j ? "X" : "-");
			if (j < 7)
				cout << " ";
		}
		cout << endl;
	}
}

void Solve(int aBoard[], int nRow)
{
	if (nRow == 8)
	{
		PrintBoard(aBoard);
		return;
	}
	for (int nCol = 0; nCol < 8; nCol++)
	{
		if (CanPlace(aBoard, nRow, nCol))
		{
			aBoard[nRow] = nCol;
			Solve(aBoard, nRow + 1);
		}
	}
}

int main()
{
	int aBoard[8] = { 0 };
	Solve(aBoard, 0);
	system("pause"); // keeps the window open
	return 0;
}
