"""Tell a student the sizes, the counts and the line at which the steps pile up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from grader.checks.growth.bound import Bound, Growth
from grader.checks.growth.counting import Count
from grader.cpp.tracing.frames import Lines, Stack
from grader.cpp.tracing.pointing import Sources
from grader.model import Finding

TOO_SLOW, UNCLEAR = "too-slow", "growth-unclear"

_WORK = {
    "all": "the steps",
    "own": "the steps, leaving out a fixed start-up",
    "library": "the copying and searching inside the library",
}


def comparison(bound: Bound, growth: Growth, counts: Sequence[Count]) -> str:
    """Say how the steps grew, and how the bound does."""
    if growth.factor is None:
        return f"an input of size {counts[0].size:,} was not done within the budget of steps"
    small, large = counts[-2:]
    over = "over " if large.stopped else ""
    allowed = _times(bound.factor(small.size, large.size))
    return (
        f"{_times(large.size / small.size)} the size took {over}{_times(growth.factor)} "
        f"{_WORK[growth.of]}, where {bound.name} takes {allowed}"
    )


def about_growth(bound: Bound, growth: Growth, counts: Sequence[Count]) -> Finding:
    message, width = comparison(bound, growth, counts), len(f"{counts[-1].size:,}")
    detail = tuple(
        f"size {c.size:>{width},}: {'stopped after ' if c.stopped else ''}{c.steps:,} steps"
        for c in counts
    )
    if growth.verdict == "unclear":
        message += "; that does not decide it"
        return Finding(UNCLEAR, message, "an instructor will look", detail=detail, review=True)
    headline = f"had a program whose steps grow faster than {bound.name}"
    return Finding(TOO_SLOW, message, detail=detail, headline=headline, headline_only=True)


def uncounted(why: str) -> Finding:
    message = f"the steps could not be counted: {why}"
    return Finding(UNCLEAR, message, "an instructor will look", review=True)


def hot_line(
    growth: Growth, counts: Sequence[Count], lines: Lines, sources: Sources
) -> tuple[Stack, bool]:
    """Find the line that gained most steps at the last size, and say if they are the library's."""
    gained: Counter[tuple[str, int]] = Counter()
    stacks: dict[tuple[str, int], Counter[Stack]] = {}
    in_library: Counter[tuple[str, int]] = Counter()
    for count, sign in zip(reversed(counts), (1, -1), strict=False):
        for sample in count.samples:
            stack = sources.from_own(lines.stack(sample.addresses))
            if stack and (sample.in_library or growth.of != "library"):
                place = stack[0].file, stack[0].line
                gained[place] += sign * count.steps // len(count.samples)
                stacks.setdefault(place, Counter())[stack] += 1
                in_library[place] += 1 if sample.in_library else -1
    for place, steps in gained.most_common(1):
        if steps > 0:
            return stacks[place].most_common(1)[0][0], in_library[place] > 0
    return (), False


def advice(growth: Growth, is_librarys: bool) -> str:
    if growth.factor is None:
        return "most steps are taken at this line: see whether it ever ends, and how often it runs"
    if is_librarys:
        return "most of the growth is here: each call goes through a whole string or array"
    return "the steps grow most at this line: see how often it runs, and what each time costs"


def _times(factor: float) -> str:
    return (
        f"{factor:,.1f}".removesuffix(".0") + " times" if factor < 100 else f"{factor:,.0f} times"
    )
