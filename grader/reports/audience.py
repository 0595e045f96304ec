"""What each kind of reader may see of a result. Nothing else hides anything."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from grader.model import Finding, Result

Audience = Literal["staff", "student"]

IDENTICAL_SOURCE = "identical-source"


def for_audience(result: Result, audience: Audience) -> Result:
    if audience == "staff":
        return result
    criteria = (replace(each, findings=_public(each.findings)) for each in result.criteria)
    return replace(result, criteria=tuple(criteria), notes=_public(result.notes))


def _public(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(
        replace(finding, private="") if finding.private else finding
        for finding in findings
        if finding.code != IDENTICAL_SOURCE
    )
