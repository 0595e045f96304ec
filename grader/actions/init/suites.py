"""Recognise the programs that use a test framework, and count each of their tests once."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from grader.actions.init.parts import Program, Survey
from grader.actions.init.project import Project
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.text.shown import some

_FRAMEWORKS = {
    "gtest": r"(gtest|gmock)\.h",
    "catch2": r"catch(_\w+)?\.hpp",
    "doctest": r"doctest\.h",
}
_TEST = re.compile(r"\b(\w*TEST(_[FP]|_CASE\w*)?|SCENARIO) \(")


def framework_of(program: Program, project: Project) -> str:
    return framework_in(program.code, project)


def framework_in(names: Iterable[str], project: Project) -> str:
    """Name the test framework that some of a project's files include, if there is one."""
    code = [project.files[name] for name in names if syntax.is_code(name)]
    included = syntax.included_names(code)
    known = (k for k, name in _FRAMEWORKS.items() if any(re.fullmatch(name, h) for h in included))
    return next(known, "")


def test_files(program: Program, project: Project) -> set[str]:
    """List the instructor's files in a program that define a framework's tests."""
    given = (n for n in program.code if n in project.others and not is_framework(project.files[n]))
    return {name for name in given if _TEST.search(syntax.spaced_code(project.text(name)))}


def without_repeats(survey: Survey, project: Project) -> Survey:
    """Leave out each suite that another program has all the tests, and the same sources, of."""
    suites = {each.target: _contents(each, project) for each in survey.programs}
    largest_first = sorted(filter(suites.get, suites), key=lambda name: -len(suites[name]))
    repeats: dict[str, list[str]] = {}
    for name in largest_first:
        macros = _macros(name, survey)
        wholes = (n for n in repeats if suites[name] <= suites[n] and macros == _macros(n, survey))
        if whole := next(wholes, None):
            repeats[whole].append(name)
        else:
            repeats[name] = []
    dropped = {name for names in repeats.values() for name in names}
    said = (
        f"{some(sorted(names))}, whose tests count in {n}" for n, names in repeats.items() if names
    )
    targets = {name: each for name, each in survey.draft.targets.items() if name not in dropped}
    return replace(
        survey,
        draft=replace(survey.draft, targets=targets),
        programs=tuple(each for each in survey.programs if each.target not in dropped),
        left_out=(*survey.left_out, *said),
    )


def _contents(program: Program, project: Project) -> frozenset[str]:
    """List a suite's files of tests and its sources. Any other program has none."""
    if program.is_unwanted or not framework_of(program, project):
        return frozenset()
    tests = test_files(program, project)
    return frozenset(tests and tests | {*program.code} & {*project.sources})


def _macros(name: str, survey: Survey) -> set[str]:
    return {flag for flag in survey.draft.target(name).flags if flag.startswith("-D")}
