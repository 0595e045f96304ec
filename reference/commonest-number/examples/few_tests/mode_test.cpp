// One easy example catches few bugs.
#include <cassert>

#include "mode.h"

int main() { assert(mode({4, 7, 4}).count == 2); }
