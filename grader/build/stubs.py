"""Running an assignment's build on stubs, with nothing of any student's in reach."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.assignment.definition import Assignment
from grader.assignment.targets import Target
from grader.build.step import OWN_FOLDER, UNRESOLVED, WERROR, Build, build_step, script
from grader.cpp import syntax
from grader.sandbox.limits import MIB
from grader.sandbox.runner.protocol import Step
from grader.sandbox.toolchain import Toolchain

STUB_RULES = f"{OWN_FOLDER}/stubs.mk"
RAN = f"{OWN_FOLDER}/ran"
"""The file that a program of stubs leaves, if the build runs it."""
_RECORD_BYTES = 96 * MIB
_CODE = " ".join(f"%{suffix}" for suffix in (".o", *syntax.HEADERS, *syntax.COMPILED))
# A makefile may name files that only a real submission has. Each is made empty. Only code gets a
# folder made for it: one made for `-include obj/*.d` would keep the folder's own rule from running.
_TOUCH = (
    "\n\t@[ -e $@ -o $@ = '$(filter $@,$(MAKECMDGOALS))' ] ||"
    f" {{{{ $(if $(filter {_CODE},$@),mkdir -p $(@D) &&,[ ! -d $(@D) ] ||) {{}}; }}}}\n"
)
RULES = (
    "".join(f"%{suffix}:{_TOUCH.format(': > $@')}" for suffix in syntax.HEADERS)
    + ".DEFAULT:"
    + _TOUCH.format("$(if $(filter %.o,$@),cc -c -xc /dev/null -o $@,: > $@)")
).encode()


def stub_step(
    assignment: Assignment,
    target: Target,
    provided: Mapping[str, bytes],
    toolchain: Toolchain,
    ask: Sequence[str],
    flags: tuple[str, ...] = (),
) -> Step:
    """Make a step that asks the compiler about each source, and then compiles stub.c instead.

    Each of the students' sources that `provided` lacks is empty, and `flags` are for the stubs
    alone. The step prints the record.
    """
    files = dict.fromkeys((*assignment.sources, *assignment.folders), b"") | dict(provided)
    has_objects = any(map(syntax.is_binary, provided.values()))
    build = Build(
        "stubs",
        replace(target, linked=""),
        assignment.makefile,
        files,
        replace(assignment.build_limits, output_bytes=_RECORD_BYTES, file_bytes=_RECORD_BYTES),
        flags=("-w",),
        drop=(*WERROR, "-Wl,*-wrap*"),  # no stub has what those put in the library's place
        link_flags=UNRESOLVED if has_objects else (),
        arguments=assignment.build_arguments,
        executable=assignment.executable_in(),
    )
    asked = build_step(build, toolchain)
    asked["files"] |= {f"{OWN_FOLDER}/stub": script("stub.c"), STUB_RULES: RULES}
    asked["environment"] |= {"GRADER_ASK": "\n".join(ask), "GRADER_STUB_FLAGS": "\n".join(flags)}
    asked["streams"] = "pipe"
    return asked
