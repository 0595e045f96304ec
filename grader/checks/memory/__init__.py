"""`memory`: every case and test runs clean under the sanitizers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from grader.assignment.definition import Assignment
from grader.checks.output import OutputCheck
from grader.checks.suite import SuiteCheck
from grader.checks.suite.definition import TestCase
from grader.cpp import sanitizers, syntax
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Remark, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.rubric import Criterion, read_criterion
from grader.model import Case, Finding, Mark
from grader.sandbox.limits import SANITIZER_BYTES
from grader.text.shown import clip, decode

_CODES = ("memory-error", "memory-leak", "undefined-behaviour")
_UNCHECKED = "memory-unchecked"
_SLOWDOWN = 10
_MOST_FINDINGS = 5
_MEDDLING = re.compile(
    r"(?:__)?no_(?:sanitize|address_safety)\w*|__(?:[al]san|ubsan|(?i:sanitize))\w*"
)


class MemoryCheck(Check):
    kind = "memory"
    headroom_bytes = SANITIZER_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        return (cls((read_criterion(name, table, _CODES),)) for name, table in tables.items())

    def gather(self, trial: Trial) -> Iterator[Request]:
        if not _meddling(trial):
            for case, run in trial.evidence.graded_runs:
                yield from sanitizers.sanitize(trial, case, run, _SLOWDOWN)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        if trial.evidence.graded_runs:
            criterion, mark = self.criteria[0], _mark(trial)
            if _passes_nothing(trial):
                message = "the memory points count only once a case or a test passes"
                why = Finding(_UNCHECKED, message, "get one to pass first")
                mark = Mark((*(each for each in mark.findings if not each.review), why), Fraction())
            yield Marked(criterion.id, _with_unbuilt(mark, trial, criterion))


def _passes_nothing(trial: Trial) -> bool:
    """Tell whether answers were marked and none was right, as with a program that does nothing.

    Of a checker's criteria, the one that is worth most decides, so that layout costs only once.
    """
    cases, tests = (trial.marks.get(kind.kind, ()) for kind in (OutputCheck, SuiteCheck))
    in_order = sorted(cases, key=lambda each: (each.weight, each.mark.credit != 1))
    answers = [*{each.case: each for each in in_order}.values(), *tests]
    return bool(answers) and all(each.mark.credit != 1 for each in answers)


def _with_unbuilt(mark: Mark, trial: Trial, criterion: Criterion) -> Mark:
    """Charge for a program that does not build as for a leak, so that breaking one never pays.

    A program that builds without its hidden tests has been checked.
    """
    programs = trial.assignment.programs.values()
    built = {program.target for program in programs if trial.built(program.name)}
    if not (unbuilt := [program for program in programs if program.target not in built]):
        return mark
    credit = criterion.share(Mark((*mark.findings, Finding("memory-leak", ""))))
    if credit >= criterion.share(mark):
        return mark
    message = f"{unbuilt[0].target} does not build, so it could not be checked for errors and leaks"
    why = Finding(_UNCHECKED, message, "fix the build first", hidden=unbuilt[0].hidden)
    return Mark((*mark.findings, why), credit)


def _mark(trial: Trial) -> Mark:
    if word := _meddling(trial):
        return _unclear(f"the source has `{clip(word)}`, which can switch the checks off")
    found: dict[object, Finding] = {}
    clean, unfinished = 0, []
    # How far a program gets before its time runs out depends on the machine.
    for case, run in (each for each in trial.evidence.graded_runs if not each[1].out_of_time):
        outcome = sanitizers.outcome(trial, case)
        clean += outcome.clean
        for finding in (each for each in outcome.findings if not excused(trial, case, each)):
            review = finding.file not in trial.files
            finding = replace(finding, case=case.name, review=review, hidden=case.hidden)
            found.setdefault((finding.code, finding.file, finding.line), finding)
        if run.ending == "exited" and not (outcome.clean or outcome.findings):
            unfinished.append((case, outcome.misled_by))
    if found:
        return Mark(_fewer(list(found.values())))
    if unfinished:
        case, function = unfinished[0]
        if function:
            return _unclear(f"the checks cannot follow a program with its own `{function}`", case)
        return _unclear("under the checks, the program did not reach its end", case)
    if not clean:
        return _unclear("the program never ran to its end, so it could not be checked for leaks")
    return Mark(summary="no error or leak")


def excused(trial: Trial, case: Case, finding: Finding) -> bool:
    """Excuse a test that was left half way, and so never reached its own `delete`.

    Left by exit(), it can also make the framework itself go wrong, at no line of any file.
    """
    if not (isinstance(case, TestCase) and (finding.code == "memory-leak" or not finding.file)):
        return False
    from grader.checks.suite.verdict import was_cut_short

    return was_cut_short(trial, case)


def _fewer(findings: list[Finding]) -> tuple[Finding, ...]:
    """Keep the first few findings, and the first of every kind that costs points."""
    firsts = {(each.code, each.review): each for each in reversed(findings)}.values()
    return tuple(each for n, each in enumerate(findings) if n < _MOST_FINDINGS or each in firsts)


def _meddling(trial: Trial) -> str | None:
    suspects = (text for text in map(decode, trial.files.values()) if _MEDDLING.search(text))
    words = (word for text in suspects for word in syntax.tokens(text))
    return next(filter(_MEDDLING.fullmatch, words), None)


def _unclear(reason: str, case: Case | None = None) -> Mark:
    hint = "the points stand for now, and an instructor will look"
    finding = Finding("memory-unclear", reason, hint, review=True)
    if case:
        finding = replace(finding, case=case.name, hidden=case.hidden)
    return Mark((finding,), Fraction(1), "could not be decided")
