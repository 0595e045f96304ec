"""Reading the keys of a suite's [criteria.NAME] table that need no toolchain."""

from __future__ import annotations

from collections.abc import Mapping

from grader.assignment.build_table import FILE_NAME
from grader.assignment.definition import Assignment, Program
from grader.checks.suite.definition import FRAMEWORKS, Suite
from grader.files.settings import Table, suggestion

KEYS = ("framework", "program", "files", "tests", "weights", "hidden_tests")


def read_suites(tables: Mapping[str, Table], assignment: Assignment) -> tuple[Suite, ...]:
    suites: dict[str, Suite] = {}
    for name, table in tables.items():
        suite = _suite(name, table.only(("points", "requires", "hidden", *KEYS)), assignment)
        if (other := suites.setdefault(suite.target, suite)) is not suite:
            hint = "give each suite a program of its own, or make them one, with `weights`"
            table.refuse(
                "program", f"{other.name} already counts the tests of {suite.target}", hint
            )
    return tuple(suites.values())


def hidden_program(target: str) -> str:
    return f"{target} with hidden tests"


def _suite(name: str, table: Table, assignment: Assignment) -> Suite:
    if "framework" not in table.values:
        table.refuse("framework", "missing", f"add one of: {', '.join(FRAMEWORKS)}")
    framework = table.choice("framework", FRAMEWORKS, "")
    target = table.get("program", str, assignment.program)
    if not FILE_NAME.fullmatch(target) or target in assignment.sources:
        table.refuse("program", f'"{target}" cannot be the name of a program')
    for file in table.strings("files", []):
        if file not in assignment.provided:
            hint = suggestion(file, assignment.provided, "provided sources")
            table.refuse("files", f"{file} is not in build.provided", hint)
    hidden = table.get("hidden", bool, False)
    programs = [] if hidden else [Program(target, target)]
    if hidden or table.strings("hidden_tests", []):
        programs.append(Program(hidden_program(target), target, hidden=True))
    return Suite(name, framework, target, hidden, tuple(programs))
