"""Gather the findings that repeat one slip, so that it is told once, and put the slips in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from grader.model import CriterionResult, Finding
from grader.model.findings import MISLAID

_FIRST = ("build", "run")
"""What these criteria find is fixed first, since it may be the cause of the rest."""
_ENDLESS = ("timeout", "output-limit")
_STOPS = (*_ENDLESS, "crash", "memory-limit")
_ERRORS = ("memory-error", "undefined-behaviour")
_LEFT_UNDONE = ("output-missing", "wrong-exit-status")
_WRONG_ANSWER = ("output-missing", "output-mismatch", "extra-text")


@dataclass(frozen=True)
class Slip:
    shown: Finding
    """This is the finding of the smallest case."""
    others: tuple[Finding, ...] = ()
    cause: Finding | None = None
    """Where `shown` is a crash, this is the error that was found at its line."""

    @property
    def cases(self) -> list[str | None]:
        return [each.case for each in (self.shown, *self.others)]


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
    return _with_causes(found)


def _with_causes(found: Sequence[Slip]) -> list[Slip]:
    """Join each crash that has only a line to the error at that line."""
    errors = {_source_line(each.shown): each for each in found if each.shown.code in _ERRORS}
    joined, absorbed = [], []
    for slip in found:
        error, crashes = errors.get(_source_line(slip.shown)), (slip.shown, *slip.others)
        same = [each for each in crashes if error and each.case == error.shown.case]
        if error and same and same[0].code == "crash" and same[0].file and not same[0].hint:
            absorbed.append(error)
            slip = Slip(same[0], tuple(f for f in crashes if f is not same[0]), error.shown)
        joined.append(slip)
    return [slip for slip in joined if slip not in absorbed]


def in_order(criteria: Sequence[CriterionResult]) -> list[Slip]:
    """List a grade's slips: the build's, the run's, and then those that cost the most cases."""
    first = [found for each in criteria if each.id in _FIRST for found in each.findings]
    rest = slips(_unimplied(criteria))

    def cost(slip: Slip) -> int:
        """Count a slip's cases. An error ranks with the finding that it was found beside."""
        beside = (each for each in rest if slip.shown.case in each.cases)
        return len((next(beside) if slip.shown.code in _ERRORS else slip).cases)

    return [*_with_one_cure(slips(first)), *sorted(rest, key=cost, reverse=True)]


def _with_one_cure(found: list[Slip]) -> list[Slip]:
    """Where a run met what the compiler warned of, give its cure there and only name the cases."""
    for early, late in combinations(range(len(found)), 2):
        warning, met = found[early].shown, found[late].cause or found[late].shown
        if warning.code == "compile-warning" != met.code and _is_one_slip(warning, met):
            found[early] = Slip(replace(warning, hint=met.hint or warning.hint))
            bare = replace(found[late].shown, hint="", excerpt=None, detail=())
            found[late] = Slip(bare, found[late].others)
    return found


def _is_one_slip(warning: Finding, met: Finding) -> bool:
    """Tell whether two findings say the same, or advise writing the same thing at one line."""
    if (warning.file, warning.hidden) != (met.file, met.hidden):
        return False
    advised, also_advised = (each.hint.split("`")[1:2] for each in (warning, met))
    same_cure = warning.line == met.line and bool(advised) and advised == also_advised
    return same_cure or warning.message == met.message


def _unimplied(criteria: Sequence[CriterionResult]) -> Iterator[Finding]:
    """Yield the later criteria's findings, without those that follow from another of their case."""
    run = [each for each in criteria if each.id == "run"]
    stops = {case: code for each in run for case, code in _stops(each).items()}
    for criterion in (each for each in criteria if each.id not in _FIRST):
        stop, stopped_tests = stops.get(criterion.id), _stops(criterion)
        wrong_lines = {_output_line(each) for each in criterion.findings if is_wrong_answer(each)}
        for each in criterion.findings:
            if each.code == "trailing-blank":
                is_implied = _output_line(each) in wrong_lines and not each.hint
            elif each.code == "test-failed":
                is_implied = each.case in stopped_tests and not (each.file or each.detail)
            elif stop in _ENDLESS and is_wrong_answer(each):
                is_implied = True
            else:
                is_implied = bool(stop) and each.code in _LEFT_UNDONE
            if each.review or not is_implied:
                yield each


def _stops(criterion: CriterionResult) -> dict[str, str]:
    """Map each case that a criterion saw stopped to the code for that."""
    stops = (each for each in criterion.findings if each.code in _STOPS and criterion.cases)
    return {each.case or criterion.cases[0].name: each.code for each in stops}


def _source_line(finding: Finding) -> tuple[str | None, int | None, bool]:
    return finding.file, finding.line, finding.hidden


def _output_line(finding: Finding) -> tuple[str | None, str, int | None]:
    return finding.case, finding.stream, finding.line


def is_wrong_answer(finding: Finding) -> bool:
    return finding.code in _WRONG_ANSWER and finding.headline != MISLAID


def _kind(finding: Finding) -> object:
    """Return what the findings of one slip share. A bug may show in another way in each case."""
    what: object = (finding.code, finding.headline == MISLAID)
    if finding.file and finding.code in _ENDLESS:
        what = _ENDLESS
    elif is_wrong_answer(finding):
        what = _WRONG_ANSWER
    place = (finding.file, finding.line) if finding.file else finding.stream
    return what, place, finding.hidden, finding.review


def _size(finding: Finding) -> int:
    if not (rerun := finding.rerun):
        return 0
    return len(rerun.command) + sum(len(line) + 1 for _, lines in rerun.inputs for line in lines)
