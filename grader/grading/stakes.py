"""Decide which doubts could change a score. No other holds a student in review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.grading.contract.check import Marked, Remark, Trial
from grader.model import CriterionResult


@dataclass(frozen=True)
class Stakes:
    criteria: frozenset[str]
    """These have points, or points hang on them: by `requires`, or as on a build that failed."""
    lost_cases: frozenset[str]
    """These cases and tests have cost something in one of those criteria."""

    def hang_on(self, said: Marked | Remark) -> bool:
        """Tell whether a score could change if a check were wrong in what it said."""
        if isinstance(said, Marked) and said.weight == 0:
            return False
        criterion = said.about if isinstance(said, Remark) and said.about else said.criterion
        if criterion in self.criteria:
            return True
        # A note belongs to no criterion, and all the criteria of a case rest on its run.
        return criterion in (None, "run") and (said.case is None or said.case in self.lost_cases)


def stakes(results: Sequence[CriterionResult], trial: Trial) -> Stakes:
    by_id = {each.id: each for each in results}
    counted: set[str] = set()
    waiting = [each.id for each in results if each.max_score]
    while waiting:
        if (name := waiting.pop()) not in counted:
            counted.add(name)
            waiting += by_id[name].requires
    ran = {case.owner for case in trial.assignment.cases if trial.can_run(case)}
    losses = {each.id for each in results if each.lost_points}
    unbuilt = {"build"} if trial.evidence.failed_builds and losses - ran else set()
    lost = (case for name in counted for case in _lost_cases(by_id[name], trial))
    return Stakes(frozenset(counted | unbuilt), frozenset(lost))


def _lost_cases(result: CriterionResult, trial: Trial) -> Iterator[str]:
    for case in result.cases:
        if case.share < 1 and not (result.max_score and case.max_score == 0):
            yield case.name
    yield from (miss.case for miss in result.misses)
    if result.lost_points and not result.cases and result.id != "build":
        # It has one mark for all cases. A finding names its case, unless there is only one.
        cases = trial.assignment.cases
        only = cases[0].name if len(cases) == 1 else None
        yield from filter(None, (finding.case or only for finding in result.findings))
