"""Make the data for the report's script. All text is printable and all points are formatted.

Whatever a decision can change is in that one student's entry. The page adds up the class.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache

from grader.model import ClassResults, CriterionResult, Diagram, FileFate, Finding, Result
from grader.reports.cases import case_groups, more_places, one_rerun_each, region_part
from grader.reports.decisions import slip_days_text
from grader.reports.html.decisions import about_criterion, about_student
from grader.reports.html.documents import StoredDocument, documents_data
from grader.reports.html.faults import common_faults
from grader.reports.html.listing import LINE_WIDTH, budget, listings
from grader.reports.html.plots import growth_plots
from grader.reports.html.splits import splitting_inputs
from grader.reports.html.values import MOST_DETAIL_LINES, Json, block, present, prose
from grader.text.numbers import points
from grader.text.shell import shell_word
from grader.text.shown import clip, visible

MOST_ENTRIES = 10_000
_MOST_SQUARES = 1_024


def class_data(
    results: ClassResults,
    sources: Callable[[str], Mapping[str, str]],
    documents: Callable[[Result], Iterable[StoredDocument]] = lambda result: (),
) -> Json:
    """Make the data for a class. Its students are made one at a time, as they are read."""
    students = results.submissions
    maximum = max((result.max_score for result in students), default=Fraction())
    unused = [entry for entry in results.entries if entry.fate != "graded"]
    unused.sort(key=lambda entry: entry.fate != "superseded")
    return {
        "title": prose(results.title or results.assignment),
        "sandbox": prose(results.sandbox),
        "compiler": prose(results.compiler),
        "max": points(maximum),
        "bands": [points(band) for band in _bands(maximum)],
        "faults": common_faults(students),
        "splits": splitting_inputs(students),
        "plots": growth_plots(students),
        "students": (
            student_data(each, sources(each.id), maximum, len(students), documents(each))
            for each in students
        ),
        "entries": [_entry(entry) for entry in unused[:MOST_ENTRIES]],
        "absent": [prose(str(student)) for student in results.absent],
        "entryCount": len(unused),
    }


def student_data(
    result: Result,
    files: Mapping[str, str],
    maximum: Fraction,
    count: int,
    documents: Iterable[StoredDocument] = (),
) -> Json:
    """Make the data for one student in a class of `count`, which is all that a decision changes."""
    score, override = result.score, result.override
    commented = [(each.file, each.line) for each in result.decisions if result.is_about(each)]
    places = [(each.file, each.line) for each in (*result.findings, *result.notes)]
    shown = listings(files, [*commented, *places], budget(count))
    questions = result.open_questions
    return present(
        key=link_key(result.id),
        id=prose(result.id),
        argument=shell_word(result.id),
        name=prose(result.student.name),
        aliases=[prose(alias) for alias in result.student.aliases],
        section=prose(result.student.section),
        unmatched=result.enrolment and prose(result.enrolment.problem),
        slipDays=slip_days_text(result),
        status=result.status,
        late=result.is_late,
        **_score(score, result.max_score),
        band=None if score is None else sum(start <= score for start in _bands(maximum)[1:]),
        error=None if result.error is None else block(result.error.split("\n")),
        origin=prose(result.attempt.origin),
        attempt=prose(result.attempt.date),
        criteria=[_criterion(each) | about_criterion(each, result) for each in result.criteria],
        notes=[_finding(note, note.code in questions) for note in result.notes],
        **about_student(result),
        override=override
        and present(
            reason=block(override.reason.split("\n"), prose),
            author=prose(override.author),
            time=prose(override.time),
            stale=result.override_is_stale,
            rubric=None if result.rubric_score is None else points(result.rubric_score),
        ),
        files=shown,
        filesLeftOut=len(files) - len(shown),
        documents=documents_data(result, documents, budget(count) // 2),
    )


@cache
def _bands(maximum: Fraction) -> tuple[Fraction, ...]:
    """List where each bar of the distribution starts. Full marks have a bar of their own."""
    step = Fraction(1) if 4 <= maximum <= 15 else maximum / 10
    return *(step * at for at in range(math.ceil(maximum / (step or 1)))), maximum


def _criterion(criterion: CriterionResult) -> Json:
    is_open = criterion.status == "review"
    return present(
        id=prose(criterion.id),
        status=criterion.status,
        **_score(criterion.score, criterion.max_score),
        summary=prose(criterion.summary),
        hidden=criterion.hidden,
        extra=criterion.extra_credit,
        cases=[
            {"status": status, "label": prose(label), "names": [prose(name) for name in names]}
            for status, label, names in case_groups(criterion)
        ],
        findings=[_finding(finding, is_open) for finding in one_rerun_each(criterion.findings)],
    )


def _score(score: Fraction | None, maximum: Fraction) -> Json:
    """Format a score. Its `order` is for sorting and averaging only."""
    if score is None:
        return {"max": points(maximum)}
    return {"score": points(score), "order": float(score), "max": points(maximum)}


def _finding(finding: Finding, is_open: bool) -> Json:
    shown = present(
        code=prose(finding.code),
        message=prose(finding.message),
        hint=prose(finding.hint),
        file=finding.file and clip(finding.file, LINE_WIDTH),
        line=finding.line,
        column=finding.column,
        within=prose(finding.within),
        case=prose(finding.case),
        stream=prose(finding.stream),
        review=finding.review and is_open,
        hidden=finding.hidden,
        regions=[
            [where, [(label, block(lines)) for label, lines in sides]]
            for where, sides in (
                *map(region_part, finding.regions),
                *more_places(finding.more_regions),
            )
        ],
        private=prose(finding.private),
        detail=block(finding.detail),
        diagram=finding.diagram and _diagram(finding.diagram),
        context=[(at, clip(line, LINE_WIDTH)) for at, line in finding.context[:MOST_DETAIL_LINES]],
    )
    if rerun := finding.rerun:
        inputs = [(prose(words), block(lines, prose)) for words, lines in rerun.inputs]
        shown |= present(
            command=prose(rerun.command),
            inputs=inputs,
            caseHint=prose(" ".join(rerun.hint.split())),
        )
    if excerpt := finding.excerpt:
        # Cut here, because JavaScript counts characters differently.
        text, start, stop = excerpt.text, excerpt.start, excerpt.start + excerpt.width
        shown["excerpt"] = [prose(part) for part in (text[:start], text[start:stop], text[stop:])]
        if excerpt.expected is not None:
            shown["expected"] = prose(excerpt.expected)
    return shown


def _diagram(diagram: Diagram) -> Json:
    return {
        "size": diagram.size,
        "pieces": diagram.pieces[:_MOST_SQUARES],
        "marked": diagram.marked[:_MOST_SQUARES],
        "caption": prose(diagram.caption),
        "piece": clip(diagram.piece, 4),
    }


def _entry(entry: FileFate) -> Json:
    return present(
        path=clip(entry.path, LINE_WIDTH),
        fate=entry.fate,
        reason=prose(entry.reason),
        student=entry.submission and link_key(entry.submission),
    )


def link_key(student: str) -> str:
    """Name a student in a link. Ids that would look the same still get different keys."""
    return visible(student.replace("\\", "\\\\"))
