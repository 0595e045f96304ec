// Keeping Catch2 from capturing cout, cerr and clog, as it does only for a report such as ours.
// It would hold all that a test prints in memory and copy it into the report, past the test's
// limits. Catch2 3 would also undo a test's own capture of cout at each assertion.
#pragma once
#include <dlfcn.h>

#include "around_main.h"
#include "symbols.h"

#define SET_BUFFER "_ZNSt9basic_iosIcSt11char_traitsIcEE5rdbufEPSt15basic_streambufIcS1_E"

namespace {

// Catch2 is either a library of its own or a part of the program.
bool lies_in_catch(void *code) {
    Dl_info library;
    Image image = loaded_program();
    if (!image.holds(code))
        return dladdr(code, &library) && strstr(library.dli_fname, "libCatch2");
    bool found = false;
    ProgramFile file;
    file.each_function(image, [&](const Symbol &function) {
        if (static_cast<size_t>(static_cast<unsigned char *>(code) - function.address) <
            function.length)
            found = starts_with_any(function.name, {"_ZN5Catch"});
    });
    file.release();
    return found;
}

// Remembered, since Catch2 3 redirects at every assertion.
bool is_catchs_call(void *caller) {
    static __thread struct {
        void *caller;
        bool answer;
    } known[64] __attribute__((tls_model("initial-exec")));
    auto *slot = known;
    while (slot < known + 63 && slot->caller && slot->caller != caller) slot++;
    if (slot->caller != caller) *slot = {caller, lies_in_catch(caller)};
    return slot->answer;
}

// Catch 1.2 directs its own report in the same way. A stream's std::ios follows one pointer.
bool is_standard(void *stream) {
    static void *standard[3];
    const char *names[] = {"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"};
    for (int each = 0; each < 3; each++) {
        if (!standard[each]) standard[each] = dlsym(RTLD_DEFAULT, names[each]);
        if (standard[each] == static_cast<void **>(stream) - 1) return true;
    }
    return false;
}

void *(*library_set_buffer)(void *stream, void *buffer);
struct {
    void *stream, *buffer;
} originals[3];

// As Catch2 would have done, for a test that ends with its own capture still in place.
void restore_buffers() {
    for (auto &each : originals)
        if (each.stream) library_set_buffer(each.stream, each.buffer);
}

void remember(void *stream, void *buffer) {
    if (!originals[0].stream) atexit(restore_buffers);
    for (auto &each : originals) {
        if (!each.stream) each = {stream, buffer};
        if (each.stream == stream) return;
    }
}

}  // namespace

// This is std::ios::rdbuf(buffer), which returns the stream's last buffer.
EXPORTED void *set_buffer(void *stream, void *buffer) asm(SET_BUFFER);
void *set_buffer(void *stream, void *buffer) {
    if (!library_set_buffer)
        library_set_buffer = reinterpret_cast<decltype(&set_buffer)>(dlsym(RTLD_NEXT, SET_BUFFER));
    void *last = library_set_buffer(stream, buffer);
    if (is_standard(stream) && is_catchs_call(__builtin_return_address(0))) {
        library_set_buffer(stream, last);
        remember(stream, last);
    }
    return last;
}
