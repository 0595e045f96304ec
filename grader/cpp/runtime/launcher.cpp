// Loaded into the runner, to start a command without forking Python, which costs more than most
// test cases do. sandbox/runner/launcher.py lists the calls, and makes them itself without this.
#include <unistd.h>

#include <cerrno>

struct Call {
    int (*function)(long, long, long, long, long);
    long is_required, arguments[5];
};

// Makes calls in a child that borrows our memory until the last of them, execve, and returns its
// pid. If a required call fails, the child ends, and leaves that call's index and errno.
extern "C" __attribute__((visibility("default"))) int launch(const Call *calls, int *failure) {
    pid_t child = vfork();
    if (child) return child;
    for (int index = 0;; index++) {
        const long *given = calls[index].arguments;
        int result = calls[index].function(given[0], given[1], given[2], given[3], given[4]);
        if (result == -1 && calls[index].is_required) {
            failure[0] = index, failure[1] = errno;
            _exit(127);
        }
    }
}
