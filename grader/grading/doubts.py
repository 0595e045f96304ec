"""Decide whether a doubt about a student's files may have cost them points."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from grader.grading.contract.verdict import Verdict
from grader.model import Doubt, Finding


def weighed(doubts: Iterable[Doubt], verdict: Verdict) -> list[Finding]:
    """Return each doubt's note, which asks for review if what is at stake came about."""
    holds = {
        "never": False,
        "if nothing runs": any(
            part.status == "skipped" and not part.findings for part in verdict.criteria
        ),
        "if points are lost": any(part.lost_points for part in verdict.criteria),
    }
    return [replace(doubt.note, review=holds[doubt.matters]) for doubt in doubts]
