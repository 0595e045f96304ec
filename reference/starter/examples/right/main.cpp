#include <iostream>
#include <string>

int main(int argc, char *argv[]) {
    int count = 0;
    double sum = 0;
    for (double number; std::cin >> number; count++) sum += number;

    if (argc > 1 && std::string(argv[1]) == "--count") std::cout << "count: " << count << "\n";
    else if (count == 0) std::cout << "no numbers\n";
    else std::cout << "mean: " << sum / count << "\n";
}
