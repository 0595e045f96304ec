"""Run a case's shell line so that the rest of the grader sees an ordinary run of one program.

What a `Run` asks for is applied to each start of the student's program, and to nothing else in the
line. cpp/runtime/line.cpp does that, and logs the starts and ends from which we tell the outcome.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Build, Run
from grader.model import Case
from grader.sandbox.execution import Execution, Start
from grader.sandbox.limits import OWN_SANITIZER
from grader.sandbox.refusals import NO_COMMAND
from grader.sandbox.runner.protocol import Ending, Step

_LIBRARY, _FILLING = "line.so", "preload.so"
_FOLDER = ".grader-line/"
_RECORDS = f"{_FOLDER}records/"
_ENTRY = struct.Struct("<4i")
_LINE_STARTED, _PROGRAM_STARTED, _CHILD_ENDED = range(3)
_MOST_APART = 2000
_FAULTS = (4, 5, 6, 7, 8, 11, 25, 31)
"""A program brings these signals on itself. A line may send others, as `kill` and `head` do."""
_NOT_STARTED = (126, 127)
_ANY_ORDER = "verify_asan_link_order=0"  # or no sanitized program would start after our library


@dataclass(frozen=True)
class Member:
    """One of the programs that a line needs, as it is built and watched in one run."""

    program: str
    build: Build
    is_students: bool
    preload: str | None
    environment: Mapping[str, str]
    reports: bool
    """Whether the run's `wanted_files` may come from it."""


def members(run: Run, case: Case, trial: Trial) -> list[Member]:
    """List the run's own program, and then the line's others, which run as they were graded."""
    requests, given = trial.evidence.requests, trial.assignment
    asked = {key: value for key, value in run.environment.items() if key not in case.environment}
    students = [each.program for each in trial.each_program(case)]
    own = requests[run.build]
    assert isinstance(own, Build)
    is_as_graded = own.graded and run.preload in (None, _FILLING)
    found = [Member(case.program, own, True, run.preload, asked, True)]
    for program in (each for each in case.programs if each != case.program):
        build = requests[trial.built(program) or ""]
        assert isinstance(build, Build)
        can_fill = _FILLING in trial.toolchain.libraries
        preload = _FILLING if can_fill and not given.target_of(program).has_sanitizer else None
        environment = asked if is_as_graded else {}
        if not preload:
            environment = {"ASAN_OPTIONS": OWN_SANITIZER}
        found.append(
            Member(program, build, program in students, preload, environment, is_as_graded)
        )
    return found


def as_line(asked: Step, case: Case, all_members: Sequence[Member], trial: Trial) -> None:
    """Turn the step that would run one program into one that runs the line."""
    setup = case.setup and f"{{ {case.setup}\n}} </dev/null >/dev/null 2>&1\n"
    asked["command"] = ["bash", "-c", setup + case.command]
    asked["restore"] = {
        path: each.build.id for each in all_members for path in each.build.target.paths
    }
    asked["files"] = {n: data for n, data in asked["files"].items() if n not in asked["restore"]}
    environment = asked["environment"]
    environment.pop("LD_PRELOAD", None)
    if _LIBRARY not in trial.toolchain.libraries:
        return
    for name in all_members[0].environment.keys() - {"ASAN_OPTIONS"}:
        del environment[name]
    environment.setdefault("ASAN_OPTIONS", _ANY_ORDER)
    environment["LD_PRELOAD"] = _FOLDER + _LIBRARY
    listing = []
    for member, path in _listed(all_members):
        variables = (f"{name}={value}" for name, value in member.environment.items())
        listing += [path, member.preload or "", *variables, ""]
    asked["files"] |= {f"{_FOLDER}programs": "\0".join([*listing, ""]).encode(), _RECORDS: b""}
    for library in filter(None, (_LIBRARY, *(each.preload for each in all_members))):
        asked["restore"][_FOLDER + library] = library
    asked["fetch"].append(_RECORDS)


