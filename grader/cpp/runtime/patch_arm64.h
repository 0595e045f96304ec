// Making an arm64 function call on_entry, by changing it in memory.
//
// Its first instruction, which begins to make its frame, becomes a branch to a stub. That reports
// the call from beneath the frame to be, repeats the instruction, and branches to the second.
// Each integer division gets a stub too, since dividing by zero must crash here as it does on x86.
#pragma once
#include <sys/auxv.h>

const bool FRAMES_ARE_CHAINED = false;  // a function that calls no other makes no link

struct Stub {
    uint32_t code[12];
    uint32_t displaced, branch_back, frame_bytes, index;
    void (*trampoline)();
    uint32_t *entry;
};

// x16 and x17 are free in any call. The trampoline keeps every other register, and calls
// on_entry(index in w17, the stack pointer on entry). The stub leaves that pointer and the old x30
// and x29 at x29, so that to an unwinder the trampoline passes for the function being entered.
extern "C" const uint32_t stub_code[12], division_code[12];
extern "C" void entry_trampoline();
asm(R"(
    .pushsection .text
    .hidden stub_code, division_code, entry_trampoline
    .globl stub_code, division_code, entry_trampoline
    .balign 8
stub_code:
    mov x17, sp
    ldr w16, stub_code + 56
    sub sp, sp, x16
    stp x17, x30, [sp, #-32]!
    str x29, [sp, #16]
    mov x29, sp
    ldr w17, stub_code + 60
    ldr x16, stub_code + 64
    blr x16
    ldr x29, [sp, #16]
    ldp x17, x30, [sp]
    mov sp, x17

division_code:
    cbnz w0, division_code + 48
    mov x17, sp
    mov x8, #178  // gettid
    svc #0
    mov x1, #8    // SIGFPE
    mov x8, #130  // tkill
    svc #0
    .fill 5, 4, 0

    .macro each_register move
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 18, 30
    \move x\n, [sp, #8*\n]
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \move q\n, [sp, #256+16*\n]
    .endr
    .endm
entry_trampoline:
    .cfi_startproc
    .cfi_escape 0x0f, 3, 0x8d, 0, 0x06
    .cfi_escape 0x10, 30, 2, 0x8d, 8
    .cfi_escape 0x10, 29, 2, 0x8d, 16
    hint #34  // bti c
    sub sp, sp, #768
    each_register str
    mov w0, w17
    ldr x1, [x29]
    bl on_entry
    each_register ldr
    add sp, sp, #768
    ret
    .cfi_endproc
    .popsection
)");

const uintptr_t REACH = 1 << 27, STEP = 1 << 20;
const uint32_t MAX_STUBS = 2 * MAX_FUNCTIONS;  // the functions', and then the divisions'
static Stub *stubs;

// Maps room for all stubs just below the program, on first use.
static bool have_stubs(uintptr_t near) {
    const size_t bytes = MAX_STUBS * sizeof(Stub);
    for (uintptr_t below = STEP; !stubs && below < std::min(REACH / 2, near); below += STEP) {
        void *wanted = reinterpret_cast<void *>((near - below) & ~(STEP - 1));
        void *room = mmap(wanted, bytes, PROT_READ | PROT_WRITE | PROT_EXEC,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (room == MAP_FAILED) return false;
        if (room == wanted) stubs = static_cast<Stub *>(room);
        else munmap(room, bytes);
    }
    return stubs && near - reinterpret_cast<uintptr_t>(stubs) < REACH;
}

// -mbranch-protection begins a function with hints, which must stay where they are.
static uint32_t *past_hints(unsigned char *entry) {
    uint32_t *at = reinterpret_cast<uint32_t *>(entry);
    while ((*at & 0xfffff01f) == 0xd503201f) at++;
    return at;
}

static bool sets_x12(uint32_t code) { return (code & 0xdf80001f) == 0xd280000c; }  // movz, movk

// By how much an instruction lowers the stack pointer. g++ puts a large amount in x12 first.
static uint32_t lowering(uint32_t code, uint32_t x12) {
    if ((code & 0xff8003ff) == 0xd10003ff) return (code >> 10 & 0xfff) << (code >> 22 & 1) * 12;
    if ((code & 0x3be003e0) == 0x29a003e0) return (128 - (code >> 15 & 127)) * 8;  // stp ..., -n]!
    if ((code & 0xfbf00fe0) == 0xf8100fe0) return 512 - (code >> 12 & 511);        // str ..., -n]!
    return code == 0xcb2c63ff ? x12 : 0;
}

// -fstack-clash-protection makes a large frame by a loop of four instructions, after `sub x12, sp`.
static uint32_t lowering_by_loop(uint32_t code, uint32_t x12) {
    bool sub_into_x12 = (code & 0xe000001f) == 0xc000000c;
    return sub_into_x12 ? lowering(code | 31, x12) : 0;
}

// How far below the stack pointer on entry its variables reach, by the code up to its first branch.
static uint32_t frame_size(unsigned char *entry) {
    uint32_t size = 0, x12 = 0;
    for (uint32_t *at = past_hints(entry); (*at >> 26 & 7) != 5; at++) {
        if (sets_x12(*at))
            x12 = (*at >> 29 & 1) * x12 | (*at >> 5 & 0xffff) << (*at >> 21 & 1) * 16;
        uint32_t by_loop = lowering_by_loop(*at, x12);
        size += by_loop + lowering(*at, x12);
        if (by_loop) at += 4;
    }
    return (size + 15) & ~15u;
}

// Whether it sets sp from one of x0 to x11, as for an array whose size is not a constant.
static bool frame_grows(unsigned char *entry, size_t length) {
    const uint32_t *code = reinterpret_cast<uint32_t *>(entry);
    return std::any_of(code, code + length / 4, [](uint32_t each) {
        return ((each & 0xffe0ffff) == 0xcb2063ff && (each >> 16 & 31) < 12) ||
               ((each & 0xfffffc1f) == 0x9100001f && (each >> 5 & 31) < 12);
    });
}

static uint32_t branch(const void *from, const void *to) {
    return 0x14000000 | ((uintptr_t(to) - uintptr_t(from)) >> 2 & 0x3ffffff);
}

// In one store, since another thread may be about to run it.
static void replace(uint32_t *at, uint32_t code) {
    *static_cast<volatile uint32_t *>(at) = code;
    __builtin___clear_cache(reinterpret_cast<char *>(at), reinterpret_cast<char *>(at + 1));
}

// Sends an instruction by way of a stub that begins with `code`.
static bool divert(uint32_t *at, uint32_t index, const uint32_t *code, uint32_t frame_bytes) {
    uintptr_t address = reinterpret_cast<uintptr_t>(at), page_bytes = getauxval(AT_PAGESZ);
    void *page = reinterpret_cast<void *>(address & ~(page_bytes - 1));
    if (!have_stubs(address) || mprotect(page, page_bytes, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    Stub &stub = stubs[index];
    stub = {{}, *at, branch(&stub.branch_back, at + 1), frame_bytes, index, entry_trampoline, at};
    memcpy(stub.code, code, sizeof stub.code);
    __builtin___clear_cache(reinterpret_cast<char *>(&stub), reinterpret_cast<char *>(&stub + 1));
    replace(at, branch(at, &stub));
    return true;
}

// on_entry may then write to `frame_bytes` below the frame.
static bool patch(unsigned char *entry, uint32_t index, uint32_t frame_bytes) {
    uint32_t *first = past_hints(entry);
    bool makes_frame = lowering(*first, 0) || lowering_by_loop(*first, 0) || sets_x12(*first);
    return makes_frame && divert(first, index, stub_code, frame_bytes);
}

static void guard_divisions(unsigned char *entry, size_t length) {
    static uint32_t next = MAX_FUNCTIONS;
    uint32_t *start = reinterpret_cast<uint32_t *>(entry), code[12];
    memcpy(code, division_code, sizeof code);
    for (uint32_t *at = start; at < start + length / 4 && next < MAX_STUBS; at++) {
        if ((*at & 0x7fe0f800) != 0x1ac00800) continue;  // sdiv, udiv
        code[0] = division_code[0] | (*at & 1u << 31) | (*at >> 16 & 31);  // the divisor's register
        divert(at, next++, code, 0);
    }
}

// A stack that overflows often does so in a stub, which no unwinder knows. This undoes the stub.
static inline void step_out_of_stub(ucontext_t &context) {
    mcontext_t &registers = context.uc_mcontext;
    uintptr_t index = (registers.pc - reinterpret_cast<uintptr_t>(stubs)) / sizeof(Stub);
    if (!stubs || index >= MAX_STUBS || !stubs[index].entry) return;
    registers.sp = registers.regs[17];
    registers.pc = reinterpret_cast<uintptr_t>(stubs[index].entry);
}

static inline void unpatch(unsigned char *entry) {
    uint32_t *first = past_hints(entry);
    uint32_t code = *static_cast<volatile uint32_t *>(first);
    if (code >> 26 != 5) return;  // another thread has been here
    replace(first, reinterpret_cast<Stub *>(first + (int32_t(code << 6) >> 6))->displaced);
}
