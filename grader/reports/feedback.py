"""Write what a student reads: one result as text for 80 columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.model import CriterionResult, Finding, Result
from grader.reports.audience import HIDDEN, Audience, for_audience
from grader.reports.decisions import remarks_text, slip_days_text, sum_lines
from grader.reports.findings import findings_text, slips_text
from grader.reports.layout import WIDTH, Paint, plain, wrap
from grader.reports.order import in_order
from grader.reports.rubric import rubric_text, score_text
from grader.text.numbers import points
from grader.text.shown import clip

_SAID_ONCE = (HIDDEN, "requirement-unmet")
"""Many criteria may have findings with these codes, in the same words."""


def notes_text(notes: Sequence[Finding], paint: Paint = plain) -> str:
    """Write a result's notes, setting apart those that ask for review from those that inform."""
    blocks = [findings_text((note for note in notes if note.review), paint)]
    if others := [note for note in notes if not note.review]:
        blocks.append(paint("strong", "Notes, which cost nothing"))
        blocks.append(findings_text(others, paint, "hint"))
    return "\n\n".join(filter(None, blocks))


def result_text(result: Result, paint: Paint = plain, audience: Audience = "student") -> str:
    """Write the whole feedback. It ends with the score, where a terminal leaves the eye."""
    result = for_audience(result, audience)
    blocks = [_heading(result, paint)]
    if result.error is not None:
        apology = f"The grader failed, through no fault of this submission: {result.error}"
        blocks.append("\n".join(wrap(apology)))
    blocks += _findings(result, False, paint, audience)
    if extra := [*filter(None, _findings(result, True, paint, audience))]:
        blocks += (paint("strong", "Extra credit, which costs nothing to miss"), *extra)
    blocks.append(notes_text([_labelled(note) for note in result.notes], paint))
    blocks.append(remarks_text(result, paint))
    if result.error is None:
        blocks.append(rubric_text(result.criteria, paint))
    blocks.append(verdict_text(result, paint))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _findings(
    result: Result, extra_credit: bool, paint: Paint, audience: Audience
) -> Iterator[str]:
    """Write the findings about the extra credit, or all the others."""
    criteria = [
        replace(each, findings=tuple(f for f in each.findings if f.extra_credit == extra_credit))
        for each in result.criteria
    ]
    own = [*map(_with_own_findings, criteria)]
    if audience == "staff":  # who may be asking about any one criterion
        yield from (findings_text(criterion.findings, paint) for criterion in own)
    else:
        yield slips_text(in_order(own), paint)
    yield findings_text(_said_once(criteria), paint)


def _with_own_findings(criterion: CriterionResult) -> CriterionResult:
    own = (_labelled(found) for found in criterion.findings if found.code not in _SAID_ONCE)
    return replace(criterion, findings=tuple(own))


def _labelled(finding: Finding) -> Finding:
    """Label a finding with what only the staff's copy has: private text, and being hidden."""
    hidden = "hidden from the student" if finding.hidden else ""
    within = ", ".join(filter(None, (finding.within, hidden)))
    private = (f"for instructors only: {finding.private}",) if finding.private else ()
    return replace(finding, within=within, detail=(*finding.detail, *private))


def _said_once(criteria: Sequence[CriterionResult]) -> Iterator[Finding]:
    """Yield each repeated finding once, with the names of the cases or criteria that have it."""
    alike: dict[tuple[str, object], dict[str, Finding]] = {}
    met = {criterion.id for criterion in criteria if criterion.is_met}
    for criterion in criteria:
        for found in (found for found in criterion.findings if found.code in _SAID_ONCE):
            cause = found.message if found.code == HIDDEN else frozenset(criterion.requires) - met
            alike.setdefault((found.code, cause), {})[found.case or criterion.id] = found
    for (code, _), named in alike.items():
        first, *others = named
        within = f"likewise {', '.join(others)}" if others else ""
        yield replace(
            named[first], case=None, within=f"in {', '.join(named)}" if code == HIDDEN else within
        )


def _heading(result: Result, paint: Paint) -> str:
    name, attempt = result.student.name, result.attempt
    named = name and name != result.id
    lines = [paint("strong", clip(f"{name} ({result.id})" if named else result.id, WIDTH))]
    if attempt.date and not (result.lateness and result.lateness.handed_in):
        lines += wrap(f"attempt graded: {attempt.date}")
    if attempt.is_marked_late and result.is_late and not result.sum_of("extend"):
        lines.append("handed in late")
    return "\n".join(lines)


def verdict_text(result: Result, paint: Paint = plain) -> str:
    lines = sum_lines(result)
    if slip_days := slip_days_text(result):
        lines += wrap(f"Slip days: {slip_days}.")
    if override := result.override:
        by = f" by {override.author}" if override.author else ""
        when = f" on {override.time[:10]}" if override.time else ""
        lines += wrap(f"Score set{by}{when}: {override.reason}")
        if result.override_is_stale:
            lines.append("The source or the total has changed since that decision.")
    if result.status == "ungraded":
        verdict = "Not graded. This is not a zero."
    elif result.criteria and not result.attainable:
        verdict = "No score: nothing that earns points can be checked here."
    elif result.status == "review" and result.without_unmarked.status != "review":
        left = result.attainable - result.without_unmarked.attainable
        more = "1 more point is" if left == 1 else f"{points(left)} more points are"
        verdict = f"Score: {score_text(result)} so far; {more} marked by staff"
    elif result.status == "review":
        verdict = f"Score: {score_text(result)}, provisional until an instructor has looked"
    else:
        verdict = f"Score: {score_text(result)}"
    return "\n".join([*lines, paint(result.status, verdict)])
