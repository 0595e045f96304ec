// A virtual member function, called through its base class.
#include "board.h"

struct Puzzle {
    virtual ~Puzzle() {}
    virtual void place(int row) = 0;
};

struct Queens : Puzzle {
    int queens[N];

    void place(int row) override {
        if (row == N) return show(queens);
        Puzzle& self = *this;
        for (int column = 0; column < N; ++column) {
            if (!safe(queens, row, column)) continue;
            queens[row] = column;
            self.place(row + 1);
        }
    }
};

int main() {
    Queens puzzle;
    puzzle.place(0);
}
