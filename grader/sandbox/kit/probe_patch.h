// Making an ordinary, unoptimised x86-64 function call probe_enter, by changing it in memory.
// This is what spares us a second compilation.
//
// Every such function begins with the four bytes of `push %rbp; mov %rsp,%rbp`. A jump takes
// five, so we leave the fifth byte alone and let it serve as the top byte of the jump's distance.
// That fixes a 16 MiB window, in which we map a stub: it repeats the two instructions, reports
// the call, and jumps back to the fifth byte.
#pragma once
#include <sys/mman.h>

#include <cstdint>
#include <cstring>

#if defined(__x86_64__)

// Calls probe_enter(index in %r11d, frame in %rbp) and keeps every register that may hold an argument.
// It aligns the stack itself: g++ does not for a call to a function that it knows to be a leaf.
extern "C" void probe_trampoline();
asm(R"(
    .pushsection .text
    .hidden probe_trampoline
    .globl probe_trampoline
probe_trampoline:
    push %rbx
    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r10
    push %\register
    .endr
    mov %rsp, %rbx
    sub $128, %rsp
    and $-16, %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups %xmm\n, 16*\n(%rsp)
    .endr
    mov %r11d, %edi
    mov %rbp, %rsi
    call probe_enter
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movups 16*\n(%rsp), %xmm\n
    .endr
    mov %rbx, %rsp
    .irp register, r10, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    .endr
    pop %rbx
    ret
    .popsection
)");

const uintptr_t PAGE = 4096, WINDOW = 1 << 24;

struct __attribute__((packed)) Stub {
    unsigned char prologue[4] = {0x55, 0x48, 0x89, 0xe5};
    unsigned char move_to_r11d[2] = {0x41, 0xbb};
    uint32_t index = 0;
    unsigned char call_trampoline[6] = {0xff, 0x15, 6, 0, 0, 0};
    unsigned char jump_to_resume[6] = {0xff, 0x25, 8, 0, 0, 0};
    void (*trampoline)() = probe_trampoline;
    unsigned char *resume = nullptr;
};

// Room for one stub within WINDOW bytes from `start`, or 0.
static uintptr_t stub_space(uintptr_t start, unsigned char window) {
    static uintptr_t next[256];  // functions with the same fifth byte can share a page
    uintptr_t &space = next[window];
    if (space < start || space % PAGE + 2 * sizeof(Stub) > PAGE) {
        space = 0;
        for (uintptr_t offset = WINDOW / 2; !space && offset < WINDOW - 2 * PAGE; offset += PAGE) {
            void *wanted = reinterpret_cast<void *>((start + offset) & ~(PAGE - 1));
            void *page = mmap(wanted, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (page == wanted) space = reinterpret_cast<uintptr_t>(page);
            else if (page == MAP_FAILED) return 0;
            else munmap(page, PAGE);
        }
        return space;
    }
    return space += sizeof(Stub);
}

// Functions must be patched in order of address.
static bool patch(unsigned char *entry, uint32_t index) {
    Stub stub;
    if (memcmp(entry, "\xf3\x0f\x1e\xfa", 4) == 0) entry += 4;  // endbr64
    if (memcmp(entry, stub.prologue, 4) != 0) return false;
    intptr_t after_jump = reinterpret_cast<intptr_t>(entry + 5);
    intptr_t start = after_jump + static_cast<int8_t>(entry[4]) * static_cast<intptr_t>(WINDOW);
    uintptr_t space = start > 0 ? stub_space(start, entry[4]) : 0;
    void *page = reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(entry) & ~(PAGE - 1));
    size_t length = entry + 4 - static_cast<unsigned char *>(page);
    if (!space || mprotect(page, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return false;
    stub.index = index;
    stub.resume = entry + 4;
    memcpy(reinterpret_cast<void *>(space), &stub, sizeof stub);
    int32_t distance = space - after_jump;
    entry[0] = 0xe9;
    memcpy(entry + 1, &distance, 3);
    return true;
}

#else

static bool patch(unsigned char *, uint32_t) { return false; }

#endif
