"""Which of a student's files go into a build, and which of them we have to link ourselves."""

from __future__ import annotations

from fnmatch import fnmatchcase
from posixpath import basename, splitext

from grader.assignment.definition import Assignment, Files
from grader.assignment.targets import Target
from grader.build.macros import changed_names
from grader.cpp import syntax

# Beside list.cpp, make's built-in rules would prefer a list.c, and skip the flags.
_MAKES_SUFFIXES = ("", ".o", ".c", ".cc", ".C", ".cpp", ".s", ".S", ".sh", ".l", ".y", ".w")


def usable(files: Files, assignment: Assignment, target: Target) -> dict[str, bytes]:
    """Leave out a student's further files that would take the place of something else."""
    named = (*assignment.sources, *assignment.all_provided)
    stems = {splitext(name)[0] for name in named if name.endswith(syntax.COMPILED)}

    def misleads(name: str) -> bool:
        stem, suffix = splitext(name)
        if name in target.products and name not in target.files:
            return not syntax.is_code(name)
        if any(path.endswith(f"/{basename(name)}") for path in target.system_files):
            return bool(changed_names({name: files[name]}, assignment.protected_names))
        is_program = stem == target.name and suffix not in syntax.UNITS
        return suffix in _MAKES_SUFFIXES and (stem in stems or is_program)

    return {name: data for name, data in files.items() if name in named or not misleads(name)}


def unbuilt(files: Files, assignment: Assignment, target: Target) -> list[str]:
    """List a student's units that a target does not compile, and that no file includes."""
    found = [
        name
        for name in sorted(files)
        if name.endswith(syntax.COMPILED)
        and name not in target.files
        and not any(fnmatchcase(name, glob) for glob in target.wildcards)
    ]
    code = {**files, **assignment.all_provided} if found else {}
    included = syntax.included_names(data for name, data in code.items() if syntax.is_code(name))
    return [name for name in found if basename(name) not in included]


def to_link(files: Files, assignment: Assignment, target: Target) -> tuple[str, ...]:
    """List the optional units to add to the command that links a target.

    That command must compile too, or it may lack the flags. With several programs, a file that
    one of them needs could stop the others.
    """
    globs = [glob for glob in assignment.optional if glob.endswith(syntax.COMPILED)]
    compiles = any(basename(unit.output) == target.linked for unit in target.units)
    if not (globs and compiles and len(assignment.targets) == 1) or target.wildcards:
        return ()
    further = (n for n in unbuilt(files, assignment, target) if n not in assignment.sources)
    return tuple(name for name in further if any(fnmatchcase(name, glob) for glob in globs))
