// Hugo Headline
// I spaced the output out so that it is easier to read.
#include <iostream>
#include <string>

struct Puzzle {
    int Columns[8];
    int Found;
};

std::string RowText(int QueenColumn) {
    std::string Text = "- - - - - - - -";
    Text[QueenColumn * 2] = 'X';
    return Text;
}

void ShowSolution(Puzzle& P) {
    P.Found += 1;
    std::cout << "Solution #" << P.Found << ":" << std::endl;
    for (int Row = 0; Row < 8; Row++) {
        std::cout << RowText(P.Columns[Row]) << std::endl;
    }
    std::cout << std::endl;
}

bool Fits(const Puzzle& P, int Row, int Column) {
    for (int Above = 0; Above < Row; Above++) {
        int Other = P.Columns[Above];
        if (Other == Column || Other + Above == Column + Row || Other - Above == Column - Row) {
            return false;
        }
    }
    return true;
}

void PlaceQueens(Puzzle& P, int Row) {
    for (int Column = 0; Column < 8; Column++) {
        if (Fits(P, Row, Column)) {
            P.Columns[Row] = Column;
            if (Row == 7) {
                ShowSolution(P);
            } else {
                PlaceQueens(P, Row + 1);
            }
        }
    }
}

int main() {
    Puzzle P = {};
    PlaceQueens(P, 0);
}
