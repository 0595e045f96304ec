// dot sideways
// i go column by column from the bottom, since the order doesn't matter
#include <iostream>
#include <string>
#include <vector>

using std::cout;
using std::string;
using std::vector;

typedef vector<string> picture;

bool sees_queen(const picture &p, int r, int c, int step) {
  for (; r >= 0 && r < 8 && c >= 0; r += step, c--)
    if (p[r][2 * c] == 'X') return true;
  return false;
}

// p is a copy so there is nothing to undo
void fill_column(picture p, int c, vector<picture> &answers) {
  if (c == 8) {
    answers.push_back(p);
    return;
  }
  for (int r = 7; r >= 0; r--) {
    if (sees_queen(p, r, c, -1) || sees_queen(p, r, c, 0) || sees_queen(p, r, c, 1)) continue;
    picture next = p;
    next[r][2 * c] = 'X';
    fill_column(next, c + 1, answers);
  }
}

int main() {
  vector<picture> answers;
  fill_column(picture(8, "- - - - - - - -"), 0, answers);

  int n = 0;
  for (const picture &p : answers) {
    cout << "solution " << ++n << "\n";
    for (const string &line : p) cout << line << "\n";
  }
}
