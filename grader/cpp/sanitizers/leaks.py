"""Describe the memory that nothing pointed at when the program ended."""

from __future__ import annotations

import re
from collections import Counter

from grader.cpp.language import owner_of
from grader.cpp.sanitizers.scene import MEMORY_LEAK, Scene
from grader.cpp.tracing.frames import Stack
from grader.model import Finding
from grader.text.shown import plural

_MOST_PLACES = 3
_LEAK = re.compile(r"(Direct|Indirect) leak of \d+ byte\(s\) in (\d+) object")


def leaks(scene: Scene) -> list[Finding]:
    """Report each line that leaked. What was lost only with its owner is no further fault."""
    counts: Counter[Stack] = Counter()
    stacks: dict[Stack, Stack] = {}
    direct = set()
    for heading, addresses in scene.report.stacks:
        if leak := _LEAK.match(heading):
            stack = scene.sources.from_own(scene.lines.stack(addresses))
            counts[stack[:1]] += int(leak[2])
            stacks.setdefault(stack[:1], stack)
            if leak[1] == "Direct":
                direct.add(stack[:1])
    places = [place for place in stacks if place in direct or not direct]
    places = [place for place in places if place] or places
    more = "at least " if "Omitting" in scene.report.text else ""
    return [_leak(scene, stacks[place], counts[place], more) for place in places[:_MOST_PLACES]]


def _leak(scene: Scene, stack: Stack, count: int, more: str) -> Finding:
    line = scene.sources.line(stack[0]) if stack else ""
    makers = list(re.finditer(r"\b(?:new|[mc]alloc|realloc|strdup|make_shared)\b", line))
    maker = makers[0][0] if makers else ""
    gone = (scene.words if maker in ("", "make_shared") else owner_of(maker)).released
    things = plural(count, "block of memory was", "blocks of memory were")
    message = f"{more}{things} made {'here' if stack else 'by the program'} and never {gone}"
    hint = f"find where the last pointer to it is lost, and have it {gone} by then" if maker else ""
    if maker == "make_shared":
        hint = "if shared_ptrs point at each other, make one of them a weak_ptr"
    if_provided = f"this line is provided: if your code takes the memory over, have it {gone}"
    span = makers[0].span() if len(makers) == 1 else None
    found = Finding(
        MEMORY_LEAK, message, hint, count=count, headline="leaked memory", headline_only=True
    )
    return scene.sources.placed(found, stack, span, if_provided)
