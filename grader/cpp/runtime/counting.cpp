// Linked into a program that was built with -fsanitize-coverage=trace-pc, to count its steps. Each
// block of its code is a step, and so are 16 bytes that the C library copies, fills or searches.
//
// The count is mapped from .steps, so it outlasts any ending. The program is ended at STEP_BUDGET.
// grader/checks/growth/counting.py reads the same layout.
#include <dlfcn.h>
#include <pthread.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "backtrace.h"
#include "binding.h"

extern "C" __attribute__((weak)) char __libc_single_threaded;
extern "C" void *__libc_calloc(size_t, size_t);

namespace {

const uint64_t STEP = 16, NEVER = UINT64_MAX;
const uint32_t MOST_SAMPLES = 256, MOST_CALLS = 63;

struct Sample {
    uint32_t in_library, addresses[MOST_CALLS];
};

// Work is in sixteenths of a step. Samples are spread evenly over all of it.
struct Record {
    uint64_t work, in_library, stopped, samples;
    uint64_t next, interval, busy;
    Sample taken[MOST_SAMPLES];
};

Record unwatched = {0, 0, 0, 0, NEVER}, *record = &unwatched;
Image program;
uint64_t budget;
bool has_forked;
__thread bool is_sampling __attribute__((tls_model("initial-exec")));

inline uint64_t add(uint64_t &total, uint64_t more) {
    bool is_alone = &__libc_single_threaded && __libc_single_threaded && !has_forked;
    return is_alone ? total += more : __atomic_add_fetch(&total, more, __ATOMIC_RELAXED);
}

// Each sample lies somewhere else in its interval, or they could keep time with a loop.
void keep(const Sample &sample) {
    record->taken[record->samples++] = sample;
    if (record->samples == MOST_SAMPLES) {
        record->samples /= 2, record->interval *= 2;
        for (uint64_t at = 0; at < record->samples; at++) record->taken[at] = record->taken[2 * at];
    }
    uint64_t scattered = (record->samples * 0x9e3779b97f4a7c15) >> 16;
    record->next = std::min(record->samples * record->interval + scattered % record->interval, budget);
}

__attribute__((noinline)) void attend(uint64_t work, bool in_library) {
    if (work >= budget) {
        record->stopped = 1;
        _exit(0);
    }
    if (__atomic_exchange_n(&record->busy, 1, __ATOMIC_ACQUIRE)) return;
    is_sampling = true;
    Backtrace trace(program, MOST_CALLS);
    trace.take();
    Sample sample = {in_library};
    std::copy_n(trace.addresses, trace.count, sample.addresses);
    while (record->next <= work) keep(sample);
    is_sampling = false;
    __atomic_store_n(&record->busy, 0, __ATOMIC_RELEASE);
}

inline void charge(uint64_t amount, bool in_library) {
    uint64_t work = add(record->work, amount);
    if (work >= record->next) attend(work, in_library);
}

// A size that no memory has is the program's error, which its call is left to meet.
void charge_bytes(size_t bytes) {
    if (is_sampling || bytes >> 32) return;
    add(record->in_library, bytes);
    charge(bytes, true);
}

__attribute__((constructor)) void start() {
    const char *given = getenv("STEP_BUDGET");
    int file = given ? open(".steps", O_RDWR | O_CREAT | O_EXCL, 0600) : -1;
    if (file < 0 || ftruncate(file, sizeof(Record)) != 0) return;
    void *mapped = mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped == MAP_FAILED) return;
    budget = strtoull(given, nullptr, 10) * STEP;
    unsetenv("STEP_BUDGET");
    program = loaded_program();
    pthread_atfork([] { has_forked = true; }, nullptr, nullptr);
    static_cast<Record *>(mapped)->interval = 64 * STEP;
    record = static_cast<Record *>(mapped);
    errno = 0;
}

// How far two arrays are read before they differ, or before both end if they are strings.
size_t compared(const char *one, const char *other, size_t most, bool are_strings) {
    size_t at = 0;
    while (at < most && one[at] == other[at] && (one[at] || !are_strings)) at++;
    return at;
}

