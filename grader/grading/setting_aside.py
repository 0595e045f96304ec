"""Ask the build what the shown programs need, and set the other provided files aside."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial

from grader.assignment.definition import Assignment, Files
from grader.assignment.generated import private_files
from grader.assignment.hiding import WITHHELD_LIST, Hidden, find_hidden
from grader.assignment.naming import copies
from grader.assignment.solution import read_starter
from grader.build.inspection import Inspector
from grader.cpp import syntax
from grader.grading.contract.check import Plan
from grader.grading.contract.evidence import Evidence
from grader.text.shown import decode

RunSolution = Callable[[Plan], Evidence]


def with_hidden_set_aside(
    plan: Plan, inspector: Inspector, run_solution: RunSolution
) -> Assignment:
    """Leave only what is shown in `provided`, and give the whole of it to hidden programs."""
    given = plan.assignment
    if given.is_handout:
        return _with_placeholders(given)
    cuts = {name: data for check in plan.checks for name, data in check.public_files().items()}
    public = {**given.provided, **cuts}
    names = dict.fromkeys(each.target for each in given.programs.values() if not each.hidden)
    _refuse_built_in_sight(given, names)
    reads = _shown_reads(given, names, public, inspector)
    of_generators = _of_generators(plan)
    of_checks = _of_checks(plan, of_generators, names, inspector)
    found = find_hidden(given, public, reads, of_checks, of_generators)
    set_aside = partial(_set_aside, given, public, names, inspector)
    can_watch = given.solution and "linux" in inspector.sandbox.toolchain.machine
    if can_watch and found.unsure and given.hidden_programs:
        paths = _paths(given, found.unsure)
        trying = replace(plan, assignment=replace(set_aside(found), watched=tuple(paths)))
        if opened := _opened(trying, paths, inspector, run_solution):
            found.settle(*opened)
    return set_aside(found)


def _of_generators(plan: Plan) -> dict[str, bool]:
    given = plan.assignment
    of_checks = (table for check in plan.checks for _, table in check.own_cases())
    listed = given.table.table("build").strings("provided", [])
    private = private_files([*given.case_tables.values(), *of_checks], listed)
    return {file: is_data for file, is_data in private.items() if file in given.provided}


def _of_checks(
    plan: Plan, private: Collection[str], shown: Collection[str], inspector: Inspector
) -> dict[str, bool]:
    """Say of each `private` file, and each that checks name, whether nothing shown needs it."""
    provided, hidden = plan.assignment.provided, dict.fromkeys(private, True)
    for check in plan.checks:
        for file in check.named_files():
            hidden[file] = hidden.get(file, True) and all(each.hidden for each in check.criteria)

    def are_needed(files: list[str]) -> bool:
        rest = {name: data for name, data in provided.items() if name not in files}
        return any(inspector.needed(name, rest, files) for name in shown)

    secrets = [file for file in hidden if hidden[file] and not syntax.is_code(file)]
    if secrets and are_needed(secrets):
        hidden |= {file: False for file in secrets if are_needed([file])}
    return hidden


def _with_placeholders(given: Assignment) -> Assignment:
    """Give a handout an empty file for each that it lacks, to see whether a run needs that."""
    listing = given.folder / WITHHELD_LIST
    names = json.loads(listing.read_bytes()) if listing.is_file() else []
    return replace(given, watched=tuple(names), hidden_data=dict.fromkeys(names, b""))


def _opened(
    plan: Plan, paths: Mapping[str, str], inspector: Inspector, run: RunSolution
) -> tuple[set[str], set[str]] | None:
    """List the watched files that the solution opens in shown runs, and those in hidden runs.

    A solution that does not build, or that fails a test, may stop short of some and tells nothing.
    """
    given = plan.assignment

    def ask() -> tuple[set[str], set[str]] | None:
        evidence, opened = run(plan), (set[str](), set[str]())
        for case, path in (each for each in evidence.opened if each[1] in paths):
            opened[case.hidden].add(paths[path])
        runs = evidence.graded_runs
        ended = (r.succeeded if case.criterion else r.ending == "exited" for case, r in runs)
        return opened if all(ended) and not evidence.failed_builds else None

    return inspector.remember(("opened", given.digest, given.solution, given.watched), ask)


def _paths(given: Assignment, files: Collection[str]) -> dict[str, str]:
    """Map each path at which a run finds one of some files, such as the build's copy, to it."""
    copied = {copy: file for copy, file in copies(given) if file in files}
    return {file: file for file in sorted(files)} | copied


def _set_aside(
    given: Assignment, public: Files, names: Collection[str], inspector: Inspector, found: Hidden
) -> Assignment:
    whole = given.provided
    shown = {file: data for file, data in public.items() if file not in found.files}
    for name in names if found.files else ():
        for file in inspector.needed(name, dict(shown), sorted(found.files)):
            is_tool = file in found.unused and syntax.is_binary(whole[file])
            shown[file] = whole[file] if is_tool and not file.endswith(syntax.OBJECTS) else b""
    hidden = {file: data for file, data in whole.items() if shown.get(file) != data}
    # An object that no target links was left by the author, and must not stand for a student's.
    usable = {n: data for n, data in hidden.items() if not (n in found.unused and n.endswith(".o"))}
    programs = {
        name: replace(program, files={**usable, **program.files}) if program.hidden else program
        for name, program in given.programs.items()
    }
    return replace(
        given,
        provided=shown,
        hidden=hidden,
        hidden_data={path: whole[file] for path, file in _paths(given, found.data).items()},
        watched=tuple(_paths(given, found.unsure & found.data)),
        undecided=tuple(sorted(found.undecided)),
        programs=programs,
    )


def _refuse_built_in_sight(given: Assignment, shown: Collection[str]) -> None:
    """Stop where a target of build.arguments makes a hidden driver, which would then be shown."""
    goal = next((each for each in given.build_arguments if "=" not in each), None)
    if not goal:
        return
    made = {product for name in shown for product in given.targets[name].products}
    made -= {given.targets[name].output for name in shown}
    for name, target in given.targets.items():
        code = (given.provided.get(unit.source, b"") for unit in target.units)
        if target.output in made and any(syntax.has_main(decode(each)) for each in code):
            problem = f"{goal} also makes {name}, whose sources could then not be hidden"
            given.table.table("build").refuse("arguments", problem, "name a narrower target")


def _shown_reads(
    given: Assignment, names: Collection[str], public: Files, inspector: Inspector
) -> set[str]:
    """List the files that the shown targets read, with the solution or with the starter code."""

    def read_with(own: Files) -> set[str]:
        return {file for name in names for file in inspector.target(name, {**own, **public}).files}

    if public == given.provided:
        reads = {file for name in names for file in given.targets[name].files}
    else:
        reads = read_with(given.solution)
    if any(map(syntax.is_code, public.keys() - reads)) and (starter := read_starter(given)):
        reads |= read_with(starter)
    return reads
