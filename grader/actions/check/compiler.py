"""Say when work was built with another compiler than its assignment promises."""

from __future__ import annotations

from dataclasses import replace

from grader.checks.build import BuildCheck
from grader.model import Finding, Result
from grader.sandbox.toolchain import satisfies


def compiler_note(used: str, wanted: str) -> Finding | None:
    if not used or satisfies(used, wanted):
        return None
    return Finding(
        "compiler-differs",
        f"this was built with {used}, but the assignment is graded with {wanted}",
        "compilers warn about different things, and with -Werror a warning stops the build; "
        f"to be sure, check with {wanted} too, on the course's server or with --sandbox docker",
    )


def doubting_build(result: Result, note: Finding) -> Result:
    """Send work to review if its build cost points, as it may not have with the right compiler."""
    builds = (each for each in result.criteria if each.id == BuildCheck.kind and each.findings)
    stopped = any(each.status == "skipped" for each in result.criteria)
    if not any(each.status == "failed" and (each.lost_points or stopped) for each in builds):
        return result
    private = "grade with that compiler, or change build.compiler in assignment.toml"
    doubt = replace(note, hint="an instructor will look", review=True, private=private)
    return replace(result, notes=(*result.notes, doubt))