size_t length(const char *text, size_t most = SIZE_MAX) {
    static decltype(&strnlen) next;
    if (!next) next = reinterpret_cast<decltype(next)>(dlsym(RTLD_NEXT, "strnlen"));
    return next(text, most);
}

}  // namespace

EXPORTED void __sanitizer_cov_trace_pc() { charge(STEP, false); }

// Each calls the library's function of its name, and is charged `bytes`, which may use `result`.
#define COUNTED(Result, name, parameters, arguments, bytes)                     \
    EXPORTED Result counted_##name parameters asm(#name);                       \
    Result counted_##name parameters {                                          \
        static decltype(&counted_##name) next;                                  \
        if (!next) next = reinterpret_cast<decltype(next)>(dlsym(RTLD_NEXT, #name)); \
        Result result = next arguments;                                         \
        charge_bytes(bytes);                                                    \
        return result;                                                          \
    }

COUNTED(void *, memcpy, (void *to, const void *from, size_t n), (to, from, n), n)
COUNTED(void *, memmove, (void *to, const void *from, size_t n), (to, from, n), n)
COUNTED(void *, memset, (void *to, int byte, size_t n), (to, byte, n), n)
COUNTED(void *, wmemcpy, (void *to, const void *from, size_t n), (to, from, n), 4 * n)
COUNTED(void *, wmemmove, (void *to, const void *from, size_t n), (to, from, n), 4 * n)
COUNTED(char *, memchr, (const char *s, int c, size_t n), (s, c, n), result ? result - s : n)
COUNTED(char *, memrchr, (const char *s, int c, size_t n), (s, c, n), result ? s + n - result : n)
COUNTED(int, memcmp, (const char *a, const char *b, size_t n), (a, b, n), result ? compared(a, b, n, false) : n)
COUNTED(size_t, strlen, (const char *s), (s), result)
COUNTED(size_t, strnlen, (const char *s, size_t n), (s, n), result)
COUNTED(size_t, strspn, (const char *s, const char *set), (s, set), result)
COUNTED(size_t, strcspn, (const char *s, const char *set), (s, set), result)
COUNTED(char *, strcpy, (char *to, const char *from), (to, from), length(to))
COUNTED(char *, strncpy, (char *to, const char *from, size_t n), (to, from, n), n)
COUNTED(char *, strcat, (char *to, const char *from), (to, from), length(to))
COUNTED(char *, strncat, (char *to, const char *from, size_t n), (to, from, n), length(to))
COUNTED(char *, strdup, (const char *s), (s), length(s))
COUNTED(char *, strchr, (const char *s, int c), (s, c), result ? result - s : length(s))
COUNTED(char *, strrchr, (const char *s, int c), (s, c), length(s))
COUNTED(char *, strpbrk, (const char *s, const char *set), (s, set), result ? result - s : length(s))
COUNTED(char *, strstr, (const char *s, const char *part), (s, part), result ? result - s : length(s))
COUNTED(int, strcmp, (const char *a, const char *b), (a, b), compared(a, b, SIZE_MAX, true))
COUNTED(int, strncmp, (const char *a, const char *b, size_t n), (a, b, n), compared(a, b, n, true))

EXPORTED int counted_sprintf(char *to, const char *format, ...) asm("sprintf");
int counted_sprintf(char *to, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int result = vsprintf(to, format, values);
    va_end(values);
    charge_bytes(result);
    return result;
}

// std::list::reverse is the one loop of a container that lies in the C++ library's own code.
struct Node {
    Node *next, *previous;
};
EXPORTED void reverse_list(Node *head) asm("_ZNSt8__detail15_List_node_base10_M_reverseEv");
void reverse_list(Node *head) {
    Node *node = head;
    do {
        std::swap(node->next, node->previous);
        charge_bytes(STEP);
    } while ((node = node->previous) != head);
}

// Looking a function up may itself call calloc.
EXPORTED void *calloc(size_t count, size_t size) noexcept {
    void *block = __libc_calloc(count, size);
    if (block) charge_bytes(count * size);
    return block;
}
