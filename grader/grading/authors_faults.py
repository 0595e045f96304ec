"""Losses for which the assignment's author, and not the student, may be at fault."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from posixpath import splitext

from grader.assignment.definition import Assignment, Files
from grader.assignment.naming import Named, Names, literals_in
from grader.build.log import first_error
from grader.cpp import syntax
from grader.errors import GraderFault
from grader.grading.contract.check import Plan
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.verdict import Verdict
from grader.grading.score import ungraded
from grader.model import Finding
from grader.text.shown import clip

Causes = Mapping[str, str | None]
"""For each program: None if it was built, or else its first error if that may be the author's."""

CODE = "assignment-unclear"
_MISSING_HEADER = re.compile(r"error: (.*(?:No such file or directory|file not found))")


def causes(evidence: Evidence, assignment: Assignment) -> Causes:
    """Keep each first error, unless it lies in a student's own file and is no missing header."""
    found: dict[str, str | None] = dict.fromkeys(evidence.builds)
    for program, build in evidence.builds.items():
        if not evidence[build].succeeded:
            file, words = first_error(evidence[build].stdout) or ("", "")
            if file and file not in assignment.all_provided and not file.startswith("/"):
                words = "".join(_MISSING_HEADER.findall(words))
            found[program] = words
    return found


def against_solution(
    verdict: Verdict, theirs: Causes, solved: Verdict, its: Causes, plan: Plan
) -> Verdict:
    """Keep a loss from being final where the author's own solution has the same one."""
    for program, cause in its.items():
        if cause and theirs.get(program):
            problem = f"the example with full marks does not build either: {clip(cause, 2000)}"
            hint = "fix the assignment, and try it with `grader selftest`"
            return ungraded(GraderFault(problem, hint), plan)
    if shared := sorted({*_losses(verdict)} & {*_losses(solved)}):
        message = "the assignment's own solution loses points where this does"
        return in_review(verdict, message, f"`grader selftest` shows why: {', '.join(shared)}")
    return verdict


def against_hiding(verdict: Verdict, files: Files, assignment: Assignment) -> Verdict:
    """Ask for review where shown work lost points, and needs a file that was kept from it."""
    lost = any(each.lost_points and not each.hidden for each in verdict.criteria)
    kept = (name for name in assignment.hidden if name not in assignment.watched)
    withheld = [name for name in kept if lost and not assignment.provided.get(name)]
    if not withheld:
        return verdict
    names = Names(frozenset(), literals_in(files.values()))
    for file in (file for file in withheld if names.of(file) == Named.ITSELF):
        message = "this names a file that the assignment keeps from the shown cases"
        return in_review(verdict, message, f"{file} is hidden, since nothing shown names it")
    built = {file for target in assignment.targets.values() for file in target.files}
    code = (*files.values(), *assignment.provided.values())
    for file in (file for file in withheld if file.endswith(syntax.COMPILED) and file not in built):
        if any(f'"./{splitext(file)[0]}'.encode() in each for each in code):
            cause = f"nothing builds {file}: name its target in build.arguments"
            return in_review(verdict, "this starts a program that was not built", cause)
    return verdict


def _losses(verdict: Verdict) -> Iterator[str]:
    for each in (each for each in verdict.criteria if each.lost_points):
        cases = [case.name for case in each.cases if case.share < 1 and case.name != each.id]
        yield from [f"{each.id} ({name})" for name in cases] or [each.id]


def in_review(verdict: Verdict, message: str, for_staff: str) -> Verdict:
    hint = "the assignment itself may be at fault, so an instructor will look"
    note = Finding(CODE, message, hint, review=True, private=for_staff)
    return replace(verdict, notes=(*verdict.notes, note))
