"""Count a test once, though a build links it into several programs."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.actions.init.parts import Program, Survey
from grader.actions.init.project import Project
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.text.shown import some

_FRAMEWORK = re.compile(r"(gtest|gmock|doctest)\.h|catch(_\w+)?\.hpp")
"""These frameworks run every test that is linked in."""
_TEST = re.compile(r"\b(\w*TEST(_[FP]|_CASE\w*)?|SCENARIO) \(")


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
    code = [name for name in program.code if syntax.is_code(name)]
    included = syntax.included_names(project.files[name] for name in code)
    if program.is_unwanted or not any(map(_FRAMEWORK.fullmatch, included)):
        return frozenset()
    given = (n for n in code if n in project.others and not is_framework(project.files[n]))
    tests = {name for name in given if _TEST.search(syntax.spaced_code(project.text(name)))}
    return frozenset(tests and tests | {name for name in code if name in project.sources})


def _macros(name: str, survey: Survey) -> set[str]:
    return {flag for flag in survey.draft.target(name).flags if flag.startswith("-D")}
