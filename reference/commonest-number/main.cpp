#include <iostream>
#include <vector>

#include "mode.h"

int main() {
    std::vector<int> values;
    for (int value; std::cin >> value;) values.push_back(value);
    Mode found = mode(values);
    std::cout << found.value << " occurs " << found.count << " times\n";
}
