"""Find whether a run's output depends on memory that the program never set.

In the graded run such memory is zero (cpp/runtime/fill.h). The case is repeated with other values.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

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
_FILLED_SIZES = 4
"""Generated inputs are many and alike, so larger ones get only the most telling fill."""
_SLOWDOWN = 2
"""Repeats get this multiple of the time limit, so that a slow program does not differ by luck."""


def filled(run: Run, word: str, name: str) -> Run:
    return replace(
        run,
        id=name,
        limits=run.limits.with_time(_SLOWDOWN),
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
    words = (_ONE, _TRUE, _REAL) if has_reals else (_ONE, _TRUE)
    is_large = run.case and trial.assignment.table_of(run.case).size > _FILLED_SIZES
    for fill in words[-1:] if is_large else words:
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
    hint = "see that each variable and element is set before it is used"
    message = "the output depends on memory that was never given a value"
    headline = "depended on memory that was never set"
    return Finding(CODE, message, hint, detail=_contrast(zero, other), headline=headline)


def with_ones(trial: Trial, run: str) -> Execution | None:
    """Return the repeat of the run called `run` in which each unset byte was 1."""
    return other_fills(trial, run).get(_TRUE)


def _contrast(zero: Execution, other: Execution) -> tuple[str, ...]:
    """Show the first line that differs between two runs, if both printed it."""
    pairs = zip(zero.stdout.splitlines(), other.stdout.splitlines(), strict=False)
    for number, (one, another) in enumerate(pairs, 1):
        if one != another:
            first, second = clip(one, 24), clip(another, 24)
            contrast = f"output line {number:,} was `{first}` in one run, `{second}` in another"
            return (contrast,) if first != second else ()
    return ()


def _first_to_differ(trial: Trial, run: str) -> str | None:
    """Return a fill that changed the outcome, preferring one that ended: it repeats quicker."""
    others = sorted(other_fills(trial, run).items(), key=lambda each: each[1].out_of_time)
    return next((word for word, other in others if differ(trial, run, other)), None)


def _name(run: str, which: str) -> str:
    return f"fill {which} of {run}"
