#include <cstdio>
int four();
int main() { printf("%d", four()); }
