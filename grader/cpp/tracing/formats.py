"""Ask the compiler which arguments of `scanf` do not suit their conversions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.cpp import syntax
from grader.cpp.tracing.read_calls import ReadCall, reads_in
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Build
from grader.text.shown import decode

_TYPE = r"'([^'\n]*)'(?: [{(]aka '([^'\n]*)'[})])?"
_WARNING = re.compile(
    r"^([^:\n]+):(\d{1,9}):(\d{1,9}): (?:warning|error): format .*?type "
    rf"{_TYPE},? but (?:argument (\d{{1,3}})|the argument) has type {_TYPE}",
    re.M,
)


@dataclass(frozen=True)
class Mismatch:
    call: ReadCall
    line: int
    argument: tuple[str, ...]
    conversion: str
    wanted: str
    """The conversion stores through a pointer of this type, and `given` is the argument's."""
    given: str

    @property
    def lacks_ampersand(self) -> bool:
        """Tell whether the argument is a value where a number or a character is to be stored."""
        return not re.search(r"[*[]", self.given) and not self.conversion.endswith(("s", "]"))

    @property
    def is_harmless(self) -> bool:
        """Tell whether the right bytes are stored all the same, as by `%s` with `&text`."""
        is_text = self.conversion.endswith(("s", "]")) and self.given.startswith("char (*)")
        return is_text or all(
            re.fullmatch(r"(?!.*double).*long.*\*", t) for t in (self.wanted, self.given)
        )


def check_formats(trial: Trial, program: str) -> Iterator[Build]:
    """Ask for what `mismatches` needs, since a course's own flags may leave the warning out."""
    name = _name(trial, program)
    if name not in trial.evidence and any(b"scanf" in data for data in trial.files.values()):
        yield trial.build(name, program).instrumented("-Wformat", drop=("-w", "-Wno-format"))


def mismatches(trial: Trial, program: str, file: str) -> Iterator[Mismatch]:
    """Yield the mismatches in one of the student's files, if `check_formats` was asked."""
    if not (built := trial.evidence.get(_name(trial, program))) or file not in trial.files:
        return
    source = decode(trial.files[file])
    calls = list(reads_in((*syntax.tokens(source), "")))
    for found in _WARNING.findall(decode(built.stdout)):
        path, line, column, wanted, _, number, given, plainly = found
        if file not in syntax.files_ending_in(path, trial.files):
            continue
        above = source.split("\n")[: int(line)]
        before = "\n".join((*above[:-1], "".join(above[-1:])[: int(column) - 1]))
        token = len(syntax.tokens(before))
        for call, end in (each for each in calls if each[0].start < token < each[1]):
            # g++ points into the format and numbers the argument. clang points at the argument.
            if number:
                at = int(number) - (2 if call.name == "scanf" else 3)
            else:
                at = sum(past <= token for past in _ends(call, end))
            if 0 <= at < min(len(call.items), len(call.conversions)):
                item, conversion = call.items[at], call.conversions[at]
                yield Mismatch(call, int(line), item, conversion, wanted, plainly or given)


def _ends(call: ReadCall, end: int) -> Iterator[int]:
    """Yield the index past the comma or bracket that follows each item, the last one first."""
    for item in reversed(call.items):
        yield end
        end -= len(item) + 1


def _name(trial: Trial, program: str) -> str:
    return f"{program or trial.assignment.program} with -Wformat"
