"""Explanations say what went wrong at run time, and at which line.

See docs/reference/explanations.md.
"""

from __future__ import annotations

from dataclasses import replace

from grader.checks.memory import MemoryCheck
from grader.explain.causes import Causes
from grader.explain.places import Places
from grader.grading.contract.check import Plan


def with_explanations(plan: Plan, when: str, alone: bool = False) -> Plan:
    """Add the explainers to a plan. `when` is "always", "failing" or "never".

    A submission that is graded `alone` may use two cores.
    """
    always = when == "always"
    builds_anyway = any(isinstance(check, MemoryCheck) for check in plan.checks)
    causes = Causes(always=always, early=alone and always and not builds_anyway)
    return replace(plan, explainers=(causes, Places()), tells_causes=when != "never")
