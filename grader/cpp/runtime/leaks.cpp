// Preloaded into a run under the sanitizers. It looks for leaks at the very end, with no stale
// pointer on the stack to hide one, and says that it has. grader/cpp/sanitizers reads that.
#include "around_main.h"

extern "C" __attribute__((weak, visibility("default"))) void __lsan_do_leak_check();

namespace {

pid_t owner;

__attribute__((constructor)) void start() {
    vanish();
    owner = getpid();
}

__attribute__((destructor)) void finish() {
    static const char CLEAN[] = "\n==no leaks==\n";
    if (!__lsan_do_leak_check || getpid() != owner) return;
    fill_stack(0);
    __lsan_do_leak_check();  // ends the program if it finds one
    (void)!write(STDERR_FILENO, CLEAN, sizeof CLEAN - 1);
}

}  // namespace
