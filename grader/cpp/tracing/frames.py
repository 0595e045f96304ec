"""Look addresses up in a build that has debugging information."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.cpp import syntax
from grader.cpp.frameworks import caller_name, is_framework
from grader.errors import GraderFault
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import BUILD_FOLDER, Run
from grader.sandbox.execution import Execution
from grader.sandbox.limits import BUILD_LIMITS, MIB
from grader.text.shown import clip

_LIMITS = replace(BUILD_LIMITS, output_bytes=16 * MIB)
MODULE_SHIFT = 48
"""An address has its library's number above this bit. The program's own number is 0."""
_IN_EACH = """asked=$(cat) number=0
for file; do
    number=$((number + 1)) && tag=$(printf %04x $((number % $#)))  # the program comes last
    echo "$asked" | sed -n "s/^$tag//p" | addr2line -aCfie "$file" | sed "s/^0x0000/0x$tag/"
done"""
_ANSWER = re.compile(r"^0x([0-9a-f]+)\n((?:(?!0x).*\n)*)", re.M)
_FRAME = re.compile(r"(.*)\n(.*):(\d+|\?).*\n")


@dataclass(frozen=True)
class Frame:
    """A frame is a call under way, at a line of a student's file or of a provided one."""

    function: str
    file: str
    line: int


Stack = tuple[Frame, ...]
"""A stack has its innermost frame first."""


def inspection(name: str, build: str, *command: str, stdin: str = "") -> Run:
    """Request a run of a tool such as addr2line or readelf on a built program."""
    return Run(name, build, (), stdin.encode(), {}, _LIMITS, through=command, graded=False)


def answer(trial: Trial, name: str) -> str:
    """Return what a tool printed about a built program, or raise a `GraderFault` if it failed."""
    done: Execution = trial.evidence[name]
    if not done.succeeded:
        raise GraderFault(f"could not read the program: {clip(done.stderr or done.ending, 200)}")
    return done.stdout.decode(errors="replace")


def addresses_in(frames: str, modules: Sequence[str]) -> tuple[int, ...]:
    """Read a sanitizer's stack, keeping the calls in a program and its own libraries."""
    tags = {posixpath.basename(path): at << MODULE_SHIFT for at, path in enumerate(modules)}
    calls = re.findall(r"#(0x\w+)@.*/(.*)", frames)
    return tuple(tags[name] | int(address, 16) for address, name in calls if name in tags)


def look_up(name: str, build: str, addresses: Iterable[int], libraries: Sequence[str] = ()) -> Run:
    asked = "".join(f"{address:016x}\n" for address in sorted(set(addresses)))
    command = ("sh", "-c", _IN_EACH, "sh", *libraries) if libraries else ("addr2line", "-aCfie")
    return inspection(name, build, *command, stdin=asked)


@dataclass(frozen=True)
class Lines:
    """Addresses map to frames. One in a library has no frame, and an inlined one has several."""

    frames: Mapping[int, Stack]
    mains: Mapping[int, Stack] = field(default_factory=dict)
    """These addresses lie in the `main` of a provided framework, whose lines have no frames."""

    @classmethod
    def read(cls, trial: Trial, name: str) -> Lines:
        provided = trial.assignment.all_provided
        frameworks = {file for file in provided if is_framework(provided[file])} - {*trial.files}
        known = {f"{BUILD_FOLDER}/{file}": file for file in (*trial.files, *provided)}
        frames, mains = {}, {}
        for address, said in _ANSWER.findall(answer(trial, name)):
            found = [
                Frame(caller_name(syntax.function_name(function)), file, int(line))
                for function, path, line in _FRAME.findall(said)
                if (file := known.get(posixpath.normpath(path))) and line not in "0?"
            ]
            frames[int(address, 16)] = tuple(each for each in found if each.file not in frameworks)
            if found and found[-1].function == "main" and found[-1].file in frameworks:
                mains[int(address, 16)] = (found[-1],)
        return cls(frames, mains)

    def stack(self, addresses: Iterable[int]) -> Stack:
        """Return the frames of some calls. A framework's `main` counts only as the sole call."""
        calls = tuple(addresses)
        if len(calls) == 1 and calls[0] in self.mains:
            return self.mains[calls[0]]
        return tuple(frame for address in calls for frame in self.frames.get(address, ()))
