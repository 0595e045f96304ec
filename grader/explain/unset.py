"""Find which variable, or which allocation, is the unset memory that the output depends on.

Every byte that is filled has a key (cpp/runtime/fill.h). We give the telling value to those below
a bound, and halve our way to the bound at which the output changes.
"""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from grader.checks.run import fills, run_name
from grader.cpp.probe.executable import end_address
from grader.cpp.tracing.formats import check_formats
from grader.cpp.tracing.frames import Lines, Stack, look_up
from grader.cpp.tracing.pointing import Sources, Span
from grader.cpp.tracing.variables import Variable, list_variables, read_variables
from grader.explain import cures
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request, Run
from grader.model import Case, Finding

_HEAP = 1 << 63
_BEYOND = (1 << 31) - 1
_CLASS = re.compile(r"\b(?:class|struct) (\w+)\s*[:{]|\b(\w+)(?:<[^<>]*>)?::\2\s*\(")
_BELOW = "\nfilled below "
_SECONDS = 1.0
"""Each try gets this many seconds. A slower program is not searched."""
_MOST_SEARCHES = 4
"""Past this many whole searches, a case is only tried against the memory that they found."""

Bounds = tuple[int, int]
"""These are the first key of some memory, and the key just past its last."""
Spans = Sequence[tuple[Bounds, Variable]]


def search(trial: Trial, cases: Sequence[Case], build: str) -> Iterator[Request]:
    """Look for the memory behind each case. Two tries confirm what an earlier case has found."""
    yield list_variables(_variables(build), build)
    edges = {edge for span, _ in _spans(trial, build) for edge in span}
    in_frames = sorted({0, _HEAP, *edges})
    in_heap = range(_HEAP, _HEAP + end_address(trial.evidence[build]) + 1)
    known: list[Bounds] = []
    searches = 0
    for run in map(run_name, cases):
        found = yield from _first_change(trial, run, build, known)
        if not found and searches < _MOST_SEARCHES:
            searches += 1
            found = yield from _first_change(trial, run, build, (in_frames, in_heap))
            if found:
                known.append(found)
                key = found[0]
                address = key - _HEAP if key >= _HEAP else key >> 32
                yield look_up(_lines(build, found), build, [address])
    if any(low < _HEAP for low, _ in known):
        yield from check_formats(trial, cases[0].program)


def named(trial: Trial, findings: Sequence[tuple[Case, Finding]], build: str) -> Iterator[Finding]:
    """Yield each finding, with the place and the words of its memory if that was found."""
    spans = list(_spans(trial, build))
    found = [(case, _found(trial, run_name(case), build)) for case, _ in findings]
    for (case, bounds), (_, finding) in zip(found, findings, strict=True):
        alike = [other for other, its in found if its == bounds and other.hidden <= case.hidden]
        yield _named(trial, [case, *alike], finding, build, bounds, spans) if bounds else finding


def _named(
    trial: Trial, cases: Sequence[Case], finding: Finding, build: str, bounds: Bounds, spans: Spans
) -> Finding:
    (stack,) = Lines.read(trial, _lines(build, bounds)).frames.values()
    sources, key = Sources(trial, cases[0].program), bounds[0]
    if not stack:
        return finding
    if key >= _HEAP:
        return _placed(sources, finding, cures.for_block(sources, cases, finding, stack[0]), stack)
    found = {variable for span, variable in spans if span[0] <= key < span[1]}
    if len(found) != 1:  # the compiler's own temporary, or a place that two scopes share
        return finding
    (variable,) = found
    frame = replace(stack[-1], line=variable.line)
    name = re.search(rf"\b{re.escape(variable.name)}\b", sources.line(frame))
    worded = cures.for_variable(sources, cases, finding, variable, frame)
    placed = _placed(sources, finding, worded, (frame,), name.span() if name else None)
    return replace(placed, within=f"declared {placed.within}") if placed.file else placed


