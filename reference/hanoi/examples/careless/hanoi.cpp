// The second call has its pegs in the wrong order, which only a single disc survives.
#include <cstdio>
#include <cstdlib>

void tower(int n, char a, char b, char c) {
    if (n > 1) tower(n - 1, a, c, b);
    printf("move disc %d from %c to %c\n", n, a, c);
    if (n > 1) tower(n - 1, c, a, b);
}

int main(int, char **argv) {
    tower(atoi(argv[1]), 'A', 'B', 'C');
    return 0;
}
