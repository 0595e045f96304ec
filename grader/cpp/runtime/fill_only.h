// For a library that patches the student's functions only to fill their frames.
#pragma once
#include "fill.h"

extern "C" __attribute__((used)) void on_entry(uint32_t index, void **frame) {
    if (!fill_frame(index, frame)) unpatch(symbols.each[index].address);
}
