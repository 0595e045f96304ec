"""Find what passes a checker without solving the task: silence, and stored answers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from grader.assignment.checker import Checker
from grader.checks.output.streams import NO_ANSWER
from grader.checks.run import ordinary_runs
from grader.cpp import syntax
from grader.grading.contract.check import Remark, Trial
from grader.model import Case, Mark, Output


def unearned(
    case: Case, output: Output, marks: Mapping[str, Mark], checker: Checker
) -> dict[str, Mark]:
    """Take back each full mark that a checker gave to the silence of a program that was stopped.

    One that it would not give to an idle program was meant for the crash, or for stderr.
    """
    wrote = any(data not in (b"", case.files.get(name)) for name, data in output.files.items())
    wrote |= bool(output.data or (case.expected_stderr and output.stderr))
    passed = [name for name, mark in marks.items() if mark.faultless]
    if wrote or not (output.cut_off and passed):
        return {}
    idle = checker.check(case, Output(b"", False, b"", 0, output.files))
    nothing = Mark((NO_ANSWER,), Fraction())
    return {name: nothing for name in passed if name in idle and idle[name].faultless}


def stored_answers(trial: Trial) -> Iterator[Remark]:
    """Report the first stored answer that the checker finds, under the criterion with its code."""
    checker = trial.assignment.checker
    if not (checker and checker.finds_stored_answers):
        return
    for name, data in trial.files.items():
        source = syntax.without_comments(data.decode(errors="replace"))
        for case, _ in ordinary_runs(trial):
            if found := checker.stored_answers(case, source):
                owners = (owner for owner, codes in checker.codes.items() if found.code in codes)
                found = replace(found, file=name, review=True, hidden=case.hidden)
                yield Remark(found, next(owners, None))
                return
