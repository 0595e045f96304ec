"""Name the slip behind a bad value, where the source or the compiler's warnings show it.

The sanitizers see only its effect, such as a null pointer, whose usual cure would be wrong.
"""

from __future__ import annotations

import re
from dataclasses import replace

from grader.cpp import syntax
from grader.cpp.sanitizers.scene import MEMORY_ERROR, Scene
from grader.cpp.tracing.formats import mismatches
from grader.cpp.tracing.read_calls import reads_at
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Build
from grader.model import Finding
from grader.text.shown import clip, decode

_WARNING = re.compile(
    r"^([^:\n]+):(\d{1,9}):\d+: (error|warning): (.*) \[-W(?:error=|error,-W)?([\w-]+)=?\]$", re.M
)
_OF_BAD_VALUES = re.compile(
    r"format|(?:maybe-|sometimes-)?uninitialized|int-conversion|incompatible-pointer-types"
    r"|int-to-pointer-cast|div(?:ision)?-by-zero|nonnull"
)
_RETURNS_LOCAL = "-Wreturn-local-addr"


def named_slip(scene: Scene, found: Finding) -> Finding | None:
    """Reword a finding as the slip that caused it, if the student's line shows one."""
    if not (scene.stack and scene.sources.is_own(scene.stack[0])):
        return None
    return _missing_ampersand(scene) or _read_too_late(scene, found)


def beside_warnings(scene: Scene, found: Finding) -> Finding:
    """Withdraw a finding's hint if the compiler warned of the bad value, and quote it if unseen."""
    warnings = [each for log in scene.sources.trial.once(_logs) for each in _WARNING.findall(log)]
    here = [
        (level, text)
        for file, line, level, text, flag in warnings
        if _OF_BAD_VALUES.fullmatch(flag)
        and int(line) == found.line
        and found.file in syntax.files_ending_in(file, scene.sources.trial.files)
    ]
    if here:
        is_shown = any(level == "error" for level, _ in here)
        quoted = () if is_shown else (f"compiler warning: {clip(here[0][1], 200)}",)
        return replace(found, hint="", detail=(*found.detail, *quoted))
    returns = [(file, line) for file, line, *_, flag in warnings if f"-W{flag}" == _RETURNS_LOCAL]
    if returns and scene.report.of_null:  # g++ returns null in place of that address
        file, line = returns[0]
        said = (
            f"{clip(file)} line {line} returns a local variable's address, so its caller gets null"
        )
        return replace(found, hint="", detail=(*found.detail, said))
    return found


def _logs(trial: Trial) -> list[str]:
    """List what the graded builds of the shown programs printed."""
    builds = (each for each in trial.evidence.requests.values() if isinstance(each, Build))
    shown = (b for b in builds if b.graded and not trial.assignment.program_named(b.program).hidden)
    return [decode(trial.evidence[build.id].stdout) for build in shown]


def _missing_ampersand(scene: Scene) -> Finding | None:
    if not (scene.report.text.startswith("SEGV") and scene.in_library):
        return None
    frame, sources = scene.stack[0], scene.sources
    here = reads_at(sources.code.get(frame.file, ""), frame.line)
    names = [
        clip("".join(each.argument), 40)
        for each in mismatches(sources.trial, sources.program, frame.file)
        if each.lacks_ampersand and each.call in here
    ]
    if not names:
        return None
    message = f"this gives scanf the value of `{names[0]}`, where it needs the address"
    hint = "write " + ", ".join(f"`&{name}`" for name in names)
    return scene.finding(MEMORY_ERROR, message, hint)


def _read_too_late(scene: Scene, found: Finding) -> Finding | None:
    """Name a size or a divisor that is first read further down its function."""
    said = scene.report.text
    if said.startswith("variable length array"):
        names, cure = re.findall(r"\[ *(\w+) *\]", scene.line), "declare the array"
    elif said.startswith("division by zero"):
        names, cure = [scene.divisor], "divide"
    else:
        return None
    frame = scene.stack[0]
    lines = scene.sources.code.get(frame.file, "").split("\n")
    for name in filter(str.isidentifier, names):
        reads = re.compile(rf"scanf.*& *{name}\b|cin *>>(?:.*>>)? *{name}\b")
        first = next((n for n, line in enumerate(lines, 1) if reads.search(line)), 0)
        if first > frame.line and _stays_in_block("\n".join(lines[frame.line - 1 : first - 1])):
            return replace(
                found, hint=f"`{name}` is not read until line {first}: {cure} after that"
            )
    return None


def _stays_in_block(code: str) -> bool:
    words = ["{", *syntax.tokens(code), ""]
    return syntax.closing(words, 0) == len(words) - 1
