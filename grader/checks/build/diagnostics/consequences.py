"""Hold back the faults that an earlier error may have caused. This changes only what is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from grader.checks.build.diagnostics.diagnostic import Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.faults import Fault
from grader.checks.build.diagnostics.slips.spelling import USING
from grader.checks.build.diagnostics.words import Function
from grader.cpp import syntax

_NO_TYPE = re.compile(r"does not name a|unknown type name|has not been declared|incomplete type")
_NO_NAME = re.compile(r"not declared|undeclared|not a member of 'std'|no template named")
_AS_TYPE = re.compile(r"\w+\s*(?:<.*>|::|[*&\s]+[A-Za-z_])")


def sure_faults(faults: Sequence[Fault], program: ProgramFacts) -> Iterator[Fault]:
    """Yield the first fault, its repeats, and each later one that stands without those before."""
    has_own = any(each.place and not (each.warning or each.in_library) for each, _ in faults)
    breaks: list[Fault] = []
    kinds: set[str] = set()
    for fault in faults:
        diagnostic, advice = fault
        if has_own and diagnostic.in_library and diagnostic.marked.lstrip("‸ \t").startswith("#"):
            continue
        if advice.kind in kinds or not any(_may_cause(each, fault, program) for each in breaks):
            kinds.add(advice.kind)
            yield fault
        if _misleads(fault):
            breaks.append(fault)


def _misleads(fault: Fault) -> bool:
    """Tell whether an error upsets the parsing, or leaves a declaration without its type."""
    diagnostic, advice = fault
    if diagnostic.warning or advice.blame or not diagnostic.place:
        return False
    declares = _AS_TYPE.match(diagnostic.after) or re.search(r"\bauto\b|<\s*$", diagnostic.before)
    is_untyped = _NO_TYPE.search(diagnostic.text) or (declares and _NO_NAME.search(diagnostic.text))
    return advice.upsets != "line" or bool(is_untyped)


def _may_cause(earlier: Fault, later: Fault, program: ProgramFacts) -> bool:
    broken, place = earlier[0].place, later[0].place
    if later[1].certain:
        return (earlier[1].kind, later[1].kind) == (USING, "std")
    if not (broken and place):
        return False
    if broken.file != place.file and not any(
        each.file.endswith(syntax.HEADERS) for each in (broken, place)
    ):
        return False
    # What a function's body declares is seen nowhere else, but any other declaration may be.
    body = _body(earlier[0], program)
    return not body or (broken.file == place.file and body == _body(later[0], program))


def _body(diagnostic: Diagnostic, program: ProgramFacts) -> Function | None:
    """Find the function whose body holds a diagnostic."""
    if not diagnostic.place:
        return None
    words = program.words(diagnostic.place.file)
    function = words.function(at := words.index(diagnostic.place))
    return function if function and at >= function.body.start else None
