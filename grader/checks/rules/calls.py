"""Read which functions the compiler chose from its dump of the student's statements (GIMPLE)."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from grader.checks.rules.outline import Path
from grader.cpp import syntax

Calls = Mapping[tuple[str, int], set[Path]]
"""Each line that the compiler made code of maps to the functions that it names there."""

_STATEMENT = re.compile(r"^[^[\n]*\[/student/(\d+):(\d+):\d+\](.*)", re.M)


def read_calls(record: str, files: Sequence[str]) -> Calls:
    calls: dict[tuple[str, int], set[Path]] = {}
    for number, line, statement in _STATEMENT.findall(record):
        text = syntax.spaced_code(statement)
        text = re.sub(r"operator [^\w(]+|\[ / student .*?\]", " ", text).replace(" : : ", "::")
        removed = 1
        while removed:
            text, removed = re.subn(r" < [^<>]*>", "", text)
        text = re.sub(r"::__(\w+)_fn::operator", r"::\1", text)  # std::ranges::sort is an object
        text = re.sub(r"::__(?:cxx11|debug|_?V2)|(?<=::)basic_", "", text)
        named = re.findall(r"(?:\w*::)+\w+|\w+(?= \()", text)
        for file in files[int(number) : int(number) + 1]:
            calls.setdefault((file, int(line)), set()).update(tuple(n.split("::")) for n in named)
    return calls
