"""Word a criterion's cases and a finding's regions, for both text and HTML."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.model import CaseResult, CriterionResult, Finding, Region
from grader.reports.slips import UNCHECKED
from grader.text.numbers import points
from grader.text.shown import plural, some

MOST_NAMED = 12
"""Text names this many cases in a row, and counts the rest."""
MOST_LISTED = 5
"""Text only counts a longer list of cases that passed, or that could not be checked."""


def case_groups(criterion: CriterionResult) -> Iterator[tuple[str, str, list[str]]]:
    """Yield a status, a label and the names of each group of cases that did alike, worst first.

    Cases that all passed are not worth listing, but tests are.
    """
    cases = criterion.cases
    if len(cases) > 1 and any(case.share != 1 or case.max_score is not None for case in cases):
        yield from _alike(cases)


def _alike(cases: Sequence[CaseResult]) -> Iterator[tuple[str, str, list[str]]]:
    groups: dict[tuple[str, str, str], list[str]] = {}
    for case in sorted(cases, key=lambda case: case.share):
        status = "passed" if case.share == 1 else "failed"
        if case.max_score is not None:
            earned = f"{points(case.share * case.max_score)}/{points(case.max_score)}"
        else:
            earned = f"{100 * case.share // 1}%" if 0 < case.share < 1 else ""
        names = groups.setdefault((status, earned, case.summary if case.share < 1 else ""), [])
        names.append(_name(case))
    for (status, earned, summary), names in groups.items():
        earned += " each" if earned and len(names) > 1 else ""
        yield status, ", ".join(filter(None, (status, earned, summary))) + ":", names


def case_lines(criterion: CriterionResult, above: Sequence[CriterionResult]) -> Iterator[str]:
    """Word a criterion's cases for text: name the failures, and count a long list of any others.

    Where a folder supplies the cases, only a few failures are named.
    """
    unchecked = {each.case for each in criterion.findings if each.code == UNCHECKED}
    lost = [case for case in criterion.cases if case.share < 1]
    failed = tuple(case for case in lost if case.name not in unchecked)
    is_from_folder = any(case.group for case in criterion.cases)
    if is_from_folder:
        own = (case for case in failed if case.name != criterion.id)
        names = [case.name.removeprefix(f"{criterion.id}/") for case in own]
        if names and (not criterion.is_group or len(names) < len(criterion.cases)):
            yield f"failed: {some(names, MOST_NAMED)}"
    elif len(criterion.cases) < 2:
        return
    else:
        for _, label, names in _alike(failed):
            yield f"{label} {', '.join(names)}"
    if left_out := [case for case in lost if case.name in unchecked]:
        yield f"not checked: {_listed(left_out)}"
    if not is_from_folder and (passed := _passes_to_tell(criterion, above)):
        yield f"passed: {_listed(passed)}"


def _passes_to_tell(
    criterion: CriterionResult, above: Sequence[CriterionResult]
) -> list[CaseResult]:
    """List the cases that passed, unless the criterion's own row or one `above` says enough."""
    passed = [case for case in criterion.cases if case.share == 1]
    are_tests = all(case.max_score is not None for case in criterion.cases)
    if len(passed) == len(criterion.cases) and (len(passed) > MOST_LISTED or not are_tests):
        return []
    named = {case.name for each in above for case in each.cases}
    return [] if are_tests and all(case.name in named for case in criterion.cases) else passed


def _listed(cases: Sequence[CaseResult]) -> str:
    if len(cases) <= MOST_LISTED:
        return ", ".join(map(_name, cases))
    return plural(len(cases), "case" if cases[0].max_score is None else "test")


def _name(case: CaseResult) -> str:
    return f"{case.name} (hidden)" if case.hidden else case.name


def one_rerun_each(findings: Sequence[Finding]) -> list[Finding]:
    """Keep the way to repeat a case only on its last finding."""
    last = {each.case: each for each in findings if each.rerun}
    return [each if last.get(each.case) is each else replace(each, rerun=None) for each in findings]


def region_part(region: Region) -> tuple[str, list[tuple[str, tuple[str, ...]]]]:
    """Say where a region is, and give each of its sides with a label."""
    if region.printed and region.expected:
        return f"at line {region.line}", [("yours", region.printed), ("expected", region.expected)]
    if region.printed:
        return f"at line {region.line}", [("extra", region.printed)]
    where = f"after line {region.line}" if region.line else "at the start"
    return where, [("missing", region.expected)]


def more_places(count: int) -> list[tuple[str, list[tuple[str, tuple[str, ...]]]]]:
    """Count the regions that are left out, if any are, in the form that `region_part` returns."""
    return [(f"and in {plural(count, 'more place')}", [])] if count else []