def outcome(done: Execution, case: Case, all_members: Sequence[Member]) -> Execution:
    """Tell how a line went. The first crash of a student's program counts as the line's own end.

    The records of the start that decided the outcome get the names that they have in any run.
    """
    log = _Log(done, [member for member, _ in _listed(all_members)])
    starts = [start for start in log.starts if start.reports]
    done = replace(done, starts=tuple(starts))
    if log.lacks_command:
        done = replace(done, refused=[*done.refused, NO_COMMAND])
    crashes = [each for each in log.starts if each.ending == "signalled" and each.status in _FAULTS]
    status = done.status + (128 if done.ending == "signalled" else 0)
    records = {start: its.fetched for start, its in done.each_start()}
    if done.was_stopped:
        deciding = [each for each in starts if not each.ending and any(records[each].values())]
    elif status == case.exit_status and (status - 128 in _FAULTS or done.ending == "signalled"):
        return replace(done, ending="exited", status=status)  # the author asks for this signal
    elif crashes:
        stderr = _without_shells_notices(done.stderr, crashes)
        done = replace(done, ending="signalled", status=crashes[0].status, stderr=stderr)
        deciding = [each for each in crashes[:1] if each.reports]
    else:
        deciding = starts
    if len(deciding) != 1:
        return done
    (start,) = deciding
    return replace(done, fetched={**done.fetched, **records[start]}, program=start.program)


def _listed(all_members: Sequence[Member]) -> list[tuple[Member, str]]:
    return [
        (each, path) for each in all_members if each.is_students for path in each.build.target.paths
    ]


class _Log:
    """The starts of the student's programs, and whether the line's own part missed a command."""

    def __init__(self, done: Execution, listed: Sequence[Member]) -> None:
        self.starts: list[Start] = []
        self.lacks_command = False
        self._running: dict[int, int] = {}
        self._students_statuses: set[int] = set()
        shell = stdout = 0
        for number, (kind, pid, value, detail) in enumerate(_entries(done)):
            if kind == _LINE_STARTED:
                shell, stdout = pid, detail
            elif kind == _PROGRAM_STARTED and 0 <= value < len(listed):
                place = f"{_RECORDS}{number if number < _MOST_APART else -1}"
                member = listed[value]
                self._running[pid] = len(self.starts)
                self.starts.append(
                    Start(member.program, pid, place, member.reports, detail == stdout)
                )
            elif kind == _CHILD_ENDED and (signal := value & 0x7F):
                self._end(pid, "signalled", signal, bool(detail))
            elif kind == _CHILD_ENDED:
                self._end(pid, "exited", value >> 8, bool(detail))
        if shell and not done.was_stopped:
            self._end(shell, done.ending, done.status, False)

    def _end(self, pid: int, ending: Ending, status: int, is_students: bool) -> None:
        if (at := self._running.pop(pid, None)) is not None:
            self.starts[at] = replace(self.starts[at], ending=ending, status=status)
        if is_students or at is not None:
            self._students_statuses.add(status)  # which the shells above it may pass on
        elif status in _NOT_STARTED and status not in self._students_statuses:
            self.lacks_command = True


def _entries(done: Execution) -> Iterator[tuple[int, ...]]:
    log = done.fetched.get(f"{_RECORDS}log", b"")
    return _ENTRY.iter_unpack(log[: len(log) - len(log) % _ENTRY.size])


def _without_shells_notices(stderr: bytes, crashes: Sequence[Start]) -> bytes:
    """Remove what bash says of each crash, which the student's program did not print."""
    pids = "|".join(str(each.pid) for each in crashes[:100])
    others = r"(?: +\d+ .*\n)"  # it lists every process of a pipe
    notice = rf"(?m)(?:bash|^\S+): line \d+: (?: *\d+ .*\n{others}*?)?? *(?:{pids}) .*\n{others}*"
    return re.sub(notice.encode(), b"", stderr)
