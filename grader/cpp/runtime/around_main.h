// What each of our preloaded libraries does around the program's `main`.
#pragma once
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

#define EXPORTED extern "C" __attribute__((visibility("default")))

static uint32_t stack_word;  // what the stack holds when `main` starts

// So that neither the program nor what it starts can see the library.
static void vanish() {
    if (const char *library = getenv("LD_PRELOAD")) unlink(library);
    unsetenv("LD_PRELOAD");
}

static inline int out_of_the_way(int descriptor) {
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, 200);
    close(descriptor);
    return moved;
}

static __attribute__((noinline)) void fill_stack(uint32_t word) {
    uint32_t below[64 << 10];
    for (uint32_t &each : below) each = word;
    asm volatile("" : : "r"(below) : "memory");
}

using Main = int(int, char **, char **);
static Main *their_main;
static void (*after_main)(int status);

static int our_main(int count, char **arguments, char **environment) {
    fill_stack(stack_word);
    int status = their_main(count, arguments, environment);
    if (after_main) after_main(status);
    fill_stack(stack_word);  // or a pointer that `main` left behind would hide a leak
    return status;
}

EXPORTED int __libc_start_main(Main *main, int count, char **arguments, void *init, void *fini,
                               void *loader_fini, void *stack_end) {
    their_main = main;
    auto start = reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, __func__));
    return start(our_main, count, arguments, init, fini, loader_fini, stack_end);
}
