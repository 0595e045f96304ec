"""The stage that runs once for an assignment and a toolchain, before any submission is read."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from grader.assignment.definition import Assignment, Files, Program
from grader.assignment.solution import read_solution
from grader.assignment.targets import Target
from grader.build.header_flags import header_flags, standard_in
from grader.build.inspection import Inspector
from grader.build.macros import protected_names
from grader.build.prebuilt import Prebuilt
from grader.build.smoke_test import with_packages
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.errors import GraderFault
from grader.files.cache import Cache
from grader.grading.bench import Bench
from grader.grading.collect import collect
from grader.grading.contract.check import Check, Plan
from grader.grading.contract.evidence import Evidence
from grader.grading.line_preparation import with_lines_prepared
from grader.grading.setting_aside import with_hidden_set_aside
from grader.sandbox.base import Notify, Sandbox
from grader.text.shown import decode

RETRY_PAUSE_SECONDS = 1.0


@dataclass(frozen=True)
class Preparation:
    """What `Check.prepare` is given. Nothing of any student's is in its reach."""

    assignment: Assignment
    """The assignment with its targets inspected, and with nothing hidden yet."""
    inspector: Inspector
    notify: Notify
    earlier: tuple[Check, ...] = ()
    """The checks that come before this one, already prepared."""

    def collect(self, check: Check, files: Files, programs: Iterable[Program]) -> Evidence:
        """Do what a check asks for, with `files` as the submission. This is not cached."""
        given = replace(self.assignment, programs={each.name: each for each in programs})
        return self.evidence(files, Plan(given, (check,)))

    def evidence(self, files: Files, plan: Plan) -> Evidence:
        sandbox = self.inspector.sandbox
        prebuilt = Prebuilt(plan.assignment, sandbox, self.inspector.cache, self.notify)
        evidence = collect(files, plan, sandbox, bench=Bench(plan, sandbox, [prebuilt]))
        if any(execution.disturbed for execution in evidence.executions.values()):
            hint = "run the same command again when it is quieter"
            raise GraderFault("this machine was too busy to prepare the assignment", hint)
        return evidence


def prepare(
    plan: Plan,
    sandbox: Sandbox,
    cache: Cache,
    notify: Notify = lambda text: None,
    read_cache: bool = True,
) -> tuple[Plan, Sandbox]:
    """Inspect the build, let each check prepare, and set aside what is hidden.

    The sandbox that is returned names the compiler which the build runs. A build that cannot
    work is a `GraderFault`, and a mistake in assignment.toml is an `InputError`.
    """
    if plan.assignment.targets:
        return plan, sandbox
    try:
        return _prepare(plan, sandbox, cache, notify, read_cache)
    except GraderFault:  # the sandbox may have failed only once
        time.sleep(RETRY_PAUSE_SECONDS)
        return _prepare(plan, sandbox, cache, notify, read_cache)


def _prepare(
    plan: Plan, sandbox: Sandbox, cache: Cache, notify: Notify, read_cache: bool
) -> tuple[Plan, Sandbox]:
    automatic = sum((each.points for each in plan.criteria if not each.manual), Fraction())
    given = replace(plan.assignment, solution=read_solution(plan.assignment, automatic))
    try:
        inspector = Inspector(given, sandbox, cache, read_cache)
        given = plan.with_programs(with_lines_prepared(inspector)).assignment
        given, inspector = _inspected(replace(inspector, assignment=given))
        _refuse_unusable(given)
        compiler = _compiler(given)
        units = (unit for target in given.targets.values() for unit in target.units)
        flags = header_flags(units) if compiler == sandbox.toolchain.compiler else None
        given = replace(given, protected_names=_protected(given, inspector), header_flags=flags)
        fitted = sandbox.fitted(compiler, standard_in(flags or ()))
        preparation = Preparation(given, replace(inspector, sandbox=fitted), notify)
        checks: tuple[Check, ...] = ()
        for check in plan.checks:
            checks += (check.prepare(replace(preparation, earlier=checks)),)
        plan = replace(plan, checks=checks).with_programs(given)
        run_solution = partial(preparation.evidence, given.solution)
        plan = replace(plan, assignment=with_hidden_set_aside(plan, inspector, run_solution))
    except GraderFault as fault:
        raise with_packages(fault, given, sandbox) from None
    return plan, fitted


def _inspected(inspector: Inspector) -> tuple[Assignment, Inspector]:
    """Inspect each target, without any provided file that the build would itself make."""
    given = inspector.assignment
    names = dict.fromkeys(program.target for program in given.programs.values())
    surveys = {name: inspector.survey(name, given.provided) for name in names}
    left_over = {file for _, products in surveys.values() for file in products}
    provided = {name: data for name, data in given.provided.items() if name not in left_over}
    files = {**given.solution, **provided}
    targets = {
        name: replace(inspector.target(name, files), wildcards=surveys[name][0]) for name in names
    }
    given = replace(given, provided=provided, targets=targets)
    return given, replace(inspector, assignment=given)


def _refuse_unusable(given: Assignment) -> None:
    """Stop at a build that would fail every student, or that would pass them without their work."""
    units = [unit for target in given.targets.values() for unit in target.units]
    absent = {name for unit in units for name in unit.absent}
    code = {file for unit in units if absent for file in unit.files if file in given.provided}
    for file in sorted(code):
        for include in syntax.includes(decode(given.provided[file])):
            if include.name in absent and not (include.quoted or given.may_add(include.name)):
                problem = (
                    f"{file} line {include.line} includes <{include.name}>, which is not installed"
                )
                hint = "install it where this compiler looks, and name its Debian package in"
                raise GraderFault(problem, f"{hint} build.packages")
    read = {file for target in given.targets.values() for file in target.files}
    if read.isdisjoint(given.sources) and all(map(syntax.is_code, given.sources)) and not absent:
        name, program = given.sources[0], next(iter(given.targets))
        compiled = (source for source in given.sources if source.endswith(syntax.COMPILED))
        hint = f"add this line to the Makefile: {program}: {' '.join(compiled) or name}"
        hint = hint if given.makefile is not None else f"add it to the sources of {program}"
        given.table.table("build").refuse("program", f"the build never compiles {name}", hint)


def _compiler(given: Assignment) -> str:
    """Name the compilers of the build. The gcc that comes with its g++ is not named as well."""
    found = {unit.compiler for target in given.targets.values() for unit in target.units}
    found -= {name.replace("g++", "gcc") for name in found if name.startswith("g++")}
    return " and ".join(sorted(filter(None, found))) or "an unidentified compiler"


def _protected(given: Assignment, inspector: Inspector) -> tuple[str, ...]:
    """Ask the preprocessor about each target in which provided code includes a student's."""
    names: set[str] = set()
    for target in given.targets.values():
        if any(u.source in given.provided and given.is_students(u) for u in target.units):

            def ask(target: Target = target) -> tuple[str, ...]:
                code = (file for file in target.files if file in given.provided)
                own = {n: given.provided[n] for n in code if not is_framework(given.provided[n])}
                units = inspector.preprocessed(target, given.provided)
                return protected_names((lines for _, lines in units), own)

            names.update(inspector.remember(("protected", target, given.provided), ask))
    return tuple(sorted(names))
