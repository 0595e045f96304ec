#include <cassert>

#include "mode.h"

bool is(Mode found, int value, int count) { return found.value == value && found.count == count; }

int main() {
    assert(is(mode({}), 0, 0));
    assert(is(mode({5, 3, 8}), 3, 1));
    assert(is(mode({-2, 6, -2}), -2, 2));
    assert(is(mode({9, 1, 9, 1, 9}), 9, 3));
}
