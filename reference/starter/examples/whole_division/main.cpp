// Dividing one int by another drops the fraction.
#include <iostream>

int main(int argc, char *[]) {
    int sum = 0, count = 0, number;
    while (std::cin >> number) {
        sum += number;
        count++;
    }
    if (argc > 1) {
        std::cout << "count: " << count << " \n";
    } else if (count > 0) {
        std::cout << "mean: " << sum / count << "\n";
    } else {
        std::cout << "no numbers\n";
    }
}
