"""Write what a student reads: one result as text for 80 columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.model import CriterionResult, Diagram, Finding, Rerun, Result
from grader.reports.audience import HIDDEN, Audience, for_audience
from grader.reports.cases import case_groups, one_rerun_each, region_parts
from grader.reports.decisions import remarks_text, sum_lines
from grader.reports.layout import WIDTH, Paint, plain, wrap
from grader.text.numbers import points
from grader.text.shown import clip, visible

_SAID_ONCE = (HIDDEN, "requirement-unmet")
"""Many criteria may have findings with these codes, in the same words."""


def finding_lines(finding: Finding, paint: Paint = plain, style: str = "failed") -> list[str]:
    """Write a finding: what is wrong, where, an excerpt, and what to try."""
    head, *more = wrap(f"{finding.code}: {finding.message}", "", "  ")
    code, colon, message = head.partition(":")
    lines = [paint("review" if finding.review else style, code + colon) + message, *more]
    if place := ", ".join(filter(None, (_place(finding), finding.within))):
        lines += [paint("faint", line) for line in wrap(place, "  ")]
    if shown := finding.excerpt:
        lines.append(f"  | {visible(shown.text)}")
        lines.append(f"  | {' ' * shown.start}{paint(style, '^' * shown.width)}")
        if shown.expected is not None:
            lines += ["  should be", f"  | {visible(shown.expected)}"]
    if finding.diagram:
        lines += _diagram_lines(finding.diagram, paint)
    for line in finding.detail:
        lines += wrap(line, "  | ", "  |   ")
    for where, sides in region_parts(finding):
        lines.append(paint("faint", f"  {where}"))
        for label, side in sides:
            lines += [
                f"    {'' if n else label:<8} | {visible(line)}" for n, line in enumerate(side)
            ]
    lines += _hint_lines(finding.hint, paint)
    if finding.rerun:
        lines += _rerun_lines(finding.rerun, paint)
    return [line.rstrip() for line in lines]


def _hint_lines(hint: str, paint: Paint, label: str = "hint:") -> list[str]:
    if not hint:
        return []
    first, *more = wrap(hint, f"  {label} ", " " * 8)
    return [first.replace(label, paint("hint", label), 1), *more]


def _rerun_lines(rerun: Rerun, paint: Paint) -> list[str]:
    """Write how to repeat a case. The command and the input are not wrapped, so they copy well."""
    lines = _hint_lines(" ".join(rerun.hint.split()), paint, "hint for this case:")
    if rerun.command:
        lines += [paint("faint", "  to repeat it, run"), f"  $ {visible(rerun.command)}"]
    for words, shown in rerun.inputs:
        lines += [paint("faint", line) for line in wrap(words, "  ")]
        lines += [f"  | {visible(line)}" for line in shown]
    return lines


def _place(finding: Finding) -> str:
    parts = [f"case {finding.case}"] if finding.case else []
    if finding.line is not None:
        parts.append(f"{finding.file or finding.stream or 'output'} line {finding.line}")
        if finding.column is not None:
            parts.append(f"column {finding.column}")
    return ", ".join(parts)


def _diagram_lines(diagram: Diagram, paint: Paint) -> list[str]:
    lines = []
    for row in range(diagram.size):
        cells = []
        for column in range(diagram.size):
            symbol = visible(diagram.piece if (row, column) in diagram.pieces else diagram.empty)
            marked = (row, column) in diagram.marked
            cells.append(paint("failed", f"[{symbol}]") if marked else f" {symbol} ")
        lines.append(f"  {paint('faint', f'{row + 1:>2}')} {''.join(cells)}")
    return lines + (wrap(diagram.caption, "  ") if diagram.caption else [])


def findings_text(
    findings: Iterable[Finding],
    paint: Paint = plain,
    style: str = "failed",
    told: set[str | None] | None = None,
) -> str:
    """Write findings with empty lines between them, showing once what several cases repeat.

    The way to repeat a case is also shown once. `told` has, and gains, the cases for which that has
    been said.
    """
    told = set() if told is None else told
    repeats: dict[object, list[Finding]] = {}
    for at, finding in enumerate(findings):
        place = (finding.file, finding.line) if finding.file else finding.stream
        hints = (finding.hint, finding.rerun.hint if finding.rerun else "")
        repeats.setdefault((finding.code, hints, place) if finding.case else at, []).append(finding)
    firsts = one_rerun_each([first for first, *_ in repeats.values()], told)
    told.update(first.case for first in firsts if first.rerun)
    blocks = []
    for first, (_, *others) in zip(firsts, repeats.values(), strict=True):
        lines = finding_lines(first, paint, style)
        if same := [other.case or "" for other in others if other.message == first.message]:
            lines += wrap(f"likewise in case{'s' if same[1:] else ''} {', '.join(same)}", "  ")
        for other in others:
            if other.message != first.message:
                lines += wrap(f"{_place(other)}: {other.message}", "  also in ", "    ")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def notes_text(notes: Sequence[Finding], paint: Paint = plain) -> str:
    """Write a result's notes, setting apart those that ask for review from those that inform."""
    blocks = [findings_text((note for note in notes if note.review), paint)]
    if others := [note for note in notes if not note.review]:
        blocks.append(paint("strong", "Notes, which cost nothing"))
        blocks.append(findings_text(others, paint, "hint"))
    return "\n\n".join(filter(None, blocks))


