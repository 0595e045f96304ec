// Zoë Inkwell
#include <cstdio>
int main() { printf("4"); }
