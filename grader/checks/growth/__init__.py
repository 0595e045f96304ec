"""The `growth` check counts a program's steps at rising sizes: see docs/growth.md."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.assignment.case_files import CaseTable
from grader.assignment.definition import Assignment, Program
from grader.checks.growth import counting, wording
from grader.checks.growth.bound import Growth
from grader.checks.growth.counting import Count
from grader.checks.growth.rule import KEYS, GrowthRule, read_rule, refuse_unmet, solution_file
from grader.checks.output.streams import mark_contents
from grader.checks.run.endings import judge_run
from grader.checks.run.rerun import with_rerun
from grader.cpp import syntax
from grader.cpp.tracing.frames import Lines, look_up
from grader.cpp.tracing.pointing import Sources
from grader.errors import GraderFault
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import read_criterion
from grader.model import Case, Finding, Mark, Output, StepCount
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
    fault: Finding | None = None
    """The graded program gave a wrong answer, or did not end by itself."""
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
        measured, name = _replayed(self._measure(solution)), self.criteria[0].id
        if why := measured.fault.message if measured.fault else measured.doubt:
            raise GraderFault(f"the solution's steps could not be counted for {name}: {why}")
        refuse_unmet(self.rule.tables[0], self.rule.bound, measured.counts)
        return solution_file(name, measured.counts)

    def longest_steps(self) -> Iterable[Limits]:
        return [counting.counted_limits(RUN_LIMITS, self._ceiling(-1))]

    def gather(self, trial: Trial) -> Iterator[Request]:
        if not trial.built(self.program):
            return
        measured = yield from self._measure(trial)
        if not (measured.fault or measured.doubt) and self._growth(measured).verdict != "meets":
            samples = (sample for count in measured.counts[-2:] for sample in count.samples)
            addresses = (address for sample in samples for address in sample.addresses)
            yield look_up(self._lines, counting.build(trial, self.program).id, addresses)

    def judge(self, trial: Trial) -> Iterator[Marked]:
        if not trial.built(self.program):
            return
        measured = _replayed(self._measure(trial))
        pairs = zip(measured.counts, self.rule.solution, strict=False)
        counts = tuple(StepCount(own.size, own.steps, its.steps, own.stopped) for own, its in pairs)
        mark = self._mark(trial, measured)
        yield Marked(self.criteria[0].id, mark, counts=() if measured.fault else counts)

    def _mark(self, trial: Trial, measured: _Measured) -> Mark:
        if measured.fault:
            return Mark((measured.fault,), Fraction(), "speed counts only with the right output")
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
            hints = (wording.advice(is_librarys) if stack else "", self.rule.hint)
            found = replace(found, hint="; ".join(filter(None, hints)))
        return Mark((sources.placed(found, stack, if_provided=self.rule.hint),))

    def _measure(self, trial: Trial) -> Generator[Request, None, _Measured]:
        """Count each size. Only the graded program can show that an answer is wrong."""
        evidence, made = trial.evidence, counting.build(trial, self.program)
        if made.id not in evidence:
            yield made
        doubt = "" if evidence[made.id].succeeded else "the program does not build with the counter"
        counts: list[Count] = []
        for case, size in zip(self.rule.cases, self.rule.sizes, strict=True):
            if not doubt:
                yield (run := counting.counted_run(trial, case, made, self._budget(counts)))
                count = counting.read_count(evidence[run.id], size)
                if count and (count.stopped or not self._fault(trial, case, evidence[run.id])):
                    counts.append(count)
                    if count.stopped:
                        break
                    continue
                doubt = "the program behaves differently when they are, as a memory error can do"
            yield (run := counting.plain_run(trial, case))
            if fault := self._fault(trial, case, evidence[run.id]):
                return _Measured((), replace(fault, within=f"on an input of size {size:,}"))
        if len(counts) == 1 and not doubt:  # so nothing shows that its steps grow at all
            yield (run := counting.plain_run(trial, self.rule.cases[-1]))
            if not self._fault(trial, self.rule.cases[-1], evidence[run.id]):
                doubt = "even the smallest input passes the budget, yet the largest is answered"
        return _Measured(tuple(counts), doubt=doubt)

    def _fault(self, trial: Trial, case: Case, run: Execution) -> Finding | None:
        """Say what is wrong with a run, other than its layout."""
        given, found = trial.assignment, judge_run(trial, case, run)
        if not (found or given.recording):
            found = self._wrong_answer(
                case, Output(run.stdout, False, run.stderr, run.status), given
            )
        return found and with_rerun([found], case, given)[0]

    def _wrong_answer(self, case: Case, output: Output, given: Assignment) -> Finding | None:
        if not given.checker:
            return next(iter(mark_contents(case, output, self.rule.comparison, ()).findings), None)
        for mark in given.checker.check(case, output).values():
            if not (mark.faultless or mark.findings):
                return Finding("output-mismatch", "the output is not right")
            for found in mark.findings if mark.credit != 1 else ():
                if not (found.review or found.code in given.checker.layout):
                    return found
        return None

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
