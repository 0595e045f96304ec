"""Read what the sanitizers wrote to stderr, which is never shown as it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import basename

from grader.cpp.tracing.frames import MODULE_SHIFT
from grader.sandbox.execution import Execution

STATUS = 86
"""The sanitizers exit with this status, so a program's own words are not taken for theirs."""
FRAME_FORMAT = "#%o@%m"

_START = re.compile(r"==\d+==ERROR: \w+Sanitizer: |:(\d+):(\d+): runtime error: ")
_HEADED_STACK = re.compile(r"(.*)\n((?:#0x[0-9a-f]+@.*\n)+)")
_FRAME = re.compile(r"#(0x\w+)@.*/(.*)")
_CLEAN = b"\n==no leaks==\n"  # from cpp/runtime/leaks.cpp
_LONGEST = 1 << 19


@dataclass(frozen=True)
class SanitizerReport:
    text: str
    """The text starts at the words that name the fault."""
    before: str
    """In the text before the report, the library explains why it aborted."""
    position: tuple[int, int] | None
    """Checks that the compiler wrote into the program give a line and a column."""
    stacks: tuple[tuple[str, tuple[int, ...]], ...]
    """Each stack has the line that introduces it. Only addresses in the program itself are kept."""

    @property
    def addresses(self) -> list[int]:
        return [address for _, stack in self.stacks for address in stack]

    def stack(self, heading: str = "") -> tuple[int, ...]:
        """Return the first stack that has these words in its heading."""
        return next((stack for said, stack in self.stacks if heading in said), ())


def ran_clean(run: Execution) -> bool:
    """Tell whether the program reached its end, and the search for leaks found none."""
    return run.ending == "exited" and run.stderr.endswith(_CLEAN)


def read_report(run: Execution, modules: Sequence[str]) -> SanitizerReport | None:
    """Read the last report of a run. `modules` are its program, and the libraries built for it."""
    said = run.stderr[-_LONGEST:].decode(errors="replace")
    starts = list(_START.finditer(said))
    if (run.ending, run.status) != ("exited", STATUS) or ran_clean(run) or not starts:
        return None
    start = starts[-1]
    text = said[start.end() :]
    tags = {basename(path): number << MODULE_SHIFT for number, path in enumerate(modules)}
    stacks = tuple(
        (
            heading,
            tuple(tags[name] | int(at, 16) for at, name in _FRAME.findall(frames) if name in tags),
        )
        for heading, frames in _HEADED_STACK.findall(text)
    )
    position = (int(start[1]), int(start[2])) if start[1] else None
    return SanitizerReport(text, said[: start.start()][-4096:], position, stacks)
