// How much the program has printed so far. The runner makes its stdout a file for this.
#pragma once
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <ostream>
#include <typeinfo>

// By names that no program may define. One in C has no cout, and we bring it no C++ library.
extern FILE standard_output asm("_IO_2_1_stdout_");
extern std::ostream cout asm("_ZSt4cout") __attribute__((weak, visibility("default")));

// As on the terminal of the ordinary run, so that a crash loses the same output in both.
static void buffer_by_line() {
    static char buffer[1024];
    setvbuf(&standard_output, buffer, _IOLBF, sizeof buffer);
}

// After sync_with_stdio(false), cout has a buffer of its own.
struct CoutBuffer : std::streambuf {
    static uint64_t waiting() {
        bool is_constructed = &cout && *reinterpret_cast<void *volatile *>(&cout);
        std::streambuf *buffer = is_constructed ? cout.rdbuf() : nullptr;
        if (!buffer || !strstr(typeid(*buffer).name(), "13stdio_filebuf")) return 0;
        return (buffer->*&CoutBuffer::pptr)() - (buffer->*&CoutBuffer::pbase)();
    }
};

static uint64_t bytes_printed() {
    int saved = errno;
    struct stat details;
    uint64_t written = fstat(STDOUT_FILENO, &details) == 0 ? details.st_size : 0;
    errno = saved;
    return written + __fpending(&standard_output) + CoutBuffer::waiting();
}
