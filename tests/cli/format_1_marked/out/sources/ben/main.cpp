// ben
#include <cstdio>
int main() {
    int a, b;
    std::scanf("%d %d", &a, &b);
    std::printf("%d\n", (a < 0 ? -a : a) + b);
}
