// Witnessing that `main` returned, for grader/checks/suite. If MAIN_SEAL is set, the file
// main-returned is then made, and holds that seal only if the status was 0.
#pragma once
#include <fcntl.h>

#include <cstring>

#include "around_main.h"

namespace {

char seal[64], seal_path[4096];
pid_t sealer;

void leave_seal(int status) {
    if (getpid() != sealer) return;
    int file = open(seal_path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, 0600);
    if (status == 0) (void)!write(file, seal, strlen(seal));
    close(file);
}

void take_seal() {
    char *given = getenv("MAIN_SEAL");
    if (!given || !getcwd(seal_path, sizeof seal_path - 16)) return;
    strcat(seal_path, "/main-returned");
    strncpy(seal, given, sizeof seal - 1);
    memset(given, 0, strlen(given));  // or /proc/self/environ would still show it
    unsetenv("MAIN_SEAL");
    sealer = getpid();
    after_main = leave_seal;
}

}  // namespace

// A test that is left like this has failed. The framework's destructors would crash half way
// through it, and so hide the cause.
EXPORTED void exit(int status) noexcept {
    if (getpid() != sealer) reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "exit"))(status);
    _exit(status);
}
