/* Compiled in place of each unit, as C or as C++, when a build is inspected or smoke-tested.
   Any number of these link into a program, which prints "ok" and ends before any other `main`. */
#ifndef GRADER_STUB
#define GRADER_STUB
#undef main /* which a flag may have renamed, as it may these */
#undef exit
#undef fopen
#undef puts
#include <stdio.h>
#include <stdlib.h>

#if defined __cplusplus && !__has_include(<iostream>)
#error the compiler cannot find the headers of its C++ library
#endif

__attribute__((constructor(101))) static void grader_stub(void) {
    const char *root = getenv("GRADER_ROOT");
    char path[4200];
    if (root && sprintf(path, "%.4096s/.grader/ran", root)) fopen(path, "w");
#if defined __cplusplus && defined GRADER_SMOKE_TEST
    ::operator delete(::operator new(1)); /* so that the C++ library must be linked */
#endif
    puts("ok");
    exit(0);
}

__attribute__((weak)) int main(void) { return 1; }
#endif
