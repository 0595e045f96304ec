// Preloaded into every process of a build. One that turns out to be a compiler becomes
// grader/build/wrapper.sh instead, whether the build found it on PATH or named it by its path.
#include <alloca.h>
#include <fnmatch.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

namespace {

// With any target before it, and any release after it: x86_64-linux-gnu-g++-12.
const char COMPILER[] = "?(*-)@(cc|gcc|clang|c++|g++|clang++)?(-[0-9]*([0-9.]))";

__attribute__((constructor)) void intercept(int count, char **arguments) {
    char *wrapper = getenv("GRADER_WRAPPER"), *path = reinterpret_cast<char *>(getauxval(AT_EXECFN));
    if (!wrapper || !path || count < 1) return;
    const char *slash = strrchr(arguments[0], '/');
    if (fnmatch(COMPILER, slash ? slash + 1 : arguments[0], FNM_EXTMATCH)) return;
    char **command = static_cast<char **>(alloca((count + 3) * sizeof *command));
    command[0] = const_cast<char *>("/bin/sh");
    command[1] = wrapper;
    command[2] = path;
    memcpy(command + 3, arguments + 1, count * sizeof *command);
    execv(command[0], command);
    _exit(127);
}

}  // namespace
