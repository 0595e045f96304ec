// Calls that never return are not calls within one another.
#include <csetjmp>

#include "board.h"

std::jmp_buf back;

void leave() { std::longjmp(back, 1); }

int main() {
    for (static int n = 0; n < 100; ++n)
        if (!setjmp(back)) leave();
    search_by_loop(safe, show);
}
