"""Word the differences that share a code as one finding.

A comparison shows what differs and never why, so a hint here names no part of the program.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.checks.output.compare.differences import Fault, Texts
from grader.checks.output.compare.layout import has_letters, layout_cause
from grader.checks.output.compare.regions import first_region, with_regions
from grader.model import Finding
from grader.model.findings import MISLAID
from grader.text.shown import clip, excerpt, plural


class Cause(NamedTuple):
    code: str
    words: str
    """`{}` stands for the count and its unit."""
    hint: str = ""
    headline: str = ""


def _mislaid(words: str, hint: str = "", code: str = "output-mismatch") -> Cause:
    return Cause(code, words, hint, MISLAID)


CAUSES = {
    "text": Cause("output-mismatch", "wrong text in {}"),
    "number": Cause("output-mismatch", "a wrong number in {}"),
    "case": _mislaid("wrong capitals in {}"),
    "spacing": _mislaid("wrong spacing in {}"),
    "punctuation": _mislaid("wrong punctuation in {}"),
    "decimals": _mislaid("a wrong number of decimals in {}"),
    "padding": _mislaid("a number without its leading zeros in {}"),
    "label": _mislaid("words that are not expected in {}"),
    "stray": _mislaid("an unprintable character in {}"),
    "alike": _mislaid("a character that only looks right in {}", "print exactly the expected one"),
    "missing": Cause("output-missing", "the output lacks {}"),
    "dropped": Cause("output-mismatch", "the output lacks {}"),
    "added": Cause("output-mismatch", "the output has {} too many"),
    "stopped": Cause(
        "output-missing",
        "the program stopped with {} still to print",
        "fix what stopped it first; the rest may then appear",
    ),
    "extra": Cause("extra-text", "the output has {} too many"),
    "extra words": _mislaid("the output has {} too many", code="extra-text"),
    "prefix": _mislaid("extra text at the start of {}", code="extra-text"),
    "filled": Cause("extra-text", "text in {} that should be empty"),
    "gap": Cause("blank-line", "{} too many"),
    "no gap": Cause("blank-line", "{} missing"),
    "indent": Cause("leading-blank", "wrong spacing at the start of {}"),
    "trail": Cause(
        "trailing-blank",
        "a space or tab at the end of {}",
        "print blanks between items, but none after the last",
    ),
    "no trail": Cause("trailing-blank", "a blank missing at the end of {}", "each `·` is a space"),
    "cr": Cause("line-ending", "a carriage return at the end of {}", "end lines with `\\n` alone"),
    "no cr": Cause("line-ending", "no carriage return at the end of {}", "end lines with `\\r\\n`"),
    "open": Cause(
        "final-newline", "the last line has no newline", "the output must end with one `\\n`"
    ),
    "closed": Cause("final-newline", "the last line should have no newline", "leave out its `\\n`"),
}
_ABSENT = ("missing", "dropped", "stopped")
_EXTRA = ("extra", "extra words", "added", "filled")


def worded(faults: Sequence[Fault], texts: Texts, has_wrong_text: bool) -> Finding:
    """Report faults that have one code, with the first one shown and the others' regions.

    `has_wrong_text` says whether the output has faults that are not of blanks and line ends.
    """
    first = min(faults, key=lambda fault: fault.on_wrong_line)
    finding = with_regions(_counted(first, Counter(f.cause for f in faults), texts), faults, texts)
    if first.cause in _ABSENT:
        return finding if finding.regions else _lacking(finding, first, texts)
    if finding.code == "blank-line" and (first.cause == "gap" or not texts.got[first.row]):
        return finding
    finding = replace(finding, column=first.start + 1)
    printed, expected = first_region(faults, texts)
    if first.cause in ("text", "punctuation") and len(printed) != len(expected):
        return _uneven(finding, printed, expected)
    if texts.mode == "tokens" and layout_cause(" ".join(printed), " ".join(expected)) == "spacing":
        finding = replace(finding, message="wrong spacing between items", headline=MISLAID)
    shown = excerpt(texts.got[first.row], first.start + 1, first.width, _wanted(first, texts))
    # A blank at the end of a line may have been meant to come before an item that is missing.
    is_separator = not has_wrong_text and any(texts.got[f.row].split()[1:] for f in faults)
    is_unsure = first.on_wrong_line or (first.cause == "trail" and not is_separator)
    return replace(finding, excerpt=shown, hint="" if is_unsure else finding.hint)


def stopped_short(row: int, left: int, texts: Texts) -> Finding:
    """Report output that is right as far as `row`, where it stops with `left` lines to go."""
    fault = Fault("stopped", row, expected_row=row)
    return _lacking(_counted(fault, Counter(stopped=left), texts), fault, texts)


def _counted(first: Fault, causes: Counter[str], texts: Texts) -> Finding:
    """Make a finding in the words of its first cause, with how often that and the others occur."""
    cause, count = CAUSES[first.cause], causes.total()
    unit = "blank line" if cause.code == "blank-line" else "line"
    if texts.mode == "tokens":
        unit = "item" if first.cause in (*_ABSENT, *_EXTRA) else "place"
    alike = sum(causes[each] for each in causes if CAUSES[each].words == cause.words)
    message = cause.words.format(plural(alike, unit))
    if others := count - alike:
        message += f", and {plural(others, 'other difference')}"
    finding = Finding(cause.code, message, cause.hint, count=count, headline=cause.headline)
    if first.cause in _ABSENT and texts.got == [""]:
        return replace(finding, message="the program printed nothing")
    return replace(finding, line=first.row + 1, detail=first.detail)


def _lacking(finding: Finding, fault: Fault, texts: Texts) -> Finding:
    """Quote the first line that was not printed."""
    wanted = _wanted(fault, texts) or "(an empty line)"
    return replace(finding, detail=(f"expected: {clip(wanted)}",))


def _uneven(finding: Finding, printed: Sequence[str], expected: Sequence[str]) -> Finding:
    """Describe lines that cannot be paired off: the first may be a prompt, and not the answer."""
    surplus = max(len(printed) - len(expected), 0)
    wanted = "1 is" if len(expected) == 1 else f"{len(expected):,} are"
    message = f"{plural(len(printed), 'line')} of text here, where {wanted} expected"
    answers = [printed, *([printed[surplus:]] if all(map(has_letters, printed[:surplus])) else [])]
    is_mislaid = any(layout_cause("\n".join(each), "\n".join(expected)) for each in answers)
    return replace(finding, message=message, headline=MISLAID if is_mislaid else "")


def _wanted(fault: Fault, texts: Texts) -> str | None:
    if fault.expected_row is None:
        return None
    line = texts.want[fault.expected_row]
    body = line.rstrip(" ")
    return body + "·" * (len(line) - len(body))
