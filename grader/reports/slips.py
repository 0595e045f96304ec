"""Gather the findings that repeat one slip, so that it is told once, and put the slips in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.model import CriterionResult, Finding
from grader.model.findings import MISLAID

_FIRST = ("build", "run")
"""What these criteria find is fixed first, since it may be the cause of the rest."""
_ENDLESS = ("timeout", "output-limit")
_STOPS = (*_ENDLESS, "crash", "memory-limit")
_LEFT_UNDONE = ("output-missing", "wrong-exit-status")
_WRONG_ANSWER = ("output-missing", "output-mismatch", "extra-text")


@dataclass(frozen=True)
class Slip:
    shown: Finding
    """This is the finding of the smallest case."""
    others: tuple[Finding, ...] = ()


def slips(findings: Iterable[Finding]) -> list[Slip]:
    """Group what several cases repeat. A finding without a hint joins one that has a hint."""
    groups: dict[object, dict[str, list[Finding]]] = {}
    for at, finding in enumerate(findings):
        by_hint = groups.setdefault(_kind(finding) if finding.case else at, {})
        by_hint.setdefault(finding.hint, []).append(finding)
    found = []
    for by_hint in groups.values():
        bare = by_hint.pop("", []) if len(by_hint) > 1 else []
        for alike in by_hint.values():
            shown = min(alike, key=_size)
            found.append(Slip(shown, (*(each for each in alike if each is not shown), *bare)))
            bare = []
    return found


def in_order(criteria: Sequence[CriterionResult]) -> list[Slip]:
    """List a grade's slips: the build's, the run's, and then those that cost the most cases."""
    first = [found for each in criteria if each.id in _FIRST for found in each.findings]
    rest = slips(_unimplied(criteria))
    return [*slips(first), *sorted(rest, key=lambda slip: -len(slip.others))]


def _unimplied(criteria: Sequence[CriterionResult]) -> Iterator[Finding]:
    """Yield the later criteria's findings, without those that follow from another of their case."""
    stops = {
        found.case or each.cases[0].name: found.code
        for each in criteria
        for found in each.findings
        if each.id == "run" and each.cases and found.code in _STOPS
    }
    for criterion in (each for each in criteria if each.id not in _FIRST):
        stop, findings = stops.get(criterion.id), criterion.findings
        implied = (
            (*_LEFT_UNDONE, *(_WRONG_ANSWER if stop == "output-limit" else ())) if stop else ()
        )
        wrong_lines = {(f.case, f.stream, f.line) for f in findings if _is_wrong_answer(f)}
        for each in findings:
            ends_one = (each.case, each.stream, each.line) in wrong_lines and not each.hint
            if each.review or not (
                each.code in implied or (each.code == "trailing-blank" and ends_one)
            ):
                yield each


def _is_wrong_answer(finding: Finding) -> bool:
    return finding.code in _WRONG_ANSWER and finding.headline != MISLAID


def _kind(finding: Finding) -> object:
    """Return what the findings of one slip share. A bug may show in another way in each case."""
    what: object = (finding.code, finding.headline)
    if finding.file and finding.code in _ENDLESS:
        what = _ENDLESS
    elif _is_wrong_answer(finding):
        what = _WRONG_ANSWER
    place = (finding.file, finding.line) if finding.file else finding.stream
    return what, place, finding.hidden, finding.review


def _size(finding: Finding) -> int:
    if not (rerun := finding.rerun):
        return 0
    return len(rerun.command) + sum(len(line) + 1 for _, lines in rerun.inputs for line in lines)
