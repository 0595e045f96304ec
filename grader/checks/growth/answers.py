"""Decide whether a run gave the right answer. Its blanks and line breaks are for cases to mark."""

from __future__ import annotations

from dataclasses import replace

from grader.assignment.checker import Checker
from grader.checks.output.comparison import Comparison
from grader.checks.output.streams import mark_contents
from grader.checks.run import run_name
from grader.checks.run.endings import judge_run
from grader.checks.run.rerun import with_rerun
from grader.files.settings import Table
from grader.grading.contract.check import Trial
from grader.model import Case, Finding, Output
from grader.sandbox.execution import Execution


def fault_of(trial: Trial, case: Case, run: Execution, how: Comparison) -> Finding | None:
    """Return what is wrong with a run, or else what a person should look at, if anything."""
    given, output = trial.assignment, Output(run.stdout, False, run.stderr, run.status)
    if given.recording:
        case = replace(case, expected=trial.evidence[run_name(case)].stdout)
    if stop := judge_run(trial, case, run):
        found = [stop]
    elif given.checker:
        found = _checked(given.checker, case, output, given.table.table("criteria"))
    else:
        found = [*mark_contents(case, output, how, ()).findings]
    found.sort(key=lambda each: each.review)
    return next(iter(with_rerun(found[:1], case, given)), None)


def is_right(fault: Finding | None) -> bool:
    return fault is None or fault.review


def _checked(checker: Checker, case: Case, output: Output, criteria: Table) -> list[Finding]:
    """Go by the case's own mark, or else by those of the criteria that are worth most."""
    marks = checker.check(case, output)
    worth = {name: (name == case.name, criteria.table(name).number("points", 0)) for name in marks}
    found: list[Finding] = []
    for mark in (marks[name] for name in marks if worth[name] == max(worth.values())):
        if not (mark.faultless or mark.findings):
            found.append(Finding("output-mismatch", "the output is not right"))
        counted = (each for each in mark.findings if each.review or mark.credit != 1)
        found += (each for each in counted if each.code not in checker.layout)
    return found
