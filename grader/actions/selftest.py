"""Grade an assignment's examples, and compare the results with what its author declared."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from grader.assignment.definition import Assignment, Example
from grader.course.intake import gather
from grader.files.cache import Cache
from grader.grading.batch import grade_all
from grader.grading.contract.check import Plan
from grader.model import Result, Student, Submission
from grader.sandbox.base import Sandbox
from grader.text.numbers import points


def try_examples(plan: Plan, sandbox: Sandbox, cache: Cache) -> list[tuple[Result, list[str]]]:
    """Grade each example, and list the ways in which its result is not as declared."""
    assignment = plan.assignment
    submissions = [_submission(example, assignment) for example in assignment.examples]
    results, faults = grade_all(submissions, plan, sandbox, cache, has_examples=True)
    if faults:
        raise faults[0]
    by_id = {result.id: result for result in results}
    return [
        (by_id[submission.id], _mismatches(example, by_id[submission.id]))
        for example, submission in zip(assignment.examples, submissions, strict=True)
    ]


def _submission(example: Example, assignment: Assignment) -> Submission:
    intake = gather([example.path], assignment.wanted, layout="student")
    name = Path(os.path.relpath(example.path, assignment.folder)).as_posix()
    return replace(intake.submissions[0], student=Student(name))


def _mismatches(example: Example, result: Result) -> list[str]:
    mismatches = []
    score = points(result.score or 0)
    if is_stale := points(example.score) != score:
        mismatches.append(f"declared {points(example.score)} points, got {score}")
    if example.codes is not None and set(example.codes) != set(result.codes):
        declared = ", ".join(sorted(example.codes)) or "none"
        got = ", ".join(sorted(result.codes)) or "none"
        mismatches.append(f"declared the codes {declared}, got {got}")
    if example.review != (result.without_unmarked.status == "review"):
        mismatches.append("declared a review, got none" if example.review else "went to review")
    if is_stale and len(mismatches) == 1:
        advice = f"if {score} is right, set score = {score}; points marked by hand do not count"
        mismatches.append(f"hint: {advice}")
    return mismatches
