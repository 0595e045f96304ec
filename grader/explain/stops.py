"""Find where a program was when it crashed or passed a limit, from cpp/runtime/preload.cpp."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from grader.checks.run import RECORD
from grader.checks.run.crashes import RECURSION_HINT, SEGMENTATION_FAULT
from grader.cpp.tracing.frames import Frame, Lines, Stack, look_up
from grader.cpp.tracing.loops import Loop, always_true, ends_with_the_input, loops_around
from grader.cpp.tracing.pointing import Sources, from_recursion, line_name
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Run
from grader.model import Case, Finding
from grader.sandbox.execution import Execution
from grader.text.shown import clip

_RUNAWAY_DEPTH = 100
_ENOUGH_SAMPLES = 30
_MOST_ADDRESSES = 5000
_SURE_DEPTH = 6
_SLOW_RECURSION = (
    "check that each call moves towards the base case, and that nothing is worked out many times"
)


def ask(case: Case, run: Execution, build: str) -> Run:
    addresses = dict.fromkeys(address for sample in _samples(run) for address in sample)
    return look_up(_name(case), build, list(addresses)[:_MOST_ADDRESSES])


def placed(trial: Trial, case: Case, run: Execution, finding: Finding) -> Finding:
    lines, sources = Lines.read(trial, _name(case)), Sources(trial, case.program)
    stacks = [stack for sample in _samples(run) if (stack := lines.stack(sample))]
    if not stacks:
        return finding
    if run.ending == "signalled":
        return crash_at(trial, case, finding, run, stacks[0])
    if run.ending == "wall":
        return _doing("waiting here", sources.placed(finding, sources.from_own(stacks[0])))
    return _going_round(sources, finding, stacks) if len(stacks) >= _ENOUGH_SAMPLES else finding


def crash_at(trial: Trial, case: Case, finding: Finding, run: Execution, stack: Stack) -> Finding:
    sources = Sources(trial, case.program)
    is_deep = run.status == SEGMENTATION_FAULT and len(stack) > _RUNAWAY_DEPTH
    if is_deep and (cycle := from_recursion(stack)):
        found = sources.placed(replace(finding, hint=RECURSION_HINT), cycle)
        return replace(found, within=f"{found.within}, and so on, over and over")
    found = sources.placed(finding, sources.from_own(stack))
    return _doing("the last request was here", found) if finding.code == "memory-limit" else found


def _going_round(sources: Sources, finding: Finding, stacks: Sequence[Stack]) -> Finding:
    """Point a finding at the endless loop or recursion, if the samples show one.

    A loop that never ends holds every sample, and the calls that led to it never move on.
    """
    loops: list[tuple[Loop, Stack]] = []
    callers: Stack = ()
    for level in zip(*(reversed(stack) for stack in stacks), strict=False):
        frame = level[0]
        if any((each.file, each.function) != (frame.file, frame.function) for each in level):
            break
        for loop in loops_around(sources.code.get(frame.file, ""), [each.line for each in level]):
            loops.append((loop, (replace(frame, line=loop.test), *callers)))
        callers = (frame, *callers)
        if len(set(level)) > 1:
            break
    moving = {frame.function for frame in max(stacks, key=len)[: -len(callers)]}
    again = [frame for frame in callers[1:] if frame.function in moving]
    # Samples seldom catch a recursion at its outermost calls, so only a deep one surely goes on.
    if again and (len(again) > _SURE_DEPTH or all(loop.counted for loop, _ in loops)):
        if finding.code == "timeout":
            finding = replace(finding, hint=_SLOW_RECURSION)
        return _doing("still recursing", sources.placed(finding, (again[0],)))
    if not loops:
        return finding
    # A loop that ends with the input is waiting for one inside it, if that holds every sample too.
    *outer, innermost = loops
    loops = [
        *(each for each in outer if not ends_with_the_input(sources.line(each[1][0]))),
        innermost,
    ]
    loop, stack = min(reversed(loops), key=lambda each: each[0].counted)
    places = (other[0] for _, other in reversed(loops))
    others = dict.fromkeys(at for at in places if at != stack[0] and at.function not in moving)
    detail = (*finding.detail, *_also(list(others), stack[0]))
    hint = condition_hint(sources, stack[0]) or loop_hint(finding, loop, bool(others))
    found = replace(finding, hint=hint if sources.is_own(stack[0]) else "", detail=detail)
    return _doing("going round this loop", sources.placed(found, stack))


def condition_hint(sources: Sources, test: Frame) -> str:
    """Advise on a loop's condition if it can never be false, and otherwise say nothing."""
    condition = always_true(sources.line(test))
    return condition and f"`{clip(condition)}` is always true: join the tests with `&&`"


def loop_hint(finding: Finding, loop: Loop, has_rivals: bool) -> str:
    which = "each of these loops" if has_rivals else "this loop"
    if not loop.counted:
        return f"check that {which} can end, and after how many passes"
    hint = f"check how far {which} counts"
    return f"{hint}, and how much work a pass does" if finding.code == "timeout" else hint


def _also(others: Sequence[Frame], beside: Frame) -> list[str]:
    names = ", ".join(line_name(other, beside) for other in others[:3])
    loops = "loops" if others[1:] else "loop"
    return [f"it was also inside the {loops} at {names} all that time"] if others else []


def _doing(what: str, finding: Finding) -> Finding:
    return replace(finding, within=f"{what}, {finding.within}")


def _samples(run: Execution) -> list[tuple[int, ...]]:
    record = run.fetched.get(RECORD, b"")
    addresses = struct.unpack_from(f"<{len(record) // 4}I", record)
    return [tuple(sample) for is_sample, sample in groupby(addresses, bool) if is_sample]


def _name(case: Case) -> str:
    return f"lines of the stop in {case.key}"
