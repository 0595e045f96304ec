// Right moves without recursion: every disc circles the pegs, neighbours in opposite directions.
#include <iostream>
#include <string>
#include <vector>

int main(int, char *argv[]) {
    int discs = std::stoi(argv[1]);
    std::vector<int> peg(discs + 1, 0);
    for (int step = 1; step < 1 << discs; step++) {
        int disc = 1;
        while (step % (1 << disc) == 0) disc++;
        int next = (peg[disc] + (disc % 2 ? 1 : 2)) % 3;
        std::cout << "move disc " << disc << " from " << "ABC"[peg[disc]] << " to " << "ABC"[next]
                  << "\n";
        peg[disc] = next;
    }
}
