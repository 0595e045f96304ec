#include <iostream>
#include <string>

void carry(int disc, char from, char spare, char to) {
    if (disc == 0) return;
    carry(disc - 1, from, to, spare);
    std::cout << "move disc " << disc << " from " << from << " to " << to << "\n";
    carry(disc - 1, spare, from, to);
}

int main(int, char *argv[]) { carry(std::stoi(argv[1]), 'A', 'B', 'C'); }
