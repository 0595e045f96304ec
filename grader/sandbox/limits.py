"""Limits say what a build and a run may use."""

from __future__ import annotations

from dataclasses import dataclass, replace

KIB = 1 << 10
MIB = 1 << 20
ALL_ADDRESSES = 1 << 48
"""A sanitizer maps most of this much address space, and touches little of it."""
SANITIZER_BYTES = 768 * MIB
"""A program may use this much more memory under a sanitizer."""
OWN_SANITIZER = "verify_asan_link_order=0:abort_on_error=1:handle_segv=0:detect_leaks=0:symbolize=0"
"""Under a course's own sanitizer an error is a crash, and leaks are left to the `memory` check."""
_BUILD_GROWTH = 4  # as for unit tests under the sanitizers


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float
    wall_seconds: float
    memory_bytes: int
    output_bytes: int
    processes: int
    stack_bytes: int
    file_bytes: int

    def with_time(self, factor: float) -> Limits:
        """Return these limits with a multiple of both their times."""
        cpu, wall = self.cpu_seconds * factor, self.wall_seconds * factor
        return replace(self, cpu_seconds=cpu, wall_seconds=wall)

    def for_instrumented_build(self) -> Limits:
        """Return a build's limits with the time and the room that instrumenting it may take."""
        return replace(self.with_time(_BUILD_GROWTH), file_bytes=self.file_bytes * _BUILD_GROWTH)


BUILD_LIMITS = Limits(30, 60, 1024 * MIB, 64 * KIB, 64, stack_bytes=64 * MIB, file_bytes=32 * MIB)
RUN_LIMITS = Limits(10, 20, 256 * MIB, 1 * MIB, 512, stack_bytes=8 * MIB, file_bytes=16 * MIB)


def size_text(size_bytes: int) -> str:
    if size_bytes < MIB:
        return f"{size_bytes / KIB:g} KiB"
    return f"{size_bytes / MIB:,.1f}".removesuffix(".0") + " MiB"
