"""Word a criterion's cases and a finding's regions, for both text and HTML."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from grader.model import CriterionResult, Finding
from grader.text.numbers import points
from grader.text.shown import plural


def case_groups(criterion: CriterionResult) -> Iterator[tuple[str, str, list[str]]]:
    """Yield a status, a label and the names of each group of cases that did alike, worst first.

    Cases that all passed are not worth listing, but tests are.
    """
    cases = sorted(criterion.cases, key=lambda case: case.share)
    if len(cases) < 2 or all(case.share == 1 and case.max_score is None for case in cases):
        return
    groups: dict[tuple[str, str, str], list[str]] = {}
    for case in cases:
        status = "passed" if case.share == 1 else "failed"
        if case.max_score is not None:
            earned = f"{points(case.share * case.max_score)}/{points(case.max_score)}"
        else:
            earned = f"{100 * case.share // 1}%" if 0 < case.share < 1 else ""
        names = groups.setdefault((status, earned, case.summary if case.share < 1 else ""), [])
        names.append(f"{case.name} (hidden)" if case.hidden else case.name)
    for (status, earned, summary), names in groups.items():
        earned += " each" if earned and len(names) > 1 else ""
        yield status, ", ".join(filter(None, (status, earned, summary))) + ":", names


def one_rerun_each(findings: Sequence[Finding], told: Collection[str | None] = ()) -> list[Finding]:
    """Keep the way to repeat a case only on its last finding, and on none of a case in `told`."""
    last = {each.case: each for each in findings if each.rerun and each.case not in told}
    return [each if last.get(each.case) is each else replace(each, rerun=None) for each in findings]


def region_parts(finding: Finding) -> Iterator[tuple[str, list[tuple[str, tuple[str, ...]]]]]:
    """Yield where each of a finding's regions is, and each of its sides with a label."""
    for region in finding.regions:
        if region.printed and region.expected:
            sides = [("yours", region.printed), ("expected", region.expected)]
            yield f"at line {region.line}", sides
        elif region.printed:
            yield f"at line {region.line}", [("extra", region.printed)]
        else:
            where = f"after line {region.line}" if region.line else "at the start"
            yield where, [("missing", region.expected)]
    if finding.more_regions:
        yield f"and in {plural(finding.more_regions, 'more place')}", []
