// The calls under way that lie in the program itself, innermost first, as addr2line takes them.
#pragma once
#include <unwind.h>

#include "symbols.h"

struct Backtrace {
    static const uint32_t MOST = 255;

    const Image &program;
    uint32_t wanted, count = 0, steps = 0;
    uint32_t addresses[MOST];

    Backtrace(const Image &program, uint32_t wanted) : program(program), wanted(wanted) {}

    void take() { _Unwind_Backtrace(visit, this); }

    static _Unwind_Reason_Code visit(_Unwind_Context *context, void *self) {
        Backtrace &trace = *static_cast<Backtrace *>(self);
        int interrupted = 0;  // otherwise it is a return address, just past the call
        uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
        if (address && trace.program.holds(reinterpret_cast<void *>(address)))
            trace.addresses[trace.count++] = address - !interrupted - trace.program.base;
        bool enough = trace.count == trace.wanted || ++trace.steps == 4 * MOST;
        return enough ? _URC_END_OF_STACK : _URC_NO_REASON;
    }
};
