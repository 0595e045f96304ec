"""Read what the assignment's settings ask for, and draw boards under them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from io import BytesIO
from itertools import islice
from typing import Any

from grader.api import Diagram, Finding, Mark, SettingError, plural

from .solver import Columns, solutions

Square = tuple[int, int]

LARGEST_SIZE = 11
OUTPUT_LIMIT = 1 << 20


@dataclass(frozen=True)
class Rules:
    size: int
    queen: str
    empty: str
    header: str
    """The header is empty when boards have none."""
    just_one: bool
    """Any one solution is asked for, rather than all."""

    @property
    def wanted(self) -> int:
        return 1 if self.just_one else len(solutions(self.size))

    @cached_property
    def header_pattern(self) -> re.Pattern[str]:
        """Match the right wording with any number, or nothing where boards have no header."""
        return re.compile(f"{re.escape(self.header)} (-?[0-9]+)" if self.header else "(?!)")

    def header_line(self, number: int) -> str:
        return f"{self.header} {number}"

    def row_line(self, *queens: int) -> str:
        """Draw a row with a queen in each of the given columns."""
        return " ".join(self.queen if at in queens else self.empty for at in range(self.size))

    def diagram(
        self, queens: Iterable[Square], caption: str, marked: tuple[Square, ...] = ()
    ) -> Diagram:
        return Diagram(
            self.size, tuple(queens), marked, caption, piece=self.queen, empty=self.empty
        )


def read_rules(settings: Mapping[str, Any]) -> Rules:
    """Read the settings, raising `SettingError` for one that no program could be graded by."""
    if settings["solutions"] not in ("all", "one"):
        raise SettingError("solutions", 'it must be "all" or "one"')
    just_one = settings["solutions"] == "one"
    rules = Rules(
        settings["size"], settings["queen"], settings["empty"], settings["header"], just_one
    )
    if rules.size < 4:
        reason = "has no solutions" if rules.size in (2, 3) else "leaves nothing to search"
        raise SettingError("size", f"a board of size {rules.size} {reason}; use 4 or more")
    if rules.size > LARGEST_SIZE:
        reason = "are too many to check" if just_one else "would pass the 1 MiB output limit"
        raise SettingError(
            "size", f"the solutions of size {rules.size} {reason}; use {LARGEST_SIZE} or less"
        )
    for key, symbol in (("queen", rules.queen), ("empty", rules.empty)):
        if len(symbol) != 1 or symbol.isspace() or not symbol.isprintable():
            raise SettingError(key, "it must be exactly one visible character")
    if rules.queen == rules.empty:
        raise SettingError("empty", "it must differ from the symbol for a queen")
    if rules.header != rules.header.strip() or not rules.header.isprintable():
        raise SettingError(
            "header", 'it must be one line of text, with no space at either end, or "" for none'
        )
    return rules


@lru_cache(maxsize=16)
def drawings(rules: Rules) -> Mapping[bytes, Columns]:
    """Map the exact bytes of each solution's rows to that solution, in the handout's order."""
    rows = [f"{rules.row_line(column)}\n".encode() for column in range(rules.size)]
    return {b"".join(rows[column] for column in board): board for board in solutions(rules.size)}


@lru_cache(maxsize=16)
def reference_output(rules: Rules) -> bytes:
    output = b"".join(
        _heading(rules, number) + drawing
        for number, drawing in enumerate(islice(drawings(rules), rules.wanted), 1)
    )
    if len(output) > OUTPUT_LIMIT:
        raise SettingError(
            "size", "with this header and these symbols the output would pass its 1 MiB limit"
        )
    return output


def _heading(rules: Rules, number: int) -> bytes:
    return f"{rules.header_line(number)}\n".encode() if rules.header else b""


def is_perfect(rules: Rules, data: bytes) -> bool:
    """Tell whether output is exactly the reference, but for the choice and order of the boards."""
    if len(data) != len(reference_output(rules)):
        return False
    unseen = set(drawings(rules))
    length = len(next(iter(unseen)))
    output = BytesIO(data)
    for number in range(1, rules.wanted + 1):
        expected = _heading(rules, number)
        heading, drawing = output.read(len(expected)), output.read(length)
        if heading != expected or drawing not in unseen:
            return False
        unseen.remove(drawing)
    return True


def solutions_mark(found: int, printed: int, rules: Rules, *findings: Finding) -> Mark:
    summary = f"{found:,} of {rules.wanted:,} solutions"
    if rules.just_one:
        summary = plural(found, "solution") if found else "no solution"
    if printed > found:
        summary += f", in {plural(printed, 'board')}"
    return Mark(findings, Fraction(found, max(rules.wanted, printed)), summary)
