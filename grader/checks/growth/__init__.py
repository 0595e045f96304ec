"""The `growth` check counts a program's steps at rising sizes.

See docs/reference/runtime-checks.md.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.assignment.case_files import CaseTable
from grader.assignment.definition import Assignment, Program
from grader.checks.growth import counting, wording
from grader.checks.growth.answers import fault_of, is_right
from grader.checks.growth.bound import Growth
from grader.checks.growth.counting import Count
from grader.checks.growth.rule import KEYS, GrowthRule, read_rule, refuse_unmet, solution_file
from grader.checks.run import graded_run, learn_cause
from grader.cpp import syntax
from grader.cpp.tracing.frames import Lines, look_up
from grader.cpp.tracing.pointing import Sources
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion
from grader.model import Case, Finding, Mark, StepCount
from grader.sandbox.execution import Execution
from grader.sandbox.limits import RUN_LIMITS, Limits
from grader.text.shown import decode

_CEILING, _ROOM = 1_000_000_000, 30
"""A run may take this many steps, or this many times the solution's if that is more."""
_LAST_ROOM = 5
"""At the largest size, a program that is still within its bound gets this many times as much."""
_SOLUTIONS_CEILING = 2_000_000_000
_MEDDLING = re.compile(r"\b(?:__)?(?:no_sanitize|disable_sanitizer|sanitizer_cov)\w*")


@dataclass(frozen=True)
class _Measured:
    counts: tuple[Count, ...]
    findings: tuple[Finding, ...] = ()
    """These are about the program's answers."""
    failed: str | None = None
    """In this case, the graded program gave a wrong answer or did not end by itself."""
    doubt: str = ""
    """This says why the counts cannot decide."""


