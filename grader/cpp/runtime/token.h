// Recording that a test program's `main` ended, and what its framework had reported by then.
// grader/checks/suite/running.py gives MAIN_TOKEN, and repeats the checksum, so a report that is
// forged or rewritten does not match.
#pragma once
#include <fcntl.h>
#include <signal.h>
#include <unwind.h>

#include <cstdio>
#include <cstring>

#include "around_main.h"
#include "catch_output.h"
#include "checksum.h"
#include "endings.h"

namespace {

Token token;
int test_folder = -1, report = -1;
pid_t tester;

int created(const char *name) {
    return openat(test_folder, name, O_RDWR | O_CREAT | O_TRUNC | O_NONBLOCK, 0600);
}

void leave_checksum(int status) {
    if (getpid() != tester) return;
    char block[4096];  // dprintf would call `malloc`, which may be the student's
    (void)!write(created("main-returned"), block, sprintf(block, "%d", status));
    if (status) return;
    uint64_t checksum = token.opening();
    long length = 0;
    for (long count; (count = pread(report, block, sizeof block, length)) > 0; length += count)
        checksum = mixed(checksum, block, count);
    unsigned long long whole = token.closing(checksum);
    (void)!write(created(".test-checksum"), block, sprintf(block, "%ld %llu", length, whole));
}

void take_token() {
    watch_harness();
    if (!token.take("MAIN_TOKEN")) return;
    test_folder = out_of_the_way(open(".", O_RDONLY));
    report = out_of_the_way(created(".test-report.xml"));  // held, in case it is replaced
    tester = getpid();
    after_main = leave_checksum;
}

}  // namespace

// `main` may end like this. A test that is left by any other call has failed, and the framework's
// destructors would crash half way through it, and so hide the cause.
EXPORTED void exit(int status) noexcept {
    note_exit("exit", status);
    if (getpid() == tester) {
        void *caller = _Unwind_FindEnclosingFunction(__builtin_return_address(0));
        if (caller != reinterpret_cast<void *>(their_main)) _exit(status);
        leave_checksum(status);
    }
    reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "exit"))(status);
    end_process(status);
}

// Before 1.7, Catch answers a crash by calling exit(), which would hide what happened and where.
EXPORTED sighandler_t signal(int number, sighandler_t handler) noexcept {
    if (tester && lies_in_catch(reinterpret_cast<void *>(handler))) return SIG_DFL;
    return reinterpret_cast<decltype(&signal)>(dlsym(RTLD_NEXT, "signal"))(number, handler);
}
