"""Find whether a run's output depends on memory that the program never set.

In the graded run such memory is zero (cpp/runtime/fill.h). The case is repeated with other values.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request, Run
from grader.model import Finding
from grader.sandbox.execution import Execution
from grader.text.shown import clip

CODE = "uninitialised"

ZERO = "00000000"
_ONE = "00000001"  # for `== 1`
_TRUE = "01010101"  # every bool is true, and every int large
_REAL = "41414141"  # as a float or a double, the other two are as good as zero
_REPEATS = 6
"""With this many repeats, a program that tosses a coin is wrongly blamed once in 8,000."""
_SLOWDOWN = 2
"""Repeats get this multiple of the time limit, so that a slow program does not differ by luck."""


def filled(run: Run, word: str, name: str) -> Run:
    limits = run.limits
    cpu, wall = limits.cpu_seconds * _SLOWDOWN, limits.wall_seconds * _SLOWDOWN
    return replace(
        run,
        id=name,
        limits=replace(limits, cpu_seconds=cpu, wall_seconds=wall),
        environment={**run.environment, "FILL_WORD": word},
        parting_signal=0,
        graded=False,
    )


def differ(trial: Trial, run: str, other: Execution) -> bool:
    """Tell whether `other` differs from the run called `run` in anything that its case looks at."""
    asked = trial.evidence.requests[run]
    case = isinstance(asked, Run) and asked.case

    def outcome(done: Execution) -> object:
        files = {name: data for name, data in done.fetched.items() if not name.startswith(".")}
        stderr = case and case.expected_stderr is not None and done.stderr
        status = case and case.exit_status is not None and done.status
        return done.ending == "exited", done.stdout, files, stderr, status

    return outcome(trial.evidence[run]) != outcome(other)


def try_fills(trial: Trial, run: Run) -> Iterator[Request]:
    """Repeat a run with other fills. A difference counts if it recurs and zero never varies."""
    evidence = trial.evidence
    zero = evidence[run.id]
    if "FILL_WORD" not in run.environment or zero.out_of_time or zero.ending == "starved":
        return
    has_reals = any(re.search(rb"\b(float|double)\b", data) for data in trial.all_files.values())
    for fill in (_ONE, _TRUE, _REAL) if has_reals else (_ONE, _TRUE):
        yield filled(run, fill, _name(run.id, fill))
    if not (word := _first_to_differ(trial, run.id)):
        return
    endless = evidence[_name(run.id, word)].out_of_time  # too slow to see again
    for number, fill in enumerate((ZERO, ZERO if endless else word) * _REPEATS, 1):
        yield (again := filled(run, fill, _name(run.id, f"repeat {number}")))
        if differ(trial, run.id, evidence[again.id]) == (fill == ZERO):
            return
    yield filled(run, ZERO, _name(run.id, "last"))


def telling_fill(trial: Trial, run: str) -> str | None:
    """Return the fill that shows the run called `run` to depend on unset memory, if any does."""
    last = trial.evidence.get(_name(run, "last"))
    return _first_to_differ(trial, run) if last and not differ(trial, run, last) else None


def other_fills(trial: Trial, run: str) -> dict[str, Execution]:
    found = ((word, trial.evidence.get(_name(run, word))) for word in (_ONE, _TRUE, _REAL))
    return {word: execution for word, execution in found if execution}


def uninitialised(trial: Trial, run: str) -> Finding | None:
    if not (word := telling_fill(trial, run)):
        return None
    zero, other = trial.evidence[run], trial.evidence[_name(run, word)]
    hint = (
        "C++ does not start local variables, or memory from `new`, at 0: they hold whatever was "
        "there before. Start each with a value, as with `= 0`, or `= {}` for an array"
    )
    message = "the output depends on memory that was never given a value"
    headline = "depended on memory that was never set"
    return Finding(CODE, message, hint, detail=_contrast(zero, other), headline=headline)


def _contrast(zero: Execution, other: Execution) -> tuple[str, ...]:
    pairs = zip_longest(zero.stdout.splitlines(), other.stdout.splitlines())
    number, lines = next(((n, ab) for n, ab in enumerate(pairs, 1) if ab[0] != ab[1]), (0, ()))

    def behaviour(run: Execution, line: bytes | None) -> str:
        if line is not None and (run.ending == "exited" or None not in lines):
            return f"output line {number:,} is: {clip(line, 40)}"
        if run.ending == "exited":
            return f"the output has no line {number:,}" if number else "the program ends normally"
        return "the program crashes" if run.ending == "signalled" else "it passes a limit"

    if not number and zero.ending == other.ending == "exited":
        return ()  # the difference is not in stdout
    first, second = lines or (None, None)
    return (
        f"if it happens to be 0, {behaviour(zero, first)}",
        f"if not, {behaviour(other, second)}",
    )


def _first_to_differ(trial: Trial, run: str) -> str | None:
    """Return a fill that changed the outcome, preferring one that ended: it repeats quicker."""
    others = sorted(other_fills(trial, run).items(), key=lambda each: each[1].out_of_time)
    return next((word for word, other in others if differ(trial, run, other)), None)


def _name(run: str, which: str) -> str:
    return f"fill {which} of {run}"
