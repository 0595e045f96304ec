"""Building the reference and each bug once for the class, and refusing those that cannot work."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from posixpath import basename, dirname, relpath
from typing import TYPE_CHECKING

from grader.assignment.definition import Assignment, Files, Program
from grader.assignment.targets import Target
from grader.build.inspection import Inspector
from grader.build.step import STATIC, UNRESOLVED
from grader.checks.mutation import library
from grader.checks.mutation.definition import PROGRAM_SUFFIX, Bug, Mutation, Variant
from grader.checks.mutation.frameworks import heeding_arguments
from grader.checks.mutation.library import Compiled, DoesNotBuild
from grader.cpp import syntax
from grader.cpp.frameworks import mended
from grader.cpp.sanitizers import builds
from grader.files.settings import Table, closest
from grader.grading.contract.check import Check, Trial
from grader.grading.contract.requests import Request

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation

_STAND_IN = b"typedef int grader_stand_in;\n"  # C allows no empty unit


class _SanitizersWork(Check):
    def gather(self, trial: Trial) -> Iterator[Request]:
        return builds.smoke_test(trial)


def prepared(mutation: Mutation, preparation: Preparation) -> Mutation:
    given = preparation.assignment
    if given.is_handout:
        return replace(mutation, program=_with_own_code(mutation, given))
    table = given.table.table("criteria").table(mutation.name)
    _refuse_if_needed_elsewhere(mutation, table, given)
    grounds = ("mutation", mutation, given.provided, given.solution)
    return preparation.inspector.remember(grounds, lambda: _prepared(mutation, table, preparation))


def _prepared(mutation: Mutation, table: Table, preparation: Preparation) -> Mutation:
    given, inspector, reference = preparation.assignment, preparation.inspector, mutation.reference
    files = {**given.solution, **given.provided, **reference}
    target = inspector.target(mutation.program.target, files)
    _refuse_unused(table, target, given)
    _refuse_students_headers(table, target, reference, given)
    preparation.notify(f"Preparing the planted bugs of {mutation.name}. This happens once.")
    bugs = [replace(b, sanitize=b.sanitize and not target.has_sanitizer) for b in mutation.bugs]
    if target.has_sanitizer or any(bug.sanitize for bug in bugs):
        preparation.collect(_SanitizersWork(()), {}, [mutation.program])

    rights: dict[bool, Variant] = {}
    variants: dict[int, Variant] = {}
    for sanitized in sorted({False, *(bug.sanitize for bug in bugs)}):
        maker = _Maker(inspector, target, reference, mutation.replaced, table, sanitized)
        its = {number: bug for number, bug in enumerate(bugs) if bug.sanitize == sanitized}
        rights[sanitized], made = maker.variants(its)
        variants |= made
    size = max(len(each.library) for each in (*rights.values(), *variants.values()))

    def padded(variant: Variant) -> Variant:
        """Give all libraries one size, with room at the end in which copies of one can differ."""
        return replace(variant, library=variant.library.ljust(size and size + 16, b"\0"))

    right = rights[False]
    flags = library.link_flags(target, right.library) if right.library else ()
    mutation = replace(
        mutation,
        bugs=tuple(replace(bug, variant=padded(variants[n])) for n, bug in enumerate(bugs)),
        right=padded(right),
        right_sanitized=padded(rights.get(True, Variant())),
        link_flags=flags,
    )
    return _with_program(mutation, given)


def _with_program(mutation: Mutation, given: Assignment) -> Mutation:
    """Let `build` build the tests with the reference, unless its messages could quote that."""
    secrets = [name for name in mutation.replaced if mutation.right.files[name] != _STAND_IN]
    cannot_do_without = any(name not in (*given.sources, *given.provided) for name in secrets)
    ours = {**mended(given.provided), **heeding_arguments(mutation.framework, given.provided)}
    if secrets and not cannot_do_without:
        program = _with_own_code(mutation, given)
        return replace(mutation, program=replace(program, files={**ours, **program.files}))
    program = replace(
        mutation.program,
        files={**ours, **mutation.right.files},
        hidden=bool(secrets),
        drop=STATIC,
        link_flags=(*mutation.link_flags, "-s"),
    )
    return replace(mutation, program=program, shares_build=True)


def _with_own_code(mutation: Mutation, given: Assignment) -> Program:
    """Describe a build without the reference, which only shows whether the tests compile."""
    absent = {*mutation.replaced} - {*given.sources, *given.provided}
    files = dict.fromkeys(sorted(absent), _STAND_IN)
    return replace(mutation.program, files=files, link_flags=UNRESOLVED if absent else ())


@dataclass(frozen=True)
class _Maker:
    """This makes the variants that are built with our sanitizers, or else those that are not."""

    inspector: Inspector
    target: Target
    reference: Files
    replaced: tuple[str, ...]
    table: Table
    sanitized: bool

    @cached_property
    def _sources(self) -> list[str]:
        """List the files that the target compiles, and that no other file includes."""
        given = self.inspector.assignment
        code = {**given.solution, **given.provided, **self.reference}
        included = syntax.included_names(code[name] for name in code if syntax.is_code(name))
        found = (unit.source for unit in self.target.units)
        return [n for n in found if n.endswith(syntax.COMPILED) and basename(n) not in included]

    @property
    def _units(self) -> list[str]:
        return [name for name in self.reference if name in self._sources]

    def variants(self, bugs: dict[int, Bug]) -> tuple[Variant, dict[int, Variant]]:
        """Return the reference, and each bug by its number."""
        try:
            code = self._compiled(self.reference, None)
            is_whole, linked = self._first_linked(code)
        except DoesNotBuild as error:
            self.table.refuse("reference", f"does not compile: {error}", "fix it")
        files = dict.fromkeys(code.assembly, _STAND_IN)
        for name in (waiting := [name for name in self.replaced if name not in files]):
            files[name] = self.reference[name]
            included = syntax.included_names([files[name]])
            waiting += (n for n in self.reference if basename(n) in included and n not in waiting)
        files |= {library.HOLLOW: library.hollow(linked)} if linked else {}
        right = Variant(files, linked, self.sanitized)
        return right, {n: self._planted(n, bug, right, code, is_whole) for n, bug in bugs.items()}

    def _planted(self, at: int, bug: Bug, right: Variant, code: Compiled, whole: bool) -> Variant:
        entry, it = self.table.tables("bugs")[at], f'the bug "{bug.name}"'
        unit = bug.file if bug.file in code.assembly else None
        try:
            changed = self._compiled({**self.reference, bug.file: bug.text}, unit)
            changed = replace(code, assembly={**code.assembly, **changed.assembly})
            linked = right.library and library.linked(self.inspector, changed, whole)
        except DoesNotBuild as error:
            entry.refuse("replace", f"{it} does not compile: {error}", "a bug must be valid code")
        if lost := code.symbols - changed.symbols:
            problem = f"{it} leaves {min(lost)} undefined, so tests would not link"
            entry.refuse("replace", problem, "keep each function's name and parameters")
        is_apart = bug.file not in right.files or unit
        if is_apart and linked == right.library:
            problem = f"{it} does not change the compiled code, so no test can catch it"
            hint = f"change what it does; if tests #include {bug.file}, add a solution that does so"
            entry.refuse("replace", problem, hint)
        files = right.files if is_apart else {**right.files, bug.file: bug.text}
        return Variant(files, linked, self.sanitized)

    def _first_linked(self, code: Compiled) -> tuple[bool, bytes]:
        """Link the reference, and say whether it does without the program's other units."""
        if not code.assembly:
            return False, b""
        try:
            return True, library.linked(self.inspector, code, True)
        except DoesNotBuild:
            return False, library.linked(self.inspector, code, False)

    def _compiled(self, reference: Files, only: str | None) -> Compiled:
        """Compile one unit, or else all of the reference, with tests that use its headers."""
        given, toolchain = self.inspector.assignment, self.inspector.sandbox.toolchain
        units = [only] if only else self._units
        files = {**given.solution, **given.provided, **reference}
        files |= {name: b"" for name in self._sources if name not in units}
        files |= {} if only else self._tests()
        flags = (*toolchain.sanitizer_flags, "-D_GLIBCXX_ASSERTIONS", "-O0", "-g0")
        apart = units if "linux" in toolchain.machine else []
        return library.compiled(
            self.inspector, self.target, files, apart, flags if self.sanitized else ()
        )

    def _tests(self) -> dict[str, bytes]:
        """Return the solution's tests, or else a unit that includes the reference's headers."""
        given, reference = self.inspector.assignment, self.reference
        tests = [name for name in self._sources if name not in (*reference, *given.provided)]
        headers = [name for name in self.replaced if name not in self._units]
        if not headers or given.solution:
            return {name: given.solution.get(name, b"") for name in tests if headers}
        inner = syntax.included_names(reference[name] for name in headers)
        outer = [name for name in headers if basename(name) not in inner] or headers[:1]
        return {
            test: "".join(
                f'#include "{relpath(n, dirname(test) or ".")}"\n' for n in outer
            ).encode()
            for test in tests[:1]
        }


