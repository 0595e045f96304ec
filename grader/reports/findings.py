"""Write findings as text for 80 columns: what is wrong, where, and what to try."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.model import Diagram, Excerpt, Finding, Rerun
from grader.reports.cases import MOST_LISTED, MOST_NAMED, more_places, region_part
from grader.reports.layout import Paint, plain, wrap
from grader.reports.slips import UNCHECKED, Slip, is_wrong_answer, slips
from grader.text.shown import plural, some, visible

_REGION_LINES = 6
"""No further region is shown once this many lines of them have been."""
_MOST_WORDINGS = 3


def findings_text(findings: Iterable[Finding], paint: Paint = plain, style: str = "failed") -> str:
    """Write findings with empty lines between them, showing once what several cases repeat."""
    return slips_text(slips(findings), paint, style)


def slips_text(told: Sequence[Slip], paint: Paint = plain, style: str = "failed") -> str:
    """Write slips with empty lines between them, and the way to repeat a case only once."""
    blocks, repeated = [], set()
    for slip in (each for whole in told for each in _counted(whole)):
        shown, lead = slip.shown, []
        if slip.cause:
            lead = _head_lines(shown, paint, style)
            shown = replace(slip.cause, rerun=shown.rerun)
        what = shown.case or shown.rerun
        if what in repeated:
            shown = replace(shown, rerun=None)
        if shown.rerun:
            repeated.add(what)
        blocks.append(
            "\n".join((*lead, *finding_lines(shown, paint, style), *_other_cases(slip, paint)))
        )
    return "\n\n".join(blocks)


def _counted(slip: Slip) -> Iterator[Slip]:
    """Count many cases that could not be checked, for each reason: none of them is at fault."""
    if slip.shown.code != UNCHECKED or len(slip.cases) <= MOST_LISTED:
        yield slip
        return
    by_message: dict[str, list[Finding]] = {}
    for each in (slip.shown, *slip.others):
        by_message.setdefault(each.message, []).append(each)
    for alike in by_message.values():
        within = filter(None, (f"in {plural(len(alike), 'case')}", alike[0].within))
        yield Slip(replace(alike[0], case=None, within=", ".join(within)))


def finding_lines(finding: Finding, paint: Paint = plain, style: str = "failed") -> list[str]:
    """Write a finding: what is wrong, where, an excerpt, and what to try."""
    lines = _head_lines(finding, paint, style)
    if place := ", ".join(filter(None, (_place(finding), finding.within))):
        lines += [paint("faint", line) for line in wrap(place, "  ")]
    if finding.excerpt:
        lines += _excerpt_lines(finding.excerpt, paint, style)
    if finding.diagram:
        lines += _diagram_lines(finding.diagram, paint)
    for line in finding.detail:
        lines += wrap(line, "  | ", "  |   ")
    lines += _region_lines(finding, paint)
    lines += _hint_lines(finding.hint, paint)
    if finding.rerun:
        lines += _rerun_lines(finding.rerun, paint)
    return [line.rstrip() for line in lines]


def _head_lines(finding: Finding, paint: Paint, style: str) -> list[str]:
    head, *more = wrap(f"{finding.code}: {finding.message}", "", "  ")
    code, colon, message = head.partition(":")
    return [paint("review" if finding.review else style, code + colon) + message, *more]


def _other_cases(slip: Slip, paint: Paint) -> list[str]:
    """Name the other cases that a slip cost, with their words only if those are all they have."""
    shown, lines = slip.shown, []
    also = "also wrong" if is_wrong_answer(shown) else "also"  # though perhaps in another way
    by_message: dict[str, list[str]] = {"": []}
    for other in slip.others:
        is_apart = other.line is None and other.message != shown.message
        words = f": {other.message}" if is_apart else ""
        has_room = words in by_message or len(by_message) <= _MOST_WORDINGS
        by_message.setdefault(words if has_room else "", []).append(other.case or "")
    for message, cases in by_message.items():
        if names := [*dict.fromkeys(cases)]:
            lines += wrap(
                f"{also} in case{'s' if names[1:] else ''} {some(names, MOST_NAMED)}{message}",
                "  ",
                "    ",
            )
    hints = {f.rerun.hint: f.case for f in reversed(slip.others) if f.rerun and f.rerun.hint}
    for hint, case in reversed(hints.items()):
        if not (shown.rerun and shown.rerun.hint == hint):
            lines += _hint_lines(hint, paint, f"hint for case {visible(case or '')}:")
    return lines


def _excerpt_lines(shown: Excerpt, paint: Paint, style: str) -> list[str]:
    caret = " " * shown.start + paint(style, "^" * shown.width)
    if shown.expected is None:
        return [f"  | {visible(shown.text)}", f"  | {caret}"]
    sides = (("yours", visible(shown.text)), ("", caret), ("expected", visible(shown.expected)))
    return [_side_line(label, text) for label, text in sides]


def _region_lines(finding: Finding, paint: Paint) -> list[str]:
    """Write the first few regions. An excerpt has shown how the first one starts."""
    lines: list[str] = []
    left = list(finding.regions[bool(finding.excerpt) :])
    while left and len(lines) < _REGION_LINES:
        where, sides = region_part(left.pop(0))
        if lines or finding.excerpt:
            lines.append(paint("faint", f"  {where}"))
        for label, side in sides:
            lines += [_side_line("" if n else label, visible(line)) for n, line in enumerate(side)]
    more = more_places(len(left) + finding.more_regions)
    return lines + [paint("faint", f"  {words}") for words, _ in more]


def _side_line(label: str, text: str) -> str:
    return f"  {label:<8} | {text}"


def _hint_lines(hint: str, paint: Paint, label: str = "hint:") -> list[str]:
    if not hint:
        return []
    first, *more = wrap(" ".join(hint.split()), f"  {label} ", " " * 8)
    return [first.replace(label, paint("hint", label), 1), *more]


def _rerun_lines(rerun: Rerun, paint: Paint) -> list[str]:
    """Write how to repeat a case. The command and the input are not wrapped, so they copy well."""
    lines = _hint_lines(rerun.hint, paint, "hint for this case:")
    inputs, command = list(rerun.inputs), visible(rerun.command)
    if inputs and " " not in command:
        inputs[0] = (f"to repeat it, run {command} {inputs[0][0]}", inputs[0][1])
    elif command:
        lines += [paint("faint", "  to repeat it, run"), f"  $ {command}"]
    for words, shown in inputs:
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
