"""Write course.html, one offline file whose grades link to each assignment's report."""

from __future__ import annotations

from urllib.parse import quote

from grader.reports.course.rows import Grade, Row, Term, slip_days_text, state_of
from grader.reports.course.table import counts
from grader.reports.html import asset, one_file
from grader.reports.html.data import link_key
from grader.reports.html.values import Json, present, prose

_PACKAGE = "grader.reports.course"


def render(term: Term) -> bytes:
    data = {
        "title": prose(term.title),
        "assignments": [
            {
                "name": prose(heading.name),
                "title": prose(heading.title),
                "max": heading.out_of,
                "counts": counts(term, at),
                "report": _report(heading.folder),
            }
            for at, heading in enumerate(term.headings)
        ],
        "strays": [
            {
                "assignment": prose(stray.assignment.name),
                "report": _report(stray.assignment.folder),
                "key": link_key(stray.id),
                "id": prose(stray.id),
                "problem": prose(stray.problem),
            }
            for stray in term.strays
        ],
        "notGraded": [prose(entry) for entry in term.not_graded],
        "students": map(_student, term.rows),
    }
    style = asset("report.css") + asset("course.css", _PACKAGE)
    scripts = [asset("dom.js"), asset("course.js", _PACKAGE)]
    return one_file(asset("page.html", _PACKAGE), style, scripts, data)


def _report(folder: str) -> str:
    return quote(f"./{folder}/report.html", errors="surrogateescape")


def _student(row: Row) -> Json:
    student = row.student
    return present(
        id=prose(student.id),
        name=prose(student.name),
        section=prose(student.section),
        aliases=[prose(alias) for alias in student.aliases],
        left=row.slip_days and slip_days_text(row.slip_days),
    ) | {"grades": [_grade(grade) for grade in row.grades]}


def _grade(grade: Grade | None) -> Json:
    if grade is None:
        return {"state": state_of(grade)}
    costs = (
        f"{grade.slip_days} slip" if grade.slip_days else "",
        f"late −{grade.penalty}" if grade.penalty else "",
    )
    return present(
        key=link_key(grade.id),
        score=grade.score,
        max=grade.out_of,
        state=state_of(grade),
        waits=grade.waits,
        late=grade.is_late and ([*filter(None, costs)] or ["late"]),
    )
