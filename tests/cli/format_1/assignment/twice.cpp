#include <iostream>
int twice(int n) { return n ? 2 + twice(n - 1) : 0; }
int main() {
    int n = 0;
    std::cin >> n;
    std::cout << twice(n);
}
