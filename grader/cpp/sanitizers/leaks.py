"""Describe the memory that nothing pointed at when the program ended."""

from __future__ import annotations

import re
from collections import Counter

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
    undoing = "delete" if maker in ("new", "") else "free"
    things = plural(count, "block of memory was", "blocks of memory were")
    message = f"{more}{things} made {'here' if stack else 'by the program'} and never {undoing}d"
    hint = (
        f"each `{maker or 'new'}` needs its `{undoing}`. Find where the last pointer to this "
        "memory is overwritten or ends, as when an item is removed, a function returns early, or a "
        "destructor is missing"
    )
    if maker == "make_shared":
        hint = "shared_ptrs that point at each other are never freed: make one of them a weak_ptr"
    span = makers[0].span() if len(makers) == 1 else None
    found = Finding(
        MEMORY_LEAK, message, hint, count=count, headline="leaked memory", headline_only=True
    )
    return scene.sources.placed(found, stack, span)
