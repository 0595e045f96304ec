// Nell Nullpointer
// We just did linked lists, so I keep the solutions in one.
#include <iostream>
using namespace std;

struct Node
{
    int cols[8];
    Node* next;
};

Node* head = nullptr;
Node* tail = nullptr;

void search(Node current, int row)
{
    if (row == 8)
    {
        Node* copy = new Node(current);
        if (tail == nullptr)
            head = copy;
        else
            tail->next = copy;
        tail = copy;
        return;
    }
    for (int col = 0; col < 8; col++)
    {
        bool good = true;
        for (int r = 0; r < row; r++)
        {
            int shift = current.cols[r] - col;
            if (shift == 0 || shift * shift == (row - r) * (row - r))
                good = false;
        }
        if (good)
        {
            current.cols[row] = col;
            search(current, row + 1);
        }
    }
}

int main()
{
    search(Node(), 0);

    Node* walker = head;
    for (int i = 0; i <= 92; i++)
    {
        Node solution = *walker;
        cout << "solution " << i + 1 << endl;
        for (int r = 0; r < 8; r++)
        {
            for (int c = 0; c < 8; c++)
                cout << (c == 0 ? "" : " ") << (solution.cols[r] == c ? "X" : "-");
            cout << endl;
        }
        walker = solution.next;
    }
    return 0;
}
