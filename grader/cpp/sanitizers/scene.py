"""Read a sanitizer's report beside the source that it is about."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

from grader.cpp.language import Language
from grader.cpp.sanitizers.report import SanitizerReport
from grader.cpp.tracing.frames import Lines, Stack
from grader.cpp.tracing.pointing import Sources, Span
from grader.model import Finding
from grader.text.shown import clip

MEMORY_ERROR, MEMORY_LEAK, UNDEFINED = "memory-error", "memory-leak", "undefined-behaviour"
MADE, FREED = "allocated by", "freed by"
"""These words are in the headings of a report's stacks."""
_HEADLINES = {MEMORY_ERROR: "misused memory", UNDEFINED: "ran into undefined behaviour"}

# Such as `rows[i].cells` or `p->next`, written backwards, as it is read from where it ends.
_OPERAND = re.compile(
    r"(?:\](?:[^][]|\][^][]*\[)*\[|\)\()*\w+(?:(?:\.|>-|::)(?:\][^][]*\[|\)\()*\w+)*"
)
_LOCAL = re.compile(r"\[(\d+), (\d+)\) '([^':\n]*).*<== Memory access at offset (\d+)")
_NEARBY = re.compile(
    r"is located (\d+) bytes (to the right of|after|to the left of|before|inside of) "
    r"(?:global variable '(?:[^']*::)?(\w+)'.* of size (\d+)|(\d+)-byte region)"
)
_MOST_LINES = 8


@dataclass(frozen=True)
class Neighbour:
    """A neighbour is the variable or the block that lies nearest to a bad address."""

    name: str = ""
    size: int = 0
    gap: int | None = None
    """This many bytes lie between it and the address, if that is outside it."""
    before: bool = False

    @property
    def quoted(self) -> str:
        return f"`{clip(self.name, 40)}`" if self.name.isidentifier() else ""


@dataclass(frozen=True)
class Scene:
    report: SanitizerReport
    lines: Lines
    sources: Sources
    allocator: str = ""
    """This is `new` or `new[]`, if it was asked which of them made the memory."""
    fault: Stack = ()
    """These calls, if given, are shown in place of the report's own."""

    @property
    def words(self) -> Language:
        return self.sources.trial.language

    @cached_property
    def stack(self) -> Stack:
        """Return the stack of the fault, from the first frame in the student's code."""
        return self.sources.from_own(self.fault or self.stack_of(""))

    def stack_of(self, heading: str) -> Stack:
        return self.lines.stack(self.report.stack(heading))

    @cached_property
    def line(self) -> str:
        return self.sources.line(self.stack[0]) if self.stack else ""

    @cached_property
    def statement(self) -> str:
        """Return the fault's line, with those that follow until its round brackets close."""
        text = self.line
        for more in range(1, _MOST_LINES):
            if text.count("(") > text.count(")"):
                text += self.sources.line(replace(self.stack[0], line=self.stack[0].line + more))
        return text

    @property
    def in_library(self) -> bool:
        """Tell whether the fault arose inside a function of the C library's, such as strlen.

        clang links those into the program, where a template's access to one value looks alike.
        """
        is_one_value = self.report.access_bytes in (1, 2, 4, 8, 16)
        return not (self.report.starts_in_program and (is_one_value or self.is_on_line))

    @property
    def is_on_line(self) -> bool:
        """Tell whether the fault is in the very code of `line`, and in nothing that this calls."""
        innermost = self.lines.stack(self.report.stack()[:1])
        return self.report.starts_in_program and bool(innermost) and innermost[0] == self.stack[0]

    @property
    def verb(self) -> str:
        return "writes to" if self.report.writes else "reads"

    @property
    def made_line(self) -> str:
        return "".join(map(self.sources.line, self.stack_of(MADE)[:1]))

    @property
    def where_made(self) -> tuple[str, ...]:
        return self.sources.aside("it was made", self.stack_of(MADE), self.stack)

    @cached_property
    def neighbour(self) -> Neighbour:
        if local := _LOCAL.search(self.report.text):
            start, end, offset = int(local[1]), int(local[2]), int(local[4])
            gap = max(start - offset, offset - end, 0)
            return Neighbour(local[3], end - start, gap, offset < start)
        near = min(_NEARBY.finditer(self.report.text), key=lambda m: int(m[1]), default=None)
        if not near:
            return Neighbour()
        name, size, distance = near[3] or "", int(near[4] or near[5]), int(near[1])
        if near[2] == "inside of":
            return Neighbour(name, size, 0 if distance + self.report.access_bytes > size else None)
        return Neighbour(name, size, distance, near[2] in ("to the left of", "before"))

    @property
    def divisor(self) -> str:
        """Return what the faulty `/` or `%` divides by, if that is a plain variable."""
        rest = self.line[self.column :] if self.column is not None else ""
        found = re.match(r"[/%]=? *([A-Za-z_]\w*)\b(?! *(?:[(.[]|::|->))", rest)
        return found[1] if found else ""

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
        if self.stack_of("")[:1] != self.stack[:1]:  # the index is in a provided function
            return None, None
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
        self,
        code: str,
        message: str,
        hint: str,
        *detail: str,
        span: Span | None = None,
        if_provided: str = "",
    ) -> Finding:
        found = Finding(code, message, hint, detail=detail, headline=_HEADLINES[code])
        return self.sources.placed(found, self.stack, span, if_provided)
