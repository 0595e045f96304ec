"""Put people's decisions into words."""

from __future__ import annotations

from collections.abc import Sequence

from grader.model import CriterionResult, Decision, Lateness, Result
from grader.reports.layout import Paint, wrap
from grader.text.numbers import points, signed_points
from grader.text.shown import clip, plural


def what(decision: Decision) -> str:
    amount = decision.points or 0
    if decision.kind == "mark":
        score = [] if decision.points is None else [points(amount)]
        return f"{decision.criterion}: {', '.join([*score, *decision.items])}"
    return {
        "comment": f"comment at {decision.file}:{decision.line}" if decision.file else "comment",
        "adjust": f"adjusted by {signed_points(amount)}",
        "extend": f"extended by {_days(decision)}",
        "accept": f"accepted despite {decision.criterion}",
    }[decision.kind]


def quote_of(line: str) -> str:
    return clip(line.expandtabs(4).strip())


def log_lines(log: Sequence[Decision]) -> list[str]:
    """List all of one student's decisions, numbered as `grader withdraw` takes them."""
    numbered = list(enumerate(log, 1))
    counting = {d.criterion: n for n, d in numbered if d.kind == "mark" and not d.withdrawn}
    lines = []
    for number, decision in numbered:
        said = f"{what(decision)}, by {decision.by.author} on {decision.by.time[:10]}"
        if taken := decision.withdrawn:
            how = "replaced" if decision.replaced else "withdrawn"
            said += f"; {how} by {taken.author} on {taken.time[:10]}"
        elif decision.kind == "mark" and counting[decision.criterion] != number:
            said += f"; replaced by entry {counting[decision.criterion]}"
        lines += wrap(said, f"{number:>3}  ")
        lines += _words(decision.reason, "     | ")
    return lines


def remarks_text(result: Result, paint: Paint) -> str:
    """Write the staff's marks, and then their comments in the order of the source."""
    criteria = {criterion.id: criterion for criterion in result.criteria}
    said = [each for each in result.decisions if each.kind in ("mark", "comment", "accept")]
    blocks = []
    for decision in sorted(said, key=lambda each: (each.kind != "mark", each.file, each.line or 0)):
        if decision.kind != "mark":
            head, details = _subject(decision), []
        elif criterion := criteria.get(decision.criterion):
            head, details = f"{criterion.id}, marked", _items(decision, criterion)
        else:
            continue  # the rubric no longer has it
        if decision.kind == "mark" and not (details or decision.reason.strip()):
            continue  # the rubric shows its score, and there is nothing more to read
        earlier = "" if result.is_about(decision) else ", on an earlier version"
        hidden = ", hidden from the student" if decision.hidden else ""
        head += f" by {decision.by.author}{earlier}{hidden}"
        lines = [paint("hint", line) for line in wrap(head)]
        lines += [f"  | {clip(decision.quote)}"] if decision.quote else []
        blocks.append("\n".join([*lines, *details, *_words(decision.reason, "  ")]))
    return "\n\n".join([paint("strong", "From the staff"), *blocks]) if blocks else ""


def _subject(decision: Decision) -> str:
    if decision.kind == "accept":
        return f"{decision.criterion}, settled"
    place = f"{decision.file} line {decision.line}" if decision.file else ""
    return ", ".join(filter(None, (place, decision.criterion, "comment")))


def _items(mark: Decision, criterion: CriterionResult) -> list[str]:
    values = {i: signed_points(criterion.items[i]) for i in mark.items if i in criterion.items}
    width = max(map(len, values.values()), default=0)
    rows = (
        wrap(criterion.said_of(item), f"  {value:>{width}}  ") for item, value in values.items()
    )
    return [line for row in rows for line in row]


def sum_lines(result: Result) -> list[str]:
    """Show how the rubric's score became the total, if anything was added or taken off."""
    rows = []
    for decision in result.decisions:
        why = f"{' '.join(decision.reason.split())} ({decision.by.author})"
        if decision.kind == "adjust":
            rows.append(("adjustment", signed_points(decision.points or 0), why))
        elif decision.kind == "extend":
            rows.append(("extension", "", f"{_days(decision)}: {why}"))
    if (late := result.lateness) and not late.is_excused:
        rows.append(("late penalty", *late_row(late, result)))
    if not rows or result.override or result.rubric_score is None or result.score is None:
        return []
    rows = [("rubric", points(result.rubric_score), ""), *rows]
    floored = (result.before_penalty or 0) < 0
    rows.append(("total", points(result.score), "never below 0" if floored else ""))
    width = max(len(amount) for _, amount, _ in rows)
    lines = (wrap(why, f"  {label:<12}  {amount:>{width}}  ") for label, amount, why in rows)
    return [*(line.rstrip() for row in lines for line in row), ""]


def late_row(late: Lateness, result: Result) -> tuple[str, str]:
    """Return the amount and the reason of a late penalty, which are the same in every report."""
    taken = (
        f"-{points(late.penalty)}" if late.penalty else "?" if result.is_lateness_unclear else "0"
    )
    times = f": handed in {late.handed_in}, due {late.due}" if late.handed_in else ""
    less = f", less {plural(late.slip_days, 'slip day')}" if late.slip_days else ""
    reason = f"{plural(late.days, 'day')} late{less}{times}"
    if not (late.doubt and "late-unclear" in result.accepted):
        return taken, late.doubt or reason
    if late.penalty or late.slip_days:
        return taken, f"{reason}; staff accepted this"
    return taken, "staff accepted this work without a penalty"


def slip_days_text(result: Result) -> str:
    """Say what a student spent on this assignment and has left after it, in a course with any."""
    if not (days := result.enrolment and result.enrolment.slip_days):
        return ""
    spent = result.lateness.slip_days if result.lateness else 0
    is_sure = (
        not result.is_lateness_unclear and max(days.least_left - spent, 0) == days.left - spent
    )
    left = f"{'' if is_sure else 'at most '}{days.left - spent} of {days.total} left"
    return f"{spent} spent on this assignment, and {left} after it"


def _days(extension: Decision) -> str:
    return f"{points(extension.points or 0)} day{'' if extension.points == 1 else 's'}"


def _words(text: str, indent: str) -> list[str]:
    """Wrap a person's own words, keeping their line breaks."""
    return [line.rstrip() for part in text.splitlines() for line in wrap(part, indent, indent)]
