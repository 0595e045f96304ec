"""Gather the findings that repeat one slip, so that it is told once."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.model import Finding
from grader.model.findings import MISLAID

ENDLESS = ("timeout", "output-limit")
UNSET = "uninitialised"
UNCHECKED = "memory-unchecked"
ERRORS = ("memory-error", "undefined-behaviour")
WRONG_ANSWER = ("output-missing", "output-mismatch", "extra-text")
WRONG_STATUS = "wrong-exit-status"
_MOST_ALIKE = 4
_COUNTS = re.compile(r"\d[\d,]* \w+|, and .*")


@dataclass(frozen=True)
class Slip:
    shown: Finding
    """This is the finding of the smallest case."""
    others: tuple[Finding, ...] = ()
    cause: Finding | None = None
    """Where `shown` is a crash or a use of unset memory, this error says the rest."""

    @property
    def cases(self) -> list[str | None]:
        return [each.case for each in (self.shown, *self.others)]


def slips(findings: Iterable[Finding]) -> list[Slip]:
    """Group what several cases repeat. A finding without a hint joins one that has a hint."""
    groups: dict[object, list[Finding]] = {}
    for at, finding in enumerate(findings):
        groups.setdefault(_kind(finding) if finding.case else at, []).append(finding)
    found = []
    for group in groups.values():
        hints = [*dict.fromkeys(each.hint for each in group if each.hint)] or [""]
        for hint in hints:
            alike = [each for each in group if (each.hint or hints[0]) == hint]
            shown = min(alike, key=lambda each: (not each.hint, _size(each)))
            found.append(_showing(shown, alike))
    return _with_causes(_fewer(found))


def _fewer(found: Sequence[Slip]) -> list[Slip]:
    """Tell a few slips of one code in the output. The last names the cases of the rest."""
    kept: list[Slip] = []
    places: dict[object, list[int]] = {}
    for slip in found:
        one = slip.shown
        alike = places.setdefault((one.code, one.stream, one.hidden, one.review), [])
        if one.file or one.line is None or not one.case:
            kept.append(slip)
        elif len(alike) < _MOST_ALIKE:
            alike.append(len(kept))
            kept.append(slip)
        else:
            last = kept[alike[-1]]
            kept[alike[-1]] = Slip(last.shown, (*last.others, one, *slip.others))
    return kept


def _showing(shown: Finding, alike: Iterable[Finding], cause: Finding | None = None) -> Slip:
    return Slip(shown, tuple(each for each in alike if each is not shown), cause)


def _with_causes(found: Sequence[Slip]) -> list[Slip]:
    """Join each slip that an error of its case says the rest of to that error."""
    joined = list(found)
    for error in (each for each in found if each.shown.code in ERRORS):
        for at, slip in enumerate(joined):
            every = (slip.shown, *slip.others)
            bare = next((each for each in every if _is_left_to(each, error.shown)), None)
            if bare and not slip.cause:
                joined[at] = _showing(bare, every, error.shown)
                joined.remove(error)
                break
    return joined


def _is_left_to(finding: Finding, error: Finding) -> bool:
    """Tell whether a finding has no advice of its own, and no place but that of an error."""
    place = {"crash": (error.file, error.line), UNSET: (None, None)}.get(finding.code)
    is_beside = (finding.case, finding.hidden) == (error.case, error.hidden)
    return is_beside and (finding.file, finding.line) == place and not finding.hint


def is_wrong_answer(finding: Finding) -> bool:
    return finding.code in WRONG_ANSWER and finding.headline != MISLAID


def _kind(finding: Finding) -> object:
    """Return what the findings of one slip share. A bug may show in another way in each case."""
    what: object = finding.code
    is_unplaced_crash = finding.code == "crash" and not finding.file
    if finding.headline == MISLAID or finding.code == "if-mended" or is_unplaced_crash:
        what = _COUNTS.sub("", finding.message)  # only its words tell it from another
    elif finding.file and finding.code in ENDLESS:
        what = ENDLESS
    elif is_wrong_answer(finding):
        what = WRONG_ANSWER
    elif finding.code == WRONG_STATUS:
        what = finding.code, finding.detail  # a driver's own words
    place = (finding.file, finding.line) if finding.file else finding.stream
    return what, place, finding.hidden, finding.review


def _size(finding: Finding) -> int:
    if not (rerun := finding.rerun):
        return 0
    return len(rerun.command) + sum(len(line) + 1 for _, lines in rerun.inputs for line in lines)
