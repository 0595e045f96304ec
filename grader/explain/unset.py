"""Find which variable, or which `new`, is the unset memory that the output depends on.

Every byte that is filled has a key (cpp/runtime/fill.h). We give the telling value to those below
a bound, and halve our way to the bound at which the output changes.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from grader.checks.run import fills
from grader.cpp.probe.executable import end_address
from grader.cpp.tracing.frames import Lines, Stack, look_up
from grader.cpp.tracing.pointing import Sources, Span
from grader.cpp.tracing.variables import Variable, list_variables, read_variables
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request, Run
from grader.model import Finding
from grader.text.shown import clip

_HEAP = 1 << 63
_BEYOND = (1 << 31) - 1
_CLASS = re.compile(r"\b(?:class|struct) (\w+)\s*[:{]|\b(\w+)(?:<[^<>]*>)?::\2\s*\(")
_SECONDS = 1.0
"""Each try gets this many seconds. A slower program is not searched."""


def search(trial: Trial, run: str, build: str) -> Iterator[Request]:
    if _variables(build) not in trial.evidence:
        yield list_variables(_variables(build), build)
    edges = {edge for span, _ in _spans(trial, build) for edge in span}
    in_frames = sorted({0, _HEAP, *edges})
    in_heap = range(_HEAP, _HEAP + end_address(trial.evidence[build]) + 1)
    if (yield from _changes(trial, run, build, 0)):
        return
    for bounds in (in_frames, in_heap):
        if (yield from _changes(trial, run, build, bounds[-1])):
            key = yield from _halve(trial, run, build, bounds)
            yield look_up(_lines(run), build, [key - _HEAP if key >= _HEAP else key >> 32])
            return


def named(trial: Trial, program: str, run: str, build: str, finding: Finding) -> Finding:
    if _lines(run) not in trial.evidence:
        return finding
    (stack,) = Lines.read(trial, _lines(run)).frames.values()
    sources, key = Sources(trial, program), _last_harmless(trial, run)
    if not stack:
        return finding
    if key >= _HEAP:
        message = "the output depends on a part of the memory made here that was never set"
        hint = (
            "`new` and `malloc` leave numbers and pointers holding whatever was there. Set every "
            "member or element, in the constructor or straight afterwards (a pointer to nullptr)"
        )
        return _placed(sources, finding, replace(finding, message=message, hint=hint), stack)
    found = {variable for span, variable in _spans(trial, build) if span[0] <= key < span[1]}
    if len(found) != 1:  # the compiler's own temporary, or a place that two scopes share
        return finding
    (variable,) = found
    frame = replace(stack[-1], line=variable.line)
    name = re.search(rf"\b{re.escape(variable.name)}\b", sources.line(frame))
    reworded = _reworded(finding, variable)
    return _placed(sources, finding, reworded, (frame,), name.span() if name else None)


def _placed(
    sources: Sources, plain: Finding, worded: Finding, stack: Stack, span: Span | None = None
) -> Finding:
    """Point at the memory, unless provided code only made an object of the student's class."""
    if sources.is_own(stack[0]):
        return sources.placed(worded, stack, span)
    files, provided = sources.trial.files, sources.trial.assignment.all_provided
    texts = (sources.code.get(file, "") for file in files if file not in provided)
    classes = {name for text in texts for names in _CLASS.findall(text) for name in names}
    if classes.intersection(re.findall(r"\w+", sources.line(stack[0]))):
        return plain
    hint = "this memory is the provided code's: if your code is to set it, do so on every path"
    return sources.placed(worded, stack, span, if_provided=hint)


def _reworded(finding: Finding, variable: Variable) -> Finding:
    what, hint = f"`{clip(variable.name, 40)}`", finding.hint
    if variable.member:
        what = f"the member `{clip(variable.member, 40)}` of {what}"
        hint = "give every data member a value, in each constructor or where the class declares it"
    message = f"{what} is used before it has a value, and the output depends on it"
    if variable.is_array:
        message = f"the output depends on elements of {what} that were never given a value"
    return replace(finding, message=message, hint=hint)


def _spans(trial: Trial, build: str) -> Iterator[tuple[tuple[int, int], Variable]]:
    """Yield each variable with the range of its bytes' keys, from the first to past the last."""
    for function, variables in read_variables(trial, _variables(build), _BEYOND).items():
        fixed = max((each.depth for each in variables if each.depth != _BEYOND), default=0)
        for variable in variables:
            size = _BEYOND - fixed if variable.depth == _BEYOND else variable.size
            end = (function << 32) + variable.depth + 1
            yield (end - size, end), variable


def _halve(trial: Trial, run: str, build: str, bounds: Sequence[int]) -> Generator[Run, None, int]:
    """Bisect for the last of `bounds` that changes nothing. The first does not; the last does."""
    low, high = 0, len(bounds) - 1
    while high - low > 1:
        middle = (low + high) // 2
        changes = yield from _changes(trial, run, build, bounds[middle])
        low, high = (low, middle) if changes else (middle, high)
    return bounds[low]


def _changes(trial: Trial, run: str, build: str, bound: int) -> Generator[Run, None, bool]:
    graded = trial.evidence.requests[run]
    assert isinstance(graded, Run)
    asked = fills.filled(graded, fills.telling_fill(trial, run) or "", f"{_tries(run)}{bound}")
    limits = replace(asked.limits, cpu_seconds=_SECONDS, wall_seconds=2 * _SECONDS)
    environment = {**asked.environment, "FILL_BELOW": f"{bound:016x}"}
    yield replace(asked, build=build, limits=limits, environment=environment)
    return fills.differ(trial, run, trial.evidence[asked.id])


def _last_harmless(trial: Trial, run: str) -> int:
    return max(
        int(name.removeprefix(_tries(run)))
        for name, tried in trial.evidence.executions.items()
        if name.startswith(_tries(run)) and not fills.differ(trial, run, tried)
    )


def _variables(build: str) -> str:
    return f"variables of {build}"


def _tries(run: str) -> str:
    return f"{run}\nfilled below "


def _lines(run: str) -> str:
    return f"line of what is unset in {run}"
