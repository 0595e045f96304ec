"""Tell from a loop's tokens what its end depends on."""

from __future__ import annotations

import re

from grader.cpp.tracing.loops import Loop
from grader.cpp.tracing.read_calls import reads_in

_EXITS = {"break", "return", "goto", "exit", "throw"}
_CALLS_OR_READS = re.compile(r"\b(?!size |length |strlen )\w+ \(|> >|\bcin\b")
_STEP = r"@ (?:\+ \+|- -|[-+] = \d+|= @ [-+] \d+)|(?:\+ \+|- -) @"
_MAY_CHANGE = re.compile(
    r"@ (?:\[ [^;]*?\] |\. \w+ |- > \w+ )*(?:[-+*/%|&^] )?= (?!=)"
    r"|@ \. (?!size |length )\w+ \(|[(,=] & @"
    r"|\b(?!printf |if |while |switch |strlen )\w+ \( (?:[^;]*, )?@ [,)]"
)


def may_wait_for_input(loop: Loop) -> bool:
    """Tell whether what a loop reads may decide when it ends."""
    condition = " ".join(loop.condition)
    is_stuck_count = bool(re.fullmatch(r"\w+ [<>] [^&|]*", condition)) and not advances(loop)
    if _CALLS_OR_READS.search(condition) or (_EXITS & {*loop.words} and not is_stuck_count):
        return True
    targets = {n for read, _ in reads_in((*loop.words, "")) for t in read.targets(0) for n in t}
    names = filter(str.isidentifier, loop.condition)
    return any(name in targets or _may_follow_input(loop, name) for name in names)


def advances(loop: Loop) -> bool:
    """Tell whether a loop steps the first name in its condition, as it would a counter."""
    counter = next(filter(str.isidentifier, loop.condition), "")
    return loop.counted or bool(re.search(_STEP, _code(loop, counter)))


def _may_follow_input(loop: Loop, name: str) -> bool:
    """Tell whether a loop may change a name, other than by the same step on every pass."""
    code = _code(loop, name)
    branch = re.search(r"\b(?:if|switch)\b|\?", code)
    body = code.partition(" ) ")[2] if loop.words[0] != "do" else code
    is_chosen = branch and re.search(_STEP, body[body.find(branch[0]) :])
    return bool(is_chosen or _MAY_CHANGE.search(re.sub(_STEP, "", code)))


def _code(loop: Loop, name: str) -> str:
    """Join a loop's tokens, with a name as `@` and without the text of strings."""
    return " ".join("@" if word == name else '""' if '"' in word else word for word in loop.words)
