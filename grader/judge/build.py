"""The `build` criterion."""

from __future__ import annotations

import re
from collections.abc import Mapping

from grader.evidence import Evidence, Execution
from grader.limits import Limits, size_text
from grader.model import Finding, Mark

_TOOL = rb"(?:cc1plus|g\+\+|collect2|\S*\b(?:as|ld)): "
_OUT_OF_MEMORY = re.compile(
    rb"^(?:virtual memory exhausted|" + _TOOL + rb".*(?:out of memory|memory exhausted))", re.M
)
_TOO_LARGE = re.compile(rb"^" + _TOOL + rb".*(?:File size limit|No space left)", re.M)
_TOO_DEEP = re.compile(rb"^g\+\+: internal compiler error: Segmentation fault", re.M)
_HINT = (
    "look for a file that includes itself, an #include of something that is not a header, a "
    "template or macro that expands without end, or a huge array with an initialiser"
)


def judge_build(evidence: Evidence, sources: Mapping[str, str], limits: Limits) -> Mark:
    if evidence.strict.succeeded:
        return Mark()
    from grader.judge.diagnostics import explain

    if evidence.build.succeeded:
        warnings = explain("compile-warning", _log(evidence.strict), sources)
        return Mark(warnings, summary="the rest was graded without -Werror")
    if problem := _exceeded(evidence.build, limits):
        return Mark((Finding("compile-limit", f"the compiler {problem}", _HINT),))
    return Mark(explain("compile-error", _log(evidence.build), sources), summary="does not compile")


def _log(build: Execution) -> str:
    return build.stdout.decode(errors="replace")


def _exceeded(build: Execution, limits: Limits) -> str | None:
    if build.ending == "cpu":
        return f"had not finished after {limits.cpu_seconds:g} s of processor time"
    if build.ending == "wall":
        return f"had not finished after {limits.wall_seconds:g} s"
    if build.ending == "memory" or _OUT_OF_MEMORY.search(build.stdout):
        return f"needed more than {size_text(limits.memory_bytes)} of memory"
    if _TOO_LARGE.search(build.stdout):
        return f"produced a file larger than {size_text(limits.file_bytes)}"
    if _TOO_DEEP.search(build.stdout):
        return "crashed on this source, most likely because it nests too deeply"
    return None