def _placed(
    sources: Sources, plain: Finding, worded: Finding, stack: Stack, span: Span | None = None
) -> Finding:
    """Point at the memory, unless provided code only made an object of the student's class."""
    # `struct Item one;` looks like the head of a class, but here it declares the name at `span`.
    if sources.is_own(stack[0]) or (span and not sources.is_provided(stack[0].file)):
        return sources.placed(worded, stack, span)
    files, provided = sources.trial.files, sources.trial.assignment.all_provided
    texts = (sources.code.get(file, "") for file in files if file not in provided)
    classes = {name for text in texts for names in _CLASS.findall(text) for name in names}
    if classes.intersection(re.findall(r"\w+", sources.line(stack[0]))):
        return plain
    hint = "this memory is the provided code's: if your code is to set it, do so on every path"
    if worded.hint == cures.TERMINATOR_HINT:
        hint = "if your code writes this text, store a `'\\0'` right after its last character"
    return sources.placed(worded, stack, span, if_provided=hint)


def _spans(trial: Trial, build: str) -> Iterator[tuple[Bounds, Variable]]:
    """Yield each variable with the range of its bytes' keys, from the first to past the last."""
    for function, variables in read_variables(trial, _variables(build), _BEYOND).items():
        fixed = max((each.depth for each in variables if each.depth != _BEYOND), default=0)
        for variable in variables:
            size = _BEYOND - fixed if variable.depth == _BEYOND else variable.size
            end = (function << 32) + variable.depth + 1
            yield (end - size, end), variable


def _first_change(
    trial: Trial, run: str, build: str, ranges: Sequence[Sequence[int]]
) -> Generator[Run, None, Bounds | None]:
    """Bisect the first of `ranges` within which the output changes, for the bounds on each side."""
    for bounds in ranges:
        low, high = 0, len(bounds) - 1
        if (yield from _changes(trial, run, build, bounds[low])):
            continue
        if not (yield from _changes(trial, run, build, bounds[high])):
            continue
        while high - low > 1:
            middle = (low + high) // 2
            changes = yield from _changes(trial, run, build, bounds[middle])
            low, high = (low, middle) if changes else (middle, high)
        return bounds[low], bounds[high]
    return None


def _changes(trial: Trial, run: str, build: str, bound: int) -> Generator[Run, None, bool]:
    graded = trial.evidence.requests[run]
    assert isinstance(graded, Run)
    asked = fills.filled(graded, fills.telling_fill(trial, run) or "", _try(run, bound))
    if asked.id not in trial.evidence:
        limits = replace(asked.limits, cpu_seconds=_SECONDS, wall_seconds=2 * _SECONDS)
        environment = {**asked.environment, "FILL_BELOW": f"{bound:016x}"}
        yield replace(asked, build=build, limits=limits, environment=environment)
    return fills.differ(trial, run, trial.evidence[asked.id])


def _found(trial: Trial, run: str, build: str) -> Bounds | None:
    """Return the bounds within which the output changes, if the tries have closed in on any."""
    tries = {
        bound: fills.differ(trial, run, trial.evidence[_try(run, bound)])
        for bound in trial.once(_bounds_tried).get(run, ())
    }
    for low, high in pairwise(sorted(tries)):
        if tries[high] and not tries[low] and _lines(build, (low, high)) in trial.evidence:
            return low, high
    return None


def _variables(build: str) -> str:
    return f"variables of {build}"


def _try(run: str, bound: int) -> str:
    return f"{run}{_BELOW}{bound}"


def _bounds_tried(trial: Trial) -> dict[str, list[int]]:
    tried: dict[str, list[int]] = {}
    for run, below, bound in (name.rpartition(_BELOW) for name in trial.evidence.executions):
        if below:
            tried.setdefault(run, []).append(int(bound))
    return tried


def _lines(build: str, bounds: Bounds) -> str:
    return f"line of the unset memory at {bounds} in {build}"
