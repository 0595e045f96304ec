"""The beginners' bugs in bugs/, each with the lines that it may be blamed on, and a fixed twin.

They were written without sight of the grader's code. The marks are model-labelled.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from grader.files.settings import read_toml
from tests.support import one_case

MARK = " //@"


@dataclass(frozen=True)
class Bug:
    source: str
    fix: list
    expected: str
    stdin: str = ""

    @property
    def lines(self):
        return {n for n, line in enumerate(self.source.split("\n"), 1) if MARK in line}

    @property
    def pair(self):
        fixed = buggy = self.source.replace(MARK, "")
        for old, new in self.fix:
            fixed = fixed.replace(old, new)
        return {"buggy": {"main.cpp": buggy}, "fixed": {"main.cpp": fixed}}

    def assignment(self, folder):
        case = f"stdin = {json.dumps(self.stdin)}\nexpected = {json.dumps(self.expected)}"
        return one_case(folder, f"{case}\n[limits.run]\ncpu_seconds = 0.5", "-std=c++17")


BUGS = {
    name: Bug(**entry)
    for path in sorted((Path(__file__).parent / "bugs").glob("*.toml"))
    for name, entry in read_toml(path)[1].items()
}