@dataclass(frozen=True)
class GrowthCheck(Check):
    rule: GrowthRule
    program: str

    kind = "growth"
    keys = KEYS

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        for name, table in tables.items():
            criterion = read_criterion(name, table, [wording.TOO_SLOW], *KEYS)
            if any(case.owner == name for case in assignment.cases):
                table.refuse("check", f'a case is called "{name}" too', "rename one of them")
            rule = read_rule(name, table, assignment)
            yield cls((criterion,), rule, rule.cases[0].program or assignment.program)

    def programs(self) -> Iterable[Program]:
        (criterion,), name = self.criteria, self.program
        return [Program(name, name, hidden=criterion.hidden, extra_credit=criterion.extra_credit)]

    def own_cases(self) -> Iterable[tuple[Case, CaseTable]]:
        return zip(self.rule.cases, self.rule.tables, strict=True)

    def decisive_files(self) -> Mapping[str, bytes]:
        return {case.name: case.stdin + (case.expected or b"") for case in self.rule.cases}

    def recorded(self, solution: Trial) -> Mapping[str, bytes]:
        measured, table = _replayed(self._measure(solution)), self.rule.tables[0]
        if measured.failed:
            problem = f"the solution fails its own recording of {measured.failed}"
            table.refuse("check", f"{problem}: {measured.findings[0].message}")
        if measured.doubt:
            table.refuse("check", f"the solution's steps cannot be counted: {measured.doubt}")
        refuse_unmet(table, self.rule.bound, measured.counts)
        return solution_file(self.criteria[0].id, measured.counts)

    def longest_steps(self) -> Iterable[Limits]:
        return [counting.counted_limits(RUN_LIMITS, self._ceiling(-1))]

    def gather(self, trial: Trial) -> Iterator[Request]:
        if not trial.built(self.program):
            return
        measured = yield from self._measure(trial)
        if not (measured.failed or measured.doubt) and self._growth(measured).verdict != "meets":
            samples = (sample for count in measured.counts[-2:] for sample in count.samples)
            addresses = (address for sample in samples for address in sample.addresses)
            yield look_up(self._lines, counting.build(trial, self.program).id, addresses)

    def judge(self, trial: Trial) -> Iterator[Marked]:
        if not trial.built(self.program):
            return
        measured = _replayed(self._measure(trial))
        pairs = zip(measured.counts, self.rule.solution, strict=False)
        counts = tuple(StepCount(own.size, own.steps, its.steps, own.stopped) for own, its in pairs)
        if measured.failed:
            mark = Mark(measured.findings, Fraction(), "speed counts only with the right output")
        else:
            mark = self._mark(trial, measured)
            mark = replace(mark, findings=(*mark.findings, *measured.findings))
        (criterion,) = self.criteria
        case = None if criterion.hidden else measured.failed  # whose name has its size
        yield Marked(criterion.id, mark, case, counts=counts)

    def _mark(self, trial: Trial, measured: _Measured) -> Mark:
        if measured.doubt:
            return Mark((wording.uncounted(measured.doubt),))
        growth = self._growth(measured)
        if growth.verdict == "meets":
            if word := _meddling(trial):
                return Mark((wording.uncounted(f"`{word}` may keep code from being counted"),))
            return Mark(summary=f"within {self.rule.bound.name}")
        found = wording.about_growth(self.rule.bound, growth, measured.counts)
        sources = Sources(trial, self.program)
        lines = Lines.read(trial, self._lines)
        stack, is_librarys = wording.hot_line(growth, measured.counts, lines, sources)
        if not found.review:
            hints = (wording.advice(growth, is_librarys) if stack else "", self.rule.hint)
            found = replace(found, hint="; ".join(filter(None, hints)))
        return Mark((sources.placed(found, stack, if_provided=self.rule.hint),))

    def _measure(self, trial: Trial) -> Generator[Request, None, _Measured]:
        """Count the steps at each size, and ask the graded program for its answer."""
        evidence, made = trial.evidence, counting.build(trial, self.program)
        if made.id not in evidence:
            yield made
        doubt = "" if evidence[made.id].succeeded else "the program does not build with the counter"
        counts: list[Count] = []
        queries: list[Finding] = []
        for case, size in zip(self.rule.cases, self.rule.sizes, strict=True):
            if not doubt:
                yield (run := counting.counted_run(trial, case, made, self._budget(counts)))
                count = counting.read_count(evidence[run.id], size)
                if count and count.stopped:
                    counts.append(count)
                    break
                if count and is_right(self._fault(trial, case, evidence[run.id])):
                    counts.append(count)
                else:
                    doubt = "the program then behaves differently, as it can after a memory error"
            fault = yield from self._answer(trial, case, is_counted=not doubt)
            if fault and not is_right(fault):
                return _Measured((), (fault,), case.name)
            queries += [fault] if fault else []
        if len(counts) == 1 and not doubt:  # so nothing shows that its steps grow at all
            yield (run := counting.plain_run(trial, self.rule.cases[-1]))
            if is_right(self._fault(trial, self.rule.cases[-1], evidence[run.id])):
                doubt = "even the smallest input passes the budget, yet the largest is answered"
        return _Measured((*counts,), (*queries[:1],), doubt=doubt)

    def _answer(
        self, trial: Trial, case: Case, is_counted: bool
    ) -> Generator[Request, None, Finding | None]:
        """Find the graded program's fault. Time is none, if the counted one gave the answer."""
        yield (run := counting.plain_run(trial, case))
        done = trial.evidence[run.id]
        if done.out_of_time and is_counted:
            return None
        fault = self._fault(trial, case, done)
        if is_right(fault) or done.out_of_time or trial.assignment.recording:
            return fault
        yield graded_run(trial, case)  # which is then explained, like any case's
        yield from learn_cause(trial, case, done)
        return self._fault(trial, case, done)  # now with the cause of a crash

    def _fault(self, trial: Trial, case: Case, run: Execution) -> Finding | None:
        return fault_of(trial, case, run, self.rule.comparison)

    def _budget(self, counts: Sequence[Count]) -> int:
        ceiling = self._ceiling(len(counts))
        if len(counts) < 2 or not self.rule.solution:
            return ceiling
        return min(self.rule.bound.budget(counts[-1], self.rule.sizes[-1]), ceiling * _LAST_ROOM)

    def _ceiling(self, at: int) -> int:
        solution = self.rule.solution
        return max(_CEILING, _ROOM * solution[at].steps) if solution else _SOLUTIONS_CEILING

    def _growth(self, measured: _Measured) -> Growth:
        return self.rule.bound.judge(measured.counts)

    @property
    def _lines(self) -> str:
        return f"lines of {self.criteria[0].id}"


def _replayed(measuring: Generator[Request, None, _Measured]) -> _Measured:
    """Return what a measurement comes to, once all that it asks for is in the evidence."""
    try:
        while True:
            next(measuring)
    except StopIteration as end:
        measured: _Measured = end.value
        return measured


def _meddling(trial: Trial) -> str:
    code = (syntax.without_comments(decode(d)) for n, d in trial.files.items() if syntax.is_code(n))
    return next((found[0] for found in map(_MEDDLING.search, code) if found), "")
