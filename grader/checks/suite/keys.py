"""From the [criteria.NAME] tables and the provided files to suites."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename

from grader.assignment.definition import Assignment, Program
from grader.checks.suite import rewriting, selecting
from grader.checks.suite.definition import Suite, TestCase
from grader.checks.suite.listing import FRAMEWORKS, Test, Unlistable, list_tests
from grader.checks.suite.targets import read_target
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.files.settings import Table, suggestion
from grader.text.shown import decode

_MAIN = re.compile(r"CATCH_CONFIG_MAIN|DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN|catch_amalgamated")


@dataclass(frozen=True)
class _Listed:
    table: Table
    framework: str
    target: str
    units: Sequence[str]
    everyone: Sequence[Test]
    """With those that are switched off."""

    @cached_property
    def tests(self) -> dict[str, Test]:
        """Those that count, by the names that reports give them."""
        on = [test for test in self.everyone if test.on]
        names = [test.name for test in on]
        return {
            test.name + f" ({test.file} line {test.line})" * (names.count(test.name) > 1): test
            for test in on
        }

    @property
    def hidden(self) -> bool:
        return self.table.get("hidden", bool, False)

    def named(self, key: str, name: str) -> list[Test]:
        tests = self.tests.items()
        found = [t for full, t in tests if {name, f"Scenario: {name}"} & {full, t.name}]
        if not found and any(test.name == name for test in self.everyone):
            self.table.refuse(key, f'the test "{name}" is switched off', "switch it on, or omit it")
        if not found:
            hint = suggestion(name, self.tests, "tests")
            self.table.refuse(key, f'there is no test called "{name}"', hint)
        return found

    def hidden_tests(self) -> Iterator[Test]:
        for name in self.table.strings("hidden_tests", []):
            for test in self.named("hidden_tests", name):
                if re.search(r"TYPED_TEST_P|_DEFINE|_AS_|REGISTER", test.macro):
                    problem = f'"{name}" is a {test.macro}, parts of which are written elsewhere'
                    hint = "move it to a suite of its own, with `hidden = true`"
                    self.table.refuse("hidden_tests", problem, hint)
                yield test


def read_suites(tables: Mapping[str, Table], assignment: Assignment) -> dict[str, Suite]:
    texts = {
        file: decode(data)
        for file, data in assignment.provided.items()
        if syntax.is_code(file) and not is_framework(data)
    }
    listed = {name: _list(table, assignment, texts, len(tables)) for name, table in tables.items()}
    targets: dict[str, str] = {}
    for name, each in listed.items():
        if (other := targets.setdefault(each.target, name)) != name:
            hint = "give each suite a program of its own, or make them one, with `weights`"
            each.table.refuse("program", f"{other} already counts the tests of {each.target}", hint)
    # Programs may share a file, so what one suite hides is hidden in all.
    named = {test for each in listed.values() for test in each.hidden_tests()}
    shown = [t for e in listed.values() if not e.hidden for t in e.everyone if t not in named]
    hidden = {test for each in listed.values() for test in each.everyone} - set(shown)
    hiding = rewriting.hiding(texts, hidden, shown)
    return {name: _suite(name, e, texts, hidden, hiding, assignment) for name, e in listed.items()}


def _list(table: Table, assignment: Assignment, texts: Mapping[str, str], suites: int) -> _Listed:
    if "framework" not in table.values:
        table.refuse("framework", "missing", f"add one of: {', '.join(FRAMEWORKS)}")
    framework = table.choice("framework", FRAMEWORKS, "")
    target = read_target(table.get("program", str, assignment.program), assignment)
    if not re.fullmatch(r"\w[\w.+-]*", target.name) or target.name in assignment.sources:
        table.refuse("program", f'"{target.name}" cannot be the name of a program')
    compiled = [file for file in texts if file.endswith(syntax.COMPILED)]
    for file in (chosen := table.strings("files", [])):
        if file not in texts:
            hint = suggestion(file, texts, "provided sources")
            table.refuse("files", f"{file} is not in build.provided", hint)
    try:
        units = chosen or target.named_among(compiled) or ()
        tests = list_tests(framework, units, texts, target.macros)
        if is_unnamed := not (chosen or tests):
            units, tests = compiled, list_tests(framework, compiled, texts, target.macros)
    except Unlistable as error:
        table.refuse("framework", f"cannot list the tests: {error.args[0]}", error.args[1])
    files = sorted({test.file for test in tests})
    if is_unnamed and (files[1:] or (files and suites > 1)):
        problem = f"cannot tell which of the tests are built into {target.name}"
        table.refuse("program", problem, f'name their files, as with `files = ["{files[0]}"]`')
    if not any(test.on for test in tests):
        where = ", ".join(map(basename, units)) or "build.provided"
        hint = f"name the tests' file in build.provided, and build it into {target.name}"
        table.refuse("framework", f"there is no {framework} test to run in {where}", hint)
    return _Listed(table, framework, target.name, units, tests)


def _suite(
    name: str,
    listed: _Listed,
    texts: Mapping[str, str],
    hidden: set[Test],
    hiding: Sequence[rewriting.Edit],
    assignment: Assignment,
) -> Suite:
    framework, target, table = listed.framework, listed.target, listed.table
    given = table.table("weights")
    weights = {t: given.number(key) for key in given.values for t in listed.named("weights", key)}
    if not any(weights.get(test, 1) for test in listed.tests.values()):
        table.refuse("weights", "are all 0")
    for case in assignment.cases:
        if case.name in listed.tests:
            table.refuse("program", f'"{case.name}" is both a test and a case', "rename the case")
    labels = {test: selecting.label(framework, test, listed.everyone) for test in listed.everyone}
    edits = {test: rewriting.labelling(test, label) for test, label in labels.items() if label}
    public = rewriting.edited(texts, hiding)
    shown_edits = (edit for test, edit in edits.items() if test not in hidden)
    shown = Program(target, target, rewriting.edited(texts, [*hiding, *shown_edits]))
    whole = {file: assignment.provided[file] for file in public}
    whole |= rewriting.edited(texts, edits.values())
    secret = Program(f"{target} with hidden tests", target, whole, hidden=True)

    def case_of(title: str, test: Test) -> TestCase:
        is_hidden = listed.hidden or test in hidden
        arguments = selecting.arguments(framework, test, labels[test])
        return TestCase(
            title,
            arguments,
            program=(secret if is_hidden else shown).name,
            hidden=is_hidden,
            criterion=name,
            framework=framework,
            weight=weights.get(test, TestCase.weight),
            command="" if labels[test] else selecting.command(target, arguments[0]),
        )

    tests = tuple(case_of(title, test) for title, test in listed.tests.items())
    programs = (shown,) * (not listed.hidden) + (secret,) * any(test.hidden for test in tests)
    code = [syntax.without_comments(texts[file]) for file in listed.units]
    mains = [text for text in code if syntax.has_main(text)]
    return Suite(
        target,
        tests,
        programs,
        public,
        has_main=bool(mains) or any(map(_MAIN.search, code)),
        main_returns=not any(re.search(r"\bmain\s*\(.*\bexit\s*\(", m, re.S) for m in mains),
    )
