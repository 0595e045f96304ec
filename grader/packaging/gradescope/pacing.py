"""Grade against the clock, so that what a slow submission earned is known before time is up.

Once a run has hung and half the time is gone, later runs get shorter limits, which leaves a turn
for each. Meanwhile the verdict so far is reported again and again. A case or a test that was cut
short or not reached earns nothing, and says so instead of blaming the program.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, cast

from grader.assignment.definition import Files
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.requests import Build, Request, Run
from grader.grading.contract.verdict import Verdict
from grader.grading.score import judge
from grader.model import Finding, Mark
from grader.packaging.gradescope.time_limit import SLOWDOWN
from grader.sandbox.execution import Execution

UNFINISHED = Finding(
    "not-finished",
    "Gradescope's time for this submission ran short before this could be finished",
    "it earns nothing here; fix what ran out of time and submit again, or ask the course staff",
    review=True,
)

_NO_MARK = Mark((UNFINISHED,), Fraction(), "not finished")
_HURRIED_SHARE = 1 / 50
"""A hurried run may use this share of the time that is left."""
_SHORTEST_SECONDS = 0.5
_WORK_PER_REPORT = 10
"""Between reports, grading goes on for this multiple of the time that the last one took."""


@dataclass(frozen=True)
class _Hurried(Run):
    """This run has less time than the assignment allows."""


class Pace:
    """A pace holds the plan for grading some `files` in the `seconds` from `start` on its clock."""

    def __init__(
        self,
        plan: Plan,
        files: Files,
        start: float,
        seconds: float,
        report: Callable[[Verdict], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._checks = plan.checks
        self.plan = replace(plan, checks=tuple(cast(Check, _Paced(c, self)) for c in plan.checks))
        self._files, self._report, self._clock = files, report, clock
        self._end, self._half = start + seconds, seconds / 2
        self._next_report = start
        self._has_hung = False
        self._asked_by: dict[str, Check] = {}
        self._not_run: Execution | None = None

    def gather(self, check: Check, trial: Trial) -> Iterator[Request]:
        for request in check.gather(trial):
            self._asked_by[request.id] = check
            if trial.files is not trial.assignment.solution:  # its steps are in the cache
                request = self._hurried(request)
            now = self._clock()
            if now >= min(self._next_report, self._end - SLOWDOWN * request.limits.wall_seconds):
                self._report_so_far(trial)
            yield request
            self._has_hung |= trial.evidence[request.id].out_of_time
        if check is self._checks[-1]:
            self._report_so_far(trial)

    def judge(self, check: Check, trial: Trial) -> Iterator[Marked | Remark]:
        """Pass on what a check says, except where that rests on a step which was not finished."""
        cases, own = set(), set()
        for name, request in trial.evidence.requests.items():
            done = trial.evidence[name]
            if done is self._not_run or (isinstance(request, _Hurried) and done.out_of_time):
                if self._asked_by.get(name) is check:
                    own.add(_case_of(request))
                if request.graded or not _case_of(request):
                    cases.add(_case_of(request))
        cases |= own
        unmarked = {criterion.id for criterion in check.criteria if cases}
        for said in () if None in own else check.judge(trial):
            if isinstance(said, Marked):
                unmarked.discard(said.criterion)
            if not (said.case in cases if said.case else own):
                yield said
            elif isinstance(said, Marked):
                yield replace(said, mark=_NO_MARK)
        if None in own or not trial.evidence.failed_builds:
            yield from (Marked(criterion, _NO_MARK) for criterion in sorted(unmarked))

    def _hurried(self, request: Request) -> Request:
        left = self._end - self._clock()
        if not (_case_of(request) and self._has_hung and left < self._half):
            return request
        own, seconds = request.limits, max(left * _HURRIED_SHARE, _SHORTEST_SECONDS)
        cpu, wall = min(own.cpu_seconds, seconds / SLOWDOWN), min(own.wall_seconds, seconds)
        limits = replace(own, cpu_seconds=cpu, wall_seconds=wall)
        return request if limits == own else _Hurried(**{**vars(request), "limits": limits})

    def _report_so_far(self, trial: Trial) -> None:
        if trial.files is not self._files or not trial.evidence.executions:
            return
        began = self._clock()
        try:
            if stopped := self._as_if_stopped(trial):
                self._report(judge(stopped, self.plan))
        except Exception as error:  # the last report stands, and grading itself may well succeed
            print(f"could not report so far: {type(error).__name__}: {error}", file=sys.stderr)
        now = self._clock()
        self._next_report = now + _WORK_PER_REPORT * (now - began)

    def _as_if_stopped(self, trial: Trial) -> Trial | None:
        """Complete the evidence with steps that never ran, unless a graded build is among them."""
        known = trial.evidence
        any_step = next(iter(known.executions.values()))
        self._not_run = replace(any_step, ending="cpu", stdout=b"", stderr=b"", fetched={})
        requests: dict[str, Request] = {}
        executions: dict[str, Execution] = {}
        stopped = replace(trial, evidence=Evidence(requests, executions, builds=known.builds))
        for check in self._checks:
            for request in check.gather(stopped):
                # A step for no one case, such as a build, is one that the check cannot do without.
                is_last = request.id not in known and not _case_of(request)
                if is_last and isinstance(request, Build) and request.graded:
                    return None
                name = f"{request.id}, for {check.kind}" if is_last else request.id
                self._asked_by[name] = check
                requests[name] = known.requests.get(name) or replace(request, id=name)
                executions[name] = known.get(name) or self._not_run
                if is_last:
                    break
        return stopped


def _case_of(request: Request) -> str | None:
    return request.case.name if isinstance(request, Run) and request.case else None


class _Paced:
    """This stands in for a check, whose gathering and judging go through a `Pace`."""

    def __init__(self, check: Check, pace: Pace) -> None:
        self._check, self._pace = check, pace

    def __getattr__(self, name: str) -> Any:
        return getattr(self._check, name)

    def gather(self, trial: Trial) -> Iterator[Request]:
        return self._pace.gather(self._check, trial)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        return self._pace.judge(self._check, trial)
