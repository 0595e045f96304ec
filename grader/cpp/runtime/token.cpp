// Preloaded in place of preload.cpp into a program that its own build gives a sanitizer, which
// has a `malloc` of its own.
#include "token.h"

static __attribute__((constructor)) void start() {
    vanish();
    take_token();
}