def _refuse_unused(table: Table, target: Target, given: Assignment) -> None:
    known = (*given.sources, *given.provided, *target.files)
    stated = table.table("reference")
    for name in (name for name in stated.values if name not in known):
        meant = closest(name, known, 0.8)
        if meant or given.solution or name.endswith(syntax.COMPILED):
            hint = f"did you mean {meant}?" if meant else "give it the name that the build uses"
            stated.refuse(name, f"the build of {target.name} never reads this", hint)


def _refuse_students_headers(
    table: Table, target: Target, reference: Files, given: Assignment
) -> None:
    """Stop where the reference reaches a student's header by way of a provided one."""
    for unit in (unit for unit in target.units if unit.source in reference):
        for header in (n for n in unit.headers if n in given.sources and n not in reference):
            problem = f"{unit.source} reads {header}, which each student writes differently"
            table.refuse("reference", problem, f"add your own {header} to it")


def _refuse_if_needed_elsewhere(mutation: Mutation, table: Table, given: Assignment) -> None:
    others = (each for each in given.programs.values() if not each.name.endswith(PROGRAM_SUFFIX))
    for program in others:
        for path in given.target(program.target).files:
            if path in mutation.paths and path not in given.sources:
                problem = f"{path} is always hidden, but {program.target} is built from it too"
                table.refuse("reference", problem, "provide a copy, if students may read it")
