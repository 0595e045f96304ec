// Making each of the student's functions call on_entry, by changing it in memory. This is what
// spares us a second compilation. Each processor's header defines the names in the last branch.
#pragma once
#include <sys/mman.h>
#include <ucontext.h>

#include <cstdint>
#include <cstring>

#include "symbols.h"

// Each library that patches defines this. The function's variables lie below `frame`. Where
// FRAMES_ARE_CHAINED, the caller's frame and the return address lie at it.
extern "C" void on_entry(uint32_t index, void **frame);

#if defined(__x86_64__)
#include "patch_x86_64.h"
#elif defined(__aarch64__)
#include "patch_arm64.h"
#else

const bool FRAMES_ARE_CHAINED = false;
static uint32_t frame_size(unsigned char *) { return 0; }
static bool frame_grows(unsigned char *, size_t) { return false; }
static bool patch(unsigned char *, uint32_t, uint32_t) { return false; }
static void guard_divisions(unsigned char *, size_t) {}
static inline void step_out_of_stub(ucontext_t &) {}
static inline void unpatch(unsigned char *) {}

#endif
