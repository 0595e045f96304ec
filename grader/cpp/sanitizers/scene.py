"""Read a sanitizer's report beside the source that it is about."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from grader.cpp.sanitizers.report import SanitizerReport
from grader.cpp.tracing.frames import Lines, Stack
from grader.cpp.tracing.pointing import Sources, Span
from grader.model import Finding
from grader.text.shown import clip, plural

MEMORY_ERROR, MEMORY_LEAK, UNDEFINED = "memory-error", "memory-leak", "undefined-behaviour"
_HEADLINES = {MEMORY_ERROR: "misused memory", UNDEFINED: "ran into undefined behaviour"}

# Such as `rows[i].cells` or `p->next`, written backwards, as it is read from where it ends.
_OPERAND = re.compile(
    r"(?:\](?:[^][]|\][^][]*\[)*\[|\)\()*\w+(?:(?:\.|>-|::)(?:\][^][]*\[|\)\()*\w+)*"
)


@dataclass(frozen=True)
class Scene:
    report: SanitizerReport
    lines: Lines
    sources: Sources

    @cached_property
    def stack(self) -> Stack:
        """Return the stack of the fault, from the first frame in the student's code."""
        return self.sources.from_own(self.stack_of(""))

    def stack_of(self, heading: str) -> Stack:
        return self.lines.stack(self.report.stack(heading))

    @cached_property
    def line(self) -> str:
        return self.sources.line(self.stack[0]) if self.stack else ""

    @property
    def column(self) -> int | None:
        """Return the fault's column, from 0, if the report gives one that is in `line`."""
        innermost, position = self.lines.stack(self.report.stack()[:1]), self.report.position
        if position and innermost and innermost[0] == self.stack[0]:
            return position[1] - 1 if position[0] == self.stack[0].line else None
        return None

    def operand_before(self, end: int) -> Span | None:
        """Locate the name, with its members and indexes, that ends at `end` of `line`."""
        found = _OPERAND.match(self.line[:end][::-1])
        whole = found and not self.line[: end - found.end()].endswith((".", "->"))
        return (end - found.end(), end) if found and whole else None

    def indexed(self) -> tuple[Span | None, Span | None]:
        """Locate what is indexed, and that with its index, each only if that is certain."""
        opened, uses = [], {}
        for at, char in enumerate(self.line):
            if char == "[":
                opened.append(at)
            elif char == "]" and opened:
                uses[at] = self.operand_before(opened.pop())
        if self.column in uses:
            uses = {self.column: uses[self.column]}
        names = {array and self.quoted(array) for array in uses.values()}
        close, array = uses.popitem() if len(names) == 1 else (0, None)
        return array, (array[0], close + 1) if array and not uses else None

    def quoted(self, span: Span) -> str:
        return f"`{clip(self.line[span[0] : span[1]], 40)}`"

    def finding(
        self, code: str, message: str, hint: str, *detail: str, span: Span | None = None
    ) -> Finding:
        found = Finding(code, message, hint, detail=detail, headline=_HEADLINES[code])
        return self.sources.placed(found, self.stack, span)

    def bad_index(self, what: str, index: int | None, size: int | None) -> Finding:
        """Describe an index out of range. `what` names the array if the line does not."""
        array, whole = self.indexed()
        index = index - (1 << 64) if index and index >= 1 << 63 else index  # it was negative
        which = "an index" if index is None else f"index {index:,}"
        message = f"{which} is outside {self.quoted(array) if array else f'{what} on this line'}"
        hint = "check the bounds of the loop, or the sum, that gives this index"
        if size == 0:
            message += ", which is empty"
            hint = "`[ ]` adds no element: give it a size first, use push_back, or test for empty"
        elif size:
            message += f", which has {plural(size, 'element')} (0 to {size - 1:,})"
        if size and index == size:
            hint = (
                f"indexes start at 0, so the last is {size - 1:,}: check the loop or the test that "
                f"lets this one reach {size:,}"
            )
        elif index is not None and index < 0:
            hint = "indexes start at 0: check the loop or the subtraction that takes this one lower"
        return self.finding(MEMORY_ERROR, message, hint, span=whole)
