// Making an ordinary, unoptimised x86-64 function call on_entry, by changing it in memory.
//
// Every such function begins with the four bytes of `push %rbp; mov %rsp,%rbp`. A jump takes
// five, so we leave the fifth byte alone and let it serve as the top byte of the jump's distance.
// That fixes a 16 MiB window, in which we map a stub: it repeats the two instructions, reports
// the call from beneath the function's frame, and jumps back to the fifth byte.
#pragma once

const bool FRAMES_ARE_CHAINED = true;

// Calls on_entry(index in %r11d, frame in %rbp) and keeps every register that may be in use.
// It aligns the stack itself: g++ does not for a call to a function that it knows to be a leaf.
// To an unwinder, it passes for the function that is being entered.
extern "C" void entry_trampoline();
asm(R"(
    .pushsection .text
    .hidden entry_trampoline
    .globl entry_trampoline
entry_trampoline:
    .cfi_startproc
    .cfi_def_cfa %rbp, 16
    .cfi_offset %rbp, -16
    push %rbx
    .irp register, rax, rdi, rsi, rdx, rcx, r8, r9, r10
    push %\register
    .endr
    mov %rsp, %rbx
    sub $256, %rsp
    and $-16, %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movups %xmm\n, 16*\n(%rsp)
    .endr
    mov %r11d, %edi
    mov %rbp, %rsi
    call on_entry
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movups 16*\n(%rsp), %xmm\n
    .endr
    mov %rbx, %rsp
    .irp register, r10, r9, r8, rcx, rdx, rsi, rdi, rax
    pop %\register
    .endr
    pop %rbx
    ret
    .cfi_endproc
    .popsection
)");

const uintptr_t PAGE = 4096, WINDOW = 1 << 24;

struct __attribute__((packed)) Stub {
    unsigned char prologue[4] = {0x55, 0x48, 0x89, 0xe5};
    unsigned char lower_stack[3] = {0x48, 0x81, 0xec};
    uint32_t frame_bytes = 0;
    unsigned char save_r11[2] = {0x41, 0x53};
    unsigned char move_to_r11d[2] = {0x41, 0xbb};
    uint32_t index = 0;
    unsigned char call_trampoline[6] = {0xff, 0x15, 11, 0, 0, 0};
    unsigned char restore_r11_and_stack[5] = {0x41, 0x5b, 0x48, 0x89, 0xec};
    unsigned char jump_to_resume[6] = {0xff, 0x25, 8, 0, 0, 0};
    void (*trampoline)() = entry_trampoline;
    unsigned char *resume = nullptr;
};

// Room for one stub within WINDOW bytes from `start`, or 0.
static uintptr_t stub_space(uintptr_t start, unsigned char window) {
    static uintptr_t next[256];  // functions with the same fifth byte can share a page
    uintptr_t &space = next[window];
    if (space - start >= WINDOW - PAGE || space % PAGE + 2 * sizeof(Stub) > PAGE) {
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

static unsigned char *past_endbr64(unsigned char *entry) {
    return entry + (memcmp(entry, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0);
}

// How far below %rbp the function's variables reach, by the instructions that make room for them.
static uint32_t frame_size(unsigned char *entry) {
    static const struct {
        const char *code;
        int length, operand_length, sign, bytes;
    } STEPS[] = {
        {"\x53", 1, 0, 0, 8},  // push %rbx, and then %r12 to %r15
        {"\x41\x54", 2, 0, 0, 8},
        {"\x41\x55", 2, 0, 0, 8},
        {"\x41\x56", 2, 0, 0, 8},
        {"\x41\x57", 2, 0, 0, 8},
        {"\x48\x83\xec", 3, 1, 1, 0},  // sub, in its two sizes
        {"\x48\x81\xec", 3, 4, 1, 0},
        {"\x48\x83\xc4", 3, 1, -1, 0},      // add $-128
        {"\x48\x83\xe4", 3, 1, -1, 0},      // and, to align
        {"\x48\x83\x0c\x24", 4, 1, 0, 0},   // -fstack-clash-protection touches each page,
        {"\x4c\x8d\x9c\x24", 4, 4, -1, 0},  // many of them in a loop
        {"\x4c\x39\xdc\x75", 4, 1, 0, 0},
    };
    uint32_t size = 128;  // what a function that calls no other may use without asking
    unsigned char *at = past_endbr64(entry) + 4;
    for (bool known = true; known;) {
        known = false;
        for (auto &step : STEPS) {
            if (memcmp(at, step.code, step.length) != 0) continue;
            at += step.length;
            int32_t operand = static_cast<int8_t>(*at);
            if (step.operand_length == 4) memcpy(&operand, at, 4);
            at += step.operand_length;
            if (step.sign * operand + step.bytes > 0) size += step.sign * operand + step.bytes;
            known = true;
        }
    }
    return (size + 7) & ~7u;
}

// Whether it subtracts %rax or %rdx from %rsp, as for an array whose size is not a constant.
static bool frame_grows(unsigned char *entry, size_t length) {
    return memmem(entry, length, "\x48\x29\xc4", 3) || memmem(entry, length, "\x48\x29\xd4", 3);
}

// on_entry may then write to `frame_bytes` below the frame.
static bool patch(unsigned char *entry, uint32_t index, uint32_t frame_bytes) {
    Stub stub;
    entry = past_endbr64(entry);
    if (memcmp(entry, stub.prologue, 4) != 0) return false;
    intptr_t after_jump = reinterpret_cast<intptr_t>(entry + 5);
    intptr_t start = after_jump + static_cast<int8_t>(entry[4]) * static_cast<intptr_t>(WINDOW);
    uintptr_t space = start > 0 ? stub_space(start, entry[4]) : 0;
    void *page = reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(entry) & ~(PAGE - 1));
    size_t length = entry + 4 - static_cast<unsigned char *>(page);
    if (!space || mprotect(page, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return false;
    stub.index = index;
    stub.frame_bytes = frame_bytes;
    stub.resume = entry + 4;
    memcpy(reinterpret_cast<void *>(space), &stub, sizeof stub);
    int32_t distance = space - after_jump;
    uint32_t jump = 0xe9 | static_cast<uint32_t>(distance) << 8;
    memcpy(entry, &jump, 4);
    return true;
}

static void guard_divisions(unsigned char *, size_t) {}  // the processor itself refuses a zero

// A stack that overflows often does so in a stub, which no unwinder knows. This skips the stub.
static inline void step_out_of_stub(ucontext_t &context) {
    greg_t &address = context.uc_mcontext.gregs[REG_RIP];
    auto stub = reinterpret_cast<const Stub *>(address - address % PAGE % sizeof(Stub));
    if (stub->trampoline == entry_trampoline) address = reinterpret_cast<greg_t>(stub->resume);
}

// In one store, since another thread may be about to run it.
static inline void unpatch(unsigned char *entry) {
    *reinterpret_cast<volatile uint32_t *>(past_endbr64(entry)) = 0xe5894855;
}
