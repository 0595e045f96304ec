"""Why a build failed: a warning, an error, a limit or a missing file."""

from __future__ import annotations

import re
from dataclasses import replace
from posixpath import basename

from grader.grading.contract.check import Trial
from grader.model import Finding, Mark
from grader.sandbox.execution import Execution
from grader.sandbox.limits import Limits, size_text
from grader.text.shown import clip, decode, plural

_TOOL = rb"(?:cc1(?:plus)?|g\+\+|g?cc|collect2|\S*\b(?:as|ld)): "
_OUT_OF_MEMORY = re.compile(
    rb"^(?:virtual memory exhausted|" + _TOOL + rb".*(?:out of memory|memory exhausted))", re.M
)
_TOO_LARGE = re.compile(rb"^" + _TOOL + rb".*(?:File size limit|No space left)", re.M)
_TOO_DEEP = re.compile(rb"^g\+\+: internal compiler error: Segmentation fault", re.M)
# A source can print the words above, but must then fail by an error, as no real limit does.
_REFUSED = re.compile(rb": error: |(?<!g\+\+)(?<!collect2): fatal error: ", re.I)
# make has the last word, so no source can imitate this.
_ABSENT = re.compile(
    rb"\nmake(?:\[\d+\])?: \*\*\* No rule to make target [`']([^'\n]+)'[^\n]*Stop\.\n"
    rb"(?:make(?:\[\d+\])?: \*\*\* \[[^\n]*\] Error 2\n)*\Z"
)
_STUB = re.compile(rb"^(\S+):1:\d+: error: (?:#error )?\1 is absent$", re.M)  # see absent.cmake
_HINT = (
    "look for a file that includes itself, an #include of something that is not a header, a "
    "template or macro that expands without end, or a huge array with an initialiser"
)


def judge_build(strict: Execution, last: Execution, trial: Trial, program: str) -> Mark:
    """Mark a program's build. `last` is the build without -Werror, if there was one."""
    if strict.succeeded:
        return Mark()
    from grader.checks.build.diagnostics import diagnose

    files = trial.files_of(program)
    sources = {name: data.decode(errors="replace") for name, data in files.items()}
    provided, doubt = trial.assignment.all_provided, trial.evidence.doubt
    if last.succeeded:
        warnings = diagnose("compile-warning", _log(strict), sources, provided)
        return Mark(
            warnings.findings,
            summary=f"the rest was graded without -Werror{_more(warnings.left_out)}",
        )
    if unsent := _unsent(last, trial, program):
        hint = "hand it in under that name; any program that does not need it is still graded"
        message = f"{' and '.join(unsent)} {'were' if unsent[1:] else 'was'} not found"
        return Mark((Finding("source-missing", message, hint),))
    absent = _ABSENT.search(b"\n" + last.stdout) or _STUB.search(last.stdout)
    if absent and decode(absent[1]) not in files:
        given = trial.assignment
        if given.program_named(program).extra_credit and given.may_add(basename(decode(absent[1]))):
            message = f"{clip(absent[1])} was not found"
            return Mark((Finding("source-missing", message, "hand it in under that name"),))
        message = f"the build needs {clip(absent[1])}, which is not among the files to build"
        hint = "hand it in and #include it, if it is yours to write; an instructor will look"
        return Mark((Finding("source-missing", message, hint, review=True),))
    if problem := _exceeded(last, trial.assignment.build_limits):
        mark = Mark((Finding("compile-limit", f"the compiler {problem}", _HINT),))
    else:
        errors = diagnose("compile-error", _log(last), sources, provided)
        mark = Mark(errors.findings, summary=f"does not compile{_more(errors.left_out)}")
    if not doubt:
        return mark
    first, *others = mark.findings
    detail = (*first.detail, f"an instructor will look: {doubt}")
    return replace(mark, findings=(replace(first, detail=detail, review=True), *others))


def _more(left_out: int) -> str:
    return f"; {plural(left_out, 'more message')} not shown" if left_out else ""


def _unsent(build: Execution, trial: Trial, program: str) -> list[str]:
    """List the sources that a program needs, and that the student did not hand in."""
    given = trial.assignment
    absent = [name for name in given.sources if name not in trial.files]
    needed = given.sources_of(given.target_of(program))
    words = {basename(word) for word in re.findall(r"[\w./+-]+", _log(build))}
    wanting = re.search(r"undefined|No rule to make", _log(build))
    return [name for name in absent if basename(name) in words or (wanting and name in needed)]


def _log(build: Execution) -> str:
    return build.stdout.decode(errors="replace")


def _exceeded(build: Execution, limits: Limits) -> str | None:
    if build.ending == "cpu":
        return f"had not finished after {limits.cpu_seconds:g} s of processor time"
    if build.ending == "wall":
        return f"had not finished after {limits.wall_seconds:g} s"
    cut_short = len(build.stdout) >= limits.output_bytes
    said = b"" if cut_short or _REFUSED.search(build.stdout) else build.stdout
    if build.ending == "memory" or _OUT_OF_MEMORY.search(said):
        return f"needed more than {size_text(limits.memory_bytes)} of memory"
    if _TOO_LARGE.search(said):
        return f"produced a file larger than {size_text(limits.file_bytes)}"
    if _TOO_DEEP.search(said):
        return "crashed on this source, most likely because it nests too deeply"
    return None
