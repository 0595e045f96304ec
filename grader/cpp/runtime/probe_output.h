// How much the program has printed so far. The runner makes its stdout a file for this.
#pragma once
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <ext/stdio_filebuf.h>
#include <iostream>

// As on the terminal of the ordinary run, so that a crash loses the same output in both.
static void buffer_by_line() {
    static char buffer[1024];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
}

// After sync_with_stdio(false), cout has a buffer of its own.
struct CoutBuffer : std::streambuf {
    static uint64_t waiting() {
        std::streambuf *buffer = dynamic_cast<__gnu_cxx::stdio_filebuf<char> *>(std::cout.rdbuf());
        if (!buffer) return 0;
        return (buffer->*&CoutBuffer::pptr)() - (buffer->*&CoutBuffer::pbase)();
    }
};

static uint64_t bytes_printed() {
    int saved = errno;
    struct stat details;
    uint64_t written = fstat(STDOUT_FILENO, &details) == 0 ? details.st_size : 0;
    errno = saved;
    return written + __fpending(stdout) + CoutBuffer::waiting();
}
