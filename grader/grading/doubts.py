"""Decide whether a doubt about a student's files may have cost them points."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from grader.model import CriterionResult, Doubt, Finding


def weighed(doubts: Iterable[Doubt], criteria: Sequence[CriterionResult]) -> list[Finding]:
    """Return each doubt's note, which asks for review if what is at stake came about."""
    build = criteria[0]
    holds = {
        "never": False,
        # Where the cases of several programs share a criterion, one failed build skips nothing.
        "if nothing runs": any(finding.code == "compile-error" for finding in build.findings)
        or any(part.status == "skipped" and not part.findings for part in criteria),
        "if the build fails": build.status in ("failed", "review"),
        "if points are lost": True,
    }
    lost = any(part.lost_points for part in criteria)
    return [replace(doubt.note, review=lost and holds[doubt.matters]) for doubt in doubts]