def score_text(graded: Result | CriterionResult) -> str:
    """Format a score as "9.5/10", or as "-/10" when there is none."""
    waits = isinstance(graded, CriterionResult) and graded.is_unmarked
    score = "-" if graded.score is None or waits else points(graded.score)
    return f"{score}/{points(graded.max_score)}"


def result_text(result: Result, paint: Paint = plain, audience: Audience = "student") -> str:
    """Write the whole feedback. It ends with the score, where a terminal leaves the eye."""
    result = for_audience(result, audience)
    blocks = [_heading(result, paint)]
    if result.error is not None:
        apology = f"The grader failed, through no fault of this submission: {result.error}"
        blocks.append("\n".join(wrap(apology)))
    told: set[str | None] = set()
    for criterion in result.criteria:
        own = (_labelled(found) for found in criterion.findings if found.code not in _SAID_ONCE)
        blocks.append(findings_text(own, paint, told=told))
    blocks.append(findings_text(_said_once(result.criteria), paint))
    blocks.append(notes_text([_labelled(note) for note in result.notes], paint))
    blocks.append(remarks_text(result, paint))
    if result.error is None:
        blocks.append(_rubric(result.criteria, paint))
    blocks.append(verdict_text(result, paint))
    return "\n\n".join(filter(None, blocks)) + "\n"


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


def _rubric(criteria: tuple[CriterionResult, ...], paint: Paint) -> str:
    name_width = max(len(criterion.id) for criterion in criteria)
    score_width = max(len(score_text(criterion)) for criterion in criteria)
    lines = []
    for criterion in criteria:
        status = "to mark" if criterion.is_unmarked else criterion.status
        lead = (
            f"  {status:<7}  {visible(criterion.id):<{name_width}}"
            f"  {score_text(criterion):>{score_width}}  "
        )
        first, *more = wrap(_summary(criterion), lead)
        lines += [first.replace(status, paint(criterion.status, status), 1), *more]
        for _, label, names in case_groups(criterion):
            lines += wrap(f"{label} {', '.join(names)}", " " * 13, " " * 15)
    return "\n".join(line.rstrip() for line in lines)


def _summary(criterion: CriterionResult) -> str:
    if criterion.doubt:
        return criterion.doubt
    if criterion.is_unmarked or criterion.automatic:
        return "marked by staff"
    return criterion.summary or ", ".join(dict.fromkeys(each.code for each in criterion.findings))


def verdict_text(result: Result, paint: Paint = plain) -> str:
    lines = sum_lines(result)
    if override := result.override:
        by = f" by {override.author}" if override.author else ""
        when = f" on {override.time[:10]}" if override.time else ""
        lines += wrap(f"Score set{by}{when}: {override.reason}")
        if result.override_is_stale:
            lines.append("The source or the total has changed since that decision.")
    if result.status == "ungraded":
        verdict = "Not graded. This is not a zero."
    elif result.status == "review" and result.without_unmarked.status != "review":
        left = result.max_score - result.without_unmarked.max_score
        more = "1 more point is" if left == 1 else f"{points(left)} more points are"
        verdict = f"Score: {score_text(result)} so far; {more} marked by staff"
    elif result.status == "review":
        verdict = f"Score: {score_text(result)}, provisional until an instructor has looked"
    else:
        verdict = f"Score: {score_text(result)}"
    return "\n".join([*lines, paint(result.status, verdict)])
