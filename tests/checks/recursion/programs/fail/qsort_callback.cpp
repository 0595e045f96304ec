// The library calls back at many depths, and leaves old frames on the stack.
#include <cstdlib>

#include "board.h"

int key(int number) { return number % 7; }

int order(const void* a, const void* b) { return key(*(const int*)a) - key(*(const int*)b); }

int main() {
    int numbers[500];
    for (int size = 2; size < 500; size += 7) {
        for (int n = 0; n < size; ++n) numbers[n] = n * 37 % 101;
        std::qsort(numbers, size, sizeof(int), order);
    }
    search_by_loop(safe, show);
}
