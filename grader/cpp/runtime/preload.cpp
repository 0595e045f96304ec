// Preloaded into every graded run. It fixes the value of memory that the program never sets
// (fill.h), and writes down where the program was if it crashes or has passed a limit.
//
// The file holds backtraces, each a run of 32-bit addresses that ends in 0. A crash leaves one.
// The runner sends PARTING once a limit has decided the run, and we then take many.
#include <signal.h>
#include <sys/time.h>

#include <cerrno>

#include "fill_only.h"
#include "token.h"

namespace {

const int PARTING = 64, SAMPLES = 300, MICROSECONDS_APART = 100;

int record = -1, samples;
pid_t owner;
volatile sig_atomic_t dying;
Backtrace *unfinished;

void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags) {
    struct sigaction action = {};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | flags;
    sigaction(number, &action, nullptr);
}

void write_down(const Backtrace &trace) {
    const uint32_t end = 0;
    if (getpid() != owner) return;
    if (record < 0)
        record = open(path_of_record(".last-calls"), O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, 0600);
    if (write(record, trace.addresses, trace.count * sizeof end) >= 0)
        (void)!write(record, &end, sizeof end);
}

// A damaged stack can crash the unwinder. The program must still end by its own signal.
void on_crash(int number, siginfo_t *, void *context) {
    Backtrace trace(program, Backtrace::MOST);
    if (!dying) {
        dying = number;
        step_out_of_stub(*static_cast<ucontext_t *>(context));
        (unfinished = &trace)->take();
    }
    if (Backtrace *taken = unfinished) {
        unfinished = nullptr;
        write_down(*taken);
    }
    handle(dying, nullptr, SA_NODEFER);  // the default; token.h's signal() is not safe here
    raise(dying);
}

void on_tick(int, siginfo_t *, void *) {
    int saved = errno;
    Backtrace trace(program, Backtrace::MOST);
    trace.take();
    write_down(trace);
    if (++samples == SAMPLES) _exit(0);
    itimerval next = {{0, 0}, {0, MICROSECONDS_APART}};
    setitimer(ITIMER_REAL, &next, nullptr);
    errno = saved;
}

void on_parting(int number, siginfo_t *details, void *context) {
    int nowhere = open("/dev/null", O_WRONLY);  // nobody reads its output any more
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    handle(SIGALRM, on_tick, 0);  // on a busy machine, ticks that could nest would fill the stack
    on_tick(number, details, context);
}

__attribute__((constructor)) void start() {
    static char spare[1 << 16];
    stack_t stack = {spare, 0, sizeof spare};
    sigaltstack(&stack, nullptr);
    for (int number : {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGXFSZ})
        handle(number, on_crash, SA_NODEFER);
    handle(PARTING, on_parting, 0);
    owner = getpid();
    take_token();
    start_filling();
    symbols.file.release();
    errno = 0;
}

}  // namespace
