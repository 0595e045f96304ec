"""Make the data for the marking page: the report's view of each student, and what to mark."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.model import ClassResults, CriterionResult, Decision, Result
from grader.reports.decisions import quote_of, what
from grader.reports.html.data import student_data
from grader.reports.html.documents import StoredDocument, documents_data
from grader.reports.html.extracting import document_text
from grader.reports.html.listing import LINE_WIDTH
from grader.reports.html.values import Json, prose
from grader.reports.marking import saved
from grader.reports.marking.groups import groups_of
from grader.text.shown import clip, plural, visible

_DOCUMENT_CHARACTERS = 200_000
"""The page shows about this much of each student's written answers."""


@dataclass(frozen=True)
class Paper:
    result: Result
    automatic: Result
    """This is the student's result before any mark."""
    log: Sequence[Decision]
    files: Mapping[str, str]
    documents: Sequence[StoredDocument]
    most_penalty: Fraction

    def text_of(self, name: str) -> str:
        """Return the text of the source or the document that a comment names."""
        texts = (
            document_text(each.document.kind, each.read)
            for each in self.documents
            if each.document.name == name
        )
        return self.files.get(name) or next(texts, None) or ""


def page_data(results: ClassResults, marker: str, cohort: str, papers: Sequence[Paper]) -> Json:
    return {
        "format": saved.FORMAT,
        "format_version": saved.FORMAT_VERSION,
        "title": prose(results.title or results.assignment),
        "assignment": results.assignment,
        "marker": marker,
        "cohort": cohort,
        "groups": [[one.id for one in group] for group in groups_of(p.result for p in papers)],
        "students": [_student(paper, saved.page_thread(marker), len(papers)) for paper in papers],
    }


def _alone(result: Result) -> Result:
    """Remove the places where a result names classmates: a team's upload, and staff notes."""
    notes = tuple(replace(note, private="") for note in result.notes)
    student, attempt = replace(result.student, aliases=()), replace(result.attempt, origin="")
    return replace(result, notes=notes, student=student, attempt=attempt)


def _student(paper: Paper, mine: str, count: int) -> Json:
    """Describe one of a marker's `count` students. The marker's own keys begin with `mine`."""
    result = paper.result
    unmarked = replace(paper.automatic, notes=result.notes)
    shown = student_data(_alone(unmarked), paper.files, result.max_score, count)
    paths = {clip(name, LINE_WIDTH): name for name in paper.files}
    for file in shown.get("files", ()):
        file["path"] = paths[file["name"]]
    rubric = zip(shown["criteria"], result.criteria, paper.automatic.criteria, strict=True)
    for row, now, automatic in rubric:
        row |= _criterion(now, automatic, paper, mine)
    taken: dict[str, int] = {}
    for each in paper.log:
        if slot := _slot(each, mine):
            taken[slot] = max(taken.get(slot, 0), int(saved.version_of(each)))
    others = [each for each in result.decisions if not _slot(each, mine)]
    return shown | {
        "student": result.id,
        "digest": result.source_digest,
        "documents": documents_data(result, paper.documents, _DOCUMENT_CHARACTERS, out="../"),
        "taken": taken,
        "own": {slot: _own(d, paper) for d in result.decisions if (slot := _slot(d, mine))},
        "comments": [_edit(each, result) for each in others if each.kind == "comment"],
        "accepted": [
            _edit(each, result) for each in others if each.kind == "accept" and not each.settles
        ],
        "facts": list(_facts(result)),
        "beyond": float(result.sum_of("adjust") - paper.most_penalty),
    }


def _criterion(now: CriterionResult, automatic: CriterionResult, paper: Paper, mine: str) -> Json:
    marks = [d for d in paper.log if (d.kind, d.criterion, d.withdrawn) == ("mark", now.id, None)]
    theirs = [mark for mark in marks if not _slot(mark, mine)]
    return {
        "name": now.id,
        "most": float(now.max_score),
        "out_of": str(now.max_score),
        "automatic": float(automatic.score or 0),
        "corrects": None if now.manual else _exact(automatic.score),
        "manual": now.manual,
        "has_wrong_output": bool(now.wrong_output),
        "items": [
            (name, float(value), visible(now.said_of(name))) for name, value in now.items.items()
        ],
        "review": automatic.status == "review" or (now.status == "review" and not marks),
        "doubt": "" if marks else visible(now.doubt),
        "theirs": _edit(theirs[-1], paper.result) if theirs else None,
        "seen": saved.fingerprint(theirs[-1]) if theirs else "",
    }


def _slot(decision: Decision, mine: str) -> str:
    """Return the slot of a decision that came from this marker's page, or else an empty string."""
    return saved.thread_of(decision).removeprefix(mine) if decision.key.startswith(mine) else ""


def _edit(decision: Decision, result: Result) -> Json:
    """Describe a decision in the shape of `saved.Edit`, with its author and the line as it was."""
    return {
        "author": decision.by.author,
        "about": decision.criterion,
        "digest": result.source_digest if result.is_about(decision) else decision.source_digest,
        "score": None if decision.points is None else float(decision.points),
        "out_of": _exact(decision.out_of),
        "corrects": _exact(decision.corrects),
        "hidden": bool(decision.hidden),
        "items": decision.items,
        "comment": decision.reason,
        "file": decision.file,
        "line": decision.line,
        "quote": visible(decision.quote),
        "accept": decision.kind == "accept",
    }


def _exact(points: Fraction | None) -> str | None:
    return None if points is None else str(points)


def _own(decision: Decision, paper: Paper) -> Json:
    """Describe a marker's own decision, with `now_at` for where its quoted line is now, if sure."""
    edit = _edit(decision, paper.result)
    if paper.result.is_about(decision) or not decision.quote:
        return edit
    lines = enumerate(paper.text_of(decision.file).split("\n"), 1)
    same = [number for number, line in lines if quote_of(line) == decision.quote]
    return edit | {"now_at": same[0] if len(same) == 1 else None}


def _facts(result: Result) -> Iterator[str]:
    """Describe what goes into the total besides the rubric, and the marks that no longer do."""
    present = {criterion.id for criterion in result.criteria}
    for each in result.decisions:
        if each.kind == "mark" and each.criterion not in present:
            yield f"{what(each)} ({each.by.author}) does not count, as it has left the rubric"
        if each.kind in ("adjust", "extend"):
            yield f"{what(each)}: {each.reason} ({each.by.author})"
    if (late := result.lateness) and not late.is_excused:
        yield late.doubt or f"{plural(late.days, 'day')} late; the total includes any late penalty"
