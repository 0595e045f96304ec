"""Show a class at a glance in the terminal."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from grader.model import Result, Student
from grader.reports.audience import for_audience
from grader.reports.layout import WIDTH, Paint, wrap
from grader.reports.rubric import score_text
from grader.reports.waiting import to_mark, to_review
from grader.text.numbers import points, signed_points
from grader.text.shown import clip, plural

_STUDENT_WIDTH = 28
_LABELS = ("passed", "lost points", "to review", "to mark", "to review and mark", "ungraded")


def class_table(results: Sequence[Result], paint: Paint) -> str:
    """Write the class's table. It reaches pipelines' logs, so it has only what students see."""
    results = [for_audience(result, "student") for result in results]
    students = [student_label(result.student) for result in results]
    student_width = max(map(text_width, ["student", *students]))
    score_width = max(len("score"), *(len(score_text(result)) for result in results))
    header = f"{'student':<{student_width}}  {'score':>{score_width}}  status    findings"
    lines = [paint("strong", header)]
    indent = " " * (student_width + score_width + 14)
    for student, result in zip(students, results, strict=True):
        first, *more = wrap(" ".join((*result.codes, *_remarks(result))), indent)
        status = paint(result.status, result.status) + " " * (10 - len(result.status))
        lead = f"{padded(student, student_width)}  {score_text(result):>{score_width}}  {status}"
        lines += [(lead + first[len(indent) :]).rstrip(), *more]
    return "\n".join(lines)


def _remarks(result: Result) -> list[str]:
    """List what a score holds, or lacks, beyond the findings."""
    if result.override:
        return ["(late)", "(override)"] if result.is_late else ["(override)"]
    remarks = ["late-unclear"] if "late-unclear" in to_review(result) else []
    if result.late_penalty:
        remarks.append(f"(late -{points(result.late_penalty)})")
    elif result.lateness and result.lateness.slip_days:
        remarks.append(f"({plural(result.lateness.slip_days, 'slip day')})")
    elif result.is_late:
        remarks.append("(late)")
    if adjusted := result.sum_of("adjust"):
        remarks.append(f"(adjusted {signed_points(adjusted)})")
    return [*remarks, "(unmarked)"] if to_mark(result) else remarks


def class_summary(results: Sequence[Result]) -> str:
    counts = Counter(map(_label, results))
    parts = [f"{counts[label]} {label}" for label in _LABELS if counts[label]]
    return f"{plural(len(results), 'submission')}: {', '.join(parts)}{_mean(results)}"


def _label(result: Result) -> str:
    if to_mark(result):
        return "to review and mark" if to_review(result) else "to mark"
    return {"failed": "lost points", "review": "to review"}.get(result.status, result.status)


def _mean(results: Sequence[Result]) -> str:
    """Give the mean score, of only the automatic criteria while unmarked ones would count as 0."""
    if not any(map(to_mark, results)):
        scores = [result.score for result in results if result.score is not None]
        return f"; mean {points(sum(scores, Fraction()) / len(scores))}" if scores else ""
    rubrics = [[c for c in each.criteria if not c.manual] for each in results if each.error is None]
    earned = sum((c.score or Fraction() for rubric in rubrics for c in rubric), Fraction())
    most = max(sum(c.max_score for c in rubric if not c.extra_credit) for rubric in rubrics)
    return f"; automatic mean {points(earned / len(rubrics))}/{points(most)}" if most else ""


def student_label(student: Student) -> str:
    """Label a student by id and name. Only the name is cut, as `grader show` needs the id."""
    label = clip(student.id, WIDTH // 2)
    room = _STUDENT_WIDTH - len(label) - 1
    if student.name and student.name not in student.id and room >= 8:
        return f"{label} {clip(student.name, room)}"
    return label


def padded(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))


def text_width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return len(text) + wide - sum(unicodedata.combining(char) > 0 for char in text)
