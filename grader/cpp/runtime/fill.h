// Giving memory that the program never sets a fixed value: the 32-bit word FILL_WORD, or zero.
// The frame of each of the student's functions is filled on entry, and so is each new block.
//
// To find which memory matters, FILL_BELOW gives the word only to bytes whose key is less than
// that, and zero to the others. grader/explain/unset.py makes the same keys.
#pragma once
#include <malloc.h>

#include "backtrace.h"
#include "binding.h"
#include "patch.h"
#include "around_main.h"
#include "symbols.h"

extern "C" void *__libc_malloc(size_t);

namespace {

// These bound what filling can add to a program's time, at some tens of milliseconds each.
const int64_t FUNCTION_BUDGET = 512 << 20, LEAST_CHARGE = 512, LARGE_BLOCKS_BUDGET = 1 << 30;
const size_t SMALL_BLOCK = 4096;
const size_t MOST_OF_A_BLOCK = 128 << 10;  // the C library takes larger ones fresh from the kernel
// For arrays whose size is not a constant, and so unknown on entry.
const uint32_t SPARE = 16 << 10, SPARE_IN_MAIN = 1 << 20;
const uint64_t HEAP_KEYS = 1ull << 63;

Image program;
Symbols symbols;
uint32_t word, frame_bytes[MAX_FUNCTIONS];
int64_t spent[MAX_FUNCTIONS], spent_on_large_blocks;
uint64_t below_key;
bool selective;

// Not memset, whose vector instructions would change registers that the program is using.
inline void fill(void *start, size_t bytes, uint32_t with) {
    size_t words = bytes / 4;
#if defined(__x86_64__)
    asm volatile("rep stosl" : "+D"(start), "+c"(words) : "a"(with) : "memory");
#else
    std::fill_n(static_cast<uint32_t *>(start), words, with);
#endif
}

// A byte's key is its function's address, and then its distance below the top of the frame.
// Returns false once the function has used its budget.
inline bool fill_frame(uint32_t index, void **frame) {
    if (spent[index] >= FUNCTION_BUDGET) return false;
    uint32_t size = frame_bytes[index];
    spent[index] += std::max<int64_t>(size, LEAST_CHARGE);
    volatile char *top = reinterpret_cast<char *>(frame);
    fill(const_cast<char *>(top) - size, size, word);
    if (selective) {
        uint64_t key = (reinterpret_cast<uintptr_t>(symbols.each[index].address) - program.base);
        for (uint32_t depth = size; depth && (key << 32 | depth) >= below_key; depth--)
            *(top - depth) = 0;
    }
    return true;
}

// A block's key is HEAP_KEYS, and the address in the program that asked for it.
void *filled(void *block, size_t from) {
    size_t size = block ? malloc_usable_size(block) : 0;
    if (size <= from) return block;
    size = std::min(size - from, MOST_OF_A_BLOCK);
    if (size > SMALL_BLOCK && (spent_on_large_blocks += size) > LARGE_BLOCKS_BUDGET) return block;
    uint32_t with = word;
    if (selective) {
        Backtrace asker(program, 1);
        if (below_key > HEAP_KEYS) asker.take();
        if (!asker.count || (HEAP_KEYS | asker.addresses[0]) >= below_key) with = 0;
    }
    fill(static_cast<char *>(block) + from, size, with);
    return block;
}

// Returns whether every one of the student's functions now calls on_entry.
bool start_filling() {
    const char *given = getenv("FILL_WORD"), *below = getenv("FILL_BELOW");
    word = given ? strtoul(given, nullptr, 16) : 0;
    below_key = below ? strtoull(below, nullptr, 16) : 0;
    selective = below;
    stack_word = selective ? 0 : word;
    unsetenv("FILL_WORD");
    unsetenv("FILL_BELOW");
    vanish();
    program = loaded_program();
    symbols.read(program);
    bool all = true;
    for (uint32_t index = 0; index < symbols.count; index++) {
        const Symbol &symbol = symbols.each[index];
        frame_bytes[index] = frame_size(symbol.address);
        if (frame_grows(symbol.address, symbol.length))
            frame_bytes[index] += strcmp(symbol.name, "main") ? SPARE : SPARE_IN_MAIN;
        all &= patch(symbol.address, index, frame_bytes[index]);
        guard_divisions(symbol.address, symbol.length);
    }
    return all;
}

// What the program would call without us: the C library's, or those of a library of its own.
struct Allocator {
    decltype(&malloc) allocate;
    decltype(&realloc) reallocate;

    bool is_the_systems() const { return allocate == __libc_malloc; }
};

const Allocator &allocator() {
    static Allocator next;
    if (!next.allocate) {
        bind_imports();
        next.reallocate = reinterpret_cast<decltype(&realloc)>(dlsym(RTLD_NEXT, "realloc"));
        next.allocate = reinterpret_cast<decltype(&malloc)>(dlsym(RTLD_NEXT, "malloc"));
    }
    return next;
}

}  // namespace

EXPORTED void *malloc(size_t size) noexcept {
    void *block = allocator().allocate(size);
    return allocator().is_the_systems() ? filled(block, 0) : block;
}

EXPORTED void *realloc(void *block, size_t size) noexcept {
    if (!allocator().is_the_systems()) return allocator().reallocate(block, size);
    size_t kept = block ? malloc_usable_size(block) : 0;
    return filled(allocator().reallocate(block, size), kept);
}
