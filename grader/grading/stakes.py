"""Which doubts could change a score. No other holds a student in review."""

from __future__ import annotations

from collections.abc import Sequence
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
    ran = {case.name for case in trial.assignment.cases if trial.built(case.program)}
    losses = {each.id for each in results if each.lost_points}
    unbuilt = {"build"} if trial.evidence.failed_builds and losses - ran else set()
    lost = (
        case.name
        for each in map(by_id.__getitem__, counted)
        for case in each.cases
        if case.share < 1 and not (each.max_score and case.max_score == 0)
    )
    return Stakes(frozenset(counted | unbuilt), frozenset(lost))
