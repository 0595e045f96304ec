"""Interpret what one case shows of the calls between the functions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from grader.checks.output.comparison import Comparison
from grader.checks.output.keys import read_comparison
from grader.checks.output.varying import Masking
from grader.cpp.probe import watched
from grader.cpp.probe.calls import Calls, Function, read_calls
from grader.grading.contract.check import Trial
from grader.model import Case
from grader.sandbox.execution import Execution

_GREETING_LINES = 5


@dataclass(frozen=True)
class Observation:
    """An observation is one case's ordinary run, and what the probe saw when it was repeated."""

    case: Case
    run: Execution
    probe: Execution | None
    at_any_time: bool = False
    """Recursion counts even after the last output, as that of a named function does."""
    comparison: Comparison | None = None

    @cached_property
    def calls(self) -> Calls:
        return read_calls(self.probe)

    @property
    def recursive(self) -> list[Function]:
        """List the functions that called themselves, with the likeliest search first."""
        found = (function for function in self.calls.functions if function.depth > 1)
        return sorted(found, key=lambda function: (-function.work, -function.depth))

    @property
    def total_calls(self) -> int:
        return sum(function.calls for function in self.calls.functions)

    @cached_property
    def timely_calls(self) -> int:
        return self.total_calls - sum(late.calls for late in self.recursive if self.is_late(late))

    @property
    def diverged(self) -> bool:
        """Tell whether the probed run may have missed something that the ordinary run did."""
        run, probe = self.run, self.probe
        if probe is None or probe.ending != run.ending:
            return True
        if self.case.criterion:  # a framework prints how long each test took
            return False
        if not run.was_stopped:
            return (probe.status, self._steady(probe)) != (run.status, self._steady(run))
        return not probe.stdout.startswith(run.stdout)  # both were stopped; it got at least as far

    def _steady(self, run: Execution) -> bytes:
        """Return a run's output without what its case leaves free, such as a pid or a timing."""
        if not (how := self.comparison) or (expected := self.case.expected) is None:
            return run.stdout
        wanted, printed = map(Masking(how.varies, expected).masked, (expected, run.stdout))
        return wanted if how.mode == "contains" and wanted in printed else printed

    def output_around(self, function: Function) -> tuple[bytes, bytes]:
        """Split the output at the moment when `function` first called itself."""
        watched = self.probe.stdout if self.probe else b""
        output = self.run.stdout if self.run.stdout.startswith(watched) else watched
        return output[: function.printed_before], output[function.printed_before :]

    def is_late(self, function: Function) -> bool:
        """Tell whether a function first recursed after the last output, too late for the answer."""
        if self.at_any_time or self.case.criterion:
            return False
        before, after = self.output_around(function)
        return not after.strip() and self.may_be_the_answer(before)

    def may_be_the_answer(self, printed: bytes) -> bool:
        """Tell whether output is long enough to be the answer, rather than a title or a prompt."""
        enough_words = max(len((self.case.expected or b"").split()), 1)
        return printed.count(b"\n") > _GREETING_LINES or len(printed.split()) >= enough_words


def observations(
    trial: Trial, runs: Iterable[tuple[Case, Execution]], at_any_time: bool = False
) -> list[Observation]:
    """Observe each run, and in a shell line each start of one of the student's programs."""
    seen, given = [], trial.assignment
    for case, run in runs:
        is_compared = not (case.criterion or given.checker)
        how = read_comparison(case, given.table_of(case), False) if is_compared else None
        programs = trial.each_program(case)
        probes = [watched(trial, each) for each in programs]
        starts = [start for probe in probes if probe for start in probe.each_start()]
        for start, probe in starts:
            # Only then can its output so far be placed in the line's.
            is_timed = start.prints_directly and len(starts) == 1
            seen.append(Observation(case, run, probe, at_any_time or not is_timed, how))
        ran = {start.program for start in run.starts}
        for each, whole in zip(programs, probes, strict=True):
            if not (whole and whole.starts) and (each.program in ran or not starts):
                seen.append(Observation(case, run, whole, at_any_time, how))
    return seen
