"""Run a case again under cpp/runtime/reads.cpp, to learn which reads of stdin failed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.cpp.tracing.frames import Lines, Stack, look_up
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request, Run

_LIBRARY, _RECORD, _ENDLESS = "reads.so", ".failed-reads", 1 << 17  # as in reads.cpp
_SECONDS = 0.3
_MANY = 64
_MOST_LINES = 1000
_MAY_READ = re.compile(rb"scanf|getc|gets|getline|\bcin\b|\bread\b")
_LINE = re.compile(
    r"^(\w{1,20}) (\d{1,9}) (\d{1,9}) ([01]) (\d{1,9}) x((?:[0-9a-f]{2})*)((?: \d{1,10})*)\n", re.M
)


@dataclass(frozen=True)
class FailedRead:
    call: str
    """The call is a function of the C library, or "cin"."""
    number: int
    """Failures at one spot of the input make a streak, in which they are counted from 1."""
    stored: int
    """A `scanf` stored this many items before it failed."""
    ended: bool
    text: bytes
    """This came next in the input, if that had not ended."""
    stack: Stack


@dataclass(frozen=True)
class FailedReads:
    all: tuple[FailedRead, ...] = ()
    """A long streak is listed only in part."""
    endless: bool = False
    """The last streak was still growing when the program was stopped."""
    crashed: bool = False

    @property
    def last_streak(self) -> tuple[FailedRead, ...]:
        starts = [at for at, read in enumerate(self.all) if read.number == 1]
        return self.all[max(starts, default=0) :]


def can_watch(trial: Trial, run: str) -> bool:
    """Tell whether the graded run called `run` may have read stdin, and can be watched."""
    graded = trial.evidence.requests[run]
    assert isinstance(graded, Run)
    if not graded.preload or (graded.case and graded.case.criterion):  # a unit test has no input
        return False
    return _LIBRARY in trial.toolchain.libraries and any(
        map(_MAY_READ.search, trial.files.values())
    )


def watch(trial: Trial, run: str, build: str) -> Iterator[Run]:
    """Ask for what `failed_reads` needs. `build` has debugging information."""
    graded = trial.evidence.requests[run]
    assert isinstance(graded, Run)
    if _name(run) in trial.evidence:
        return
    yield replace(
        graded,
        id=_name(run),
        build=build,
        limits=replace(graded.limits, cpu_seconds=_SECONDS),
        preload=_LIBRARY,
        wanted_files=(_RECORD,),
        parting_signal=0,
        graded=False,
    )
    if addresses := {
        int(word) for fields in _record(trial, _name(run)) for word in fields[-1].split()
    }:
        yield look_up(_lines(run), build, addresses)


def watch_sanitized(trial: Trial, run: str, sanitized: Run) -> Iterator[Request]:
    """Ask for what `precede_error` needs. The run `sanitized` was stopped by an error."""
    if _lines(run) not in trial.evidence or _sanitized(run) in trial.evidence:
        return
    build = f"{sanitized.build}, again"  # the first went with the sandbox that it was built in
    if build not in trial.evidence:
        yield replace(trial.evidence.requests[sanitized.build], id=build)
    if trial.evidence[build].succeeded:
        yield replace(
            sanitized, id=_sanitized(run), build=build, preload=_LIBRARY, wanted_files=(_RECORD,)
        )


def precede_error(trial: Trial, run: str) -> bool:
    """Tell whether the last streak of failed reads had begun by the sanitizers' first error."""

    def streaks(name: str) -> int:
        return sum(number == "1" for _, number, *_ in _record(trial, name))

    return _sanitized(run) in trial.evidence and streaks(_sanitized(run)) >= streaks(_name(run))


def failed_reads(trial: Trial, run: str) -> FailedReads:
    """Read what `watch` found. Nothing is known of a run that was not watched."""
    if _lines(run) not in trial.evidence:
        return FailedReads()
    lines, record = Lines.read(trial, _lines(run)), _record(trial, _name(run))
    reads = tuple(
        FailedRead(
            call,
            int(number),
            int(stored),
            ended == "1",
            bytes.fromhex(text),
            lines.stack(map(int, addresses.split())),
        )
        for call, number, stored, ended, _, text, addresses in record
    )
    # Only powers of two are written down, so a steady streak's last one comes after half the time.
    is_late = int(record[-1][4]) / 1000 > _SECONDS / 3
    ending = trial.evidence[_name(run)].ending
    is_slow = ending == "cpu" and is_late and reads[-1].number >= _MANY
    return FailedReads(reads, is_slow or reads[-1].number == _ENDLESS, ending == "signalled")


def _record(trial: Trial, name: str) -> list[tuple[str, ...]]:
    text = trial.evidence[name].fetched.get(_RECORD, b"").decode("ascii", "replace")
    return _LINE.findall(text)[-_MOST_LINES:]


def _name(run: str) -> str:
    return f"failed reads of {run}"


def _sanitized(run: str) -> str:
    return f"failed reads of {run} under the sanitizers"


def _lines(run: str) -> str:
    return f"lines of the failed reads of {run}"
