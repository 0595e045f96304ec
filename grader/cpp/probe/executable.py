"""Read what a built program's header tells us before it runs."""

from __future__ import annotations

import struct

from grader.sandbox.execution import Execution
from grader.sandbox.limits import MIB, Limits

_LIBRARY_BYTES = 8 * MIB  # the C and C++ libraries need about this much address space
_LOADABLE = 1


def static_bytes(build: Execution) -> int:
    """Return the size of a program's code and globals, or 0 unless it is a 64-bit ELF file."""
    return sum(size for _, size in _segments(build))


def end_address(build: Execution) -> int:
    """Return an address that is above every address in the program."""
    return max((start + size for start, size in _segments(build)), default=0)


def _segments(build: Execution) -> list[tuple[int, int]]:
    head = build.program_head or b""
    if not head.startswith(b"\x7fELF\x02\x01"):
        return []
    try:
        start, size, count = struct.unpack_from("<32xQ14xHH", head)
        segments = [struct.unpack_from("<I12xQ16xQ", head, start + n * size) for n in range(count)]
    except (struct.error, OverflowError):
        return []
    return [(address, memory) for kind, address, memory in segments if kind == _LOADABLE]


def fills_memory(build: Execution, limits: Limits) -> bool:
    """Tell whether a program's global variables leave it no room to start."""
    return static_bytes(build) + _LIBRARY_BYTES > limits.memory_bytes
