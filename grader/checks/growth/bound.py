"""Decide from the counts at three sizes whether a program grows faster than a bound.

docs/reference/runtime-checks.md gives the method.
Only the counts' ratios matter, and never their sizes.
"""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from grader.checks.growth.counting import Count

POWERS = {"log n": 0, "n": 1, "n log n": 1, "n^2": 2, "n^3": 3}
"""A factor of log n cannot be seen in counts, so each bound allows one."""

_PASS_FACTOR, _FAIL_FACTOR = 1.1, 1.58
"""Steps may pass what the bound allows by the first of these. Past the second, they fail."""
_USUAL_RATIO = 4
"""Sizes further apart than this get no narrower margins."""
_NEAR = 0.25
_LEAST_WORK, _LEAST_BUDGET = 100, 1_000_000
_EXPONENTS = [step / 100 for step in range(1, 700)]


@dataclass(frozen=True)
class Growth:
    verdict: Literal["meets", "unclear", "exceeds"]
    factor: float | None = None
    """The work grew so many times between the last two sizes, if there were two."""
    of: Literal["all", "own", "library"] = "all"
    """The factor is that of all the steps, or of one kind without the fixed start-up."""


@dataclass(frozen=True)
class Bound:
    name: str

    @property
    def power(self) -> int:
        return POWERS[self.name]

    def factor(self, small: int, large: int) -> float:
        """Return how many times the bound itself grows between two sizes."""
        logs = _logs(small, large) if "log" in self.name else 1
        return float((large / small) ** self.power * logs)

    def margins(self, small: int, large: int) -> tuple[float, float]:
        """Return the exponent up to which a program passes, and the one above which it fails."""
        allowed = self.power + math.log(_logs(small, large), large / small)
        if self.power == 1:  # a container that doubles may do so once more than the size has
            allowed = max(allowed, math.ceil(math.log2(large / small)) / math.log2(large / small))
        ratio = min(large / small, _USUAL_RATIO)
        return allowed + math.log(_PASS_FACTOR, ratio), allowed + math.log(_FAIL_FACTOR, ratio)

    def budget(self, small: Count, large: int) -> int:
        """Return a number of steps past which the largest size has failed, whatever follows."""
        exponent = self.margins(small.size, large)[1] + _NEAR
        return max(math.ceil(small.steps * (large / small.size) ** exponent), _LEAST_BUDGET)

    def judge(self, counts: Sequence[Count]) -> Growth:
        """Judge the counts of all three sizes, or of those up to one that was stopped."""
        if len(counts) < 2:
            return Growth("exceeds")
        small, large = counts[-2:]
        ratio, factor = large.size / small.size, large.steps / small.steps
        passing, failing = self.margins(small.size, large.size)
        overall = math.log(factor, ratio)
        if large.stopped:
            return Growth("exceeds" if overall > failing else "unclear", factor)
        # A sum grows as its fastest part does, which a larger part may hide at these sizes.
        least = small.size**self.power + _LEAST_WORK
        own = _exponent(counts, [each.steps - each.in_library for each in counts], least)
        library = _exponent(counts, [each.in_library for each in counts], least)
        exponent = max(own, library)
        if exponent <= passing:  # though so few steps may be chance either way
            seems_slow = min(overall, _exponent(counts, [each.steps for each in counts], 1))
            return Growth("unclear" if seems_slow > (passing + failing) / 2 else "meets", factor)
        # What is left of a large fixed cost may be chance, unless it is just the next power.
        is_sure = overall > passing or abs(exponent - self.power - 1) <= _NEAR
        verdict: Literal["unclear", "exceeds"] = "unclear"
        if exponent > failing and is_sure:
            verdict = "exceeds"
        if overall > (failing if verdict == "exceeds" else passing):
            return Growth(verdict, factor)
        return Growth(verdict, ratio**exponent, "own" if own > library else "library")


def _exponent(counts: Sequence[Count], steps: Sequence[int], least: int) -> float:
    """Find the e with which a + b * size^e fits the steps, if the first rise is at `least` that."""
    tiny, small, large = (each.size for each in counts)

    def ratio(e: float) -> float:
        return float(((large / tiny) ** e - 1) / ((small / tiny) ** e - 1))

    rises = (steps[2] - steps[0]) / max(steps[1] - steps[0], least)
    return bisect(_EXPONENTS, rises, key=ratio) / 100


def _logs(small: int, large: int) -> float:
    return math.log(large + 1) / math.log(small + 1)
