"""Working out once for the class which tests each suite has, and what its programs are."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from grader.assignment.definition import Program
from grader.build.step import STATIC
from grader.checks.suite import entry, selecting
from grader.checks.suite.definition import CATCH_1, Suite, TestCase
from grader.checks.suite.hiding import hiding
from grader.checks.suite.keys import hidden_program, refuse_unfit_tests
from grader.checks.suite.listing import ListingCheck, is_listing_of, listed
from grader.checks.suite.source import Edit, Source, edited
from grader.checks.suite.written import Test, read_tests, sites
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework, mended
from grader.cpp.preprocessed import Line
from grader.files.settings import Table, suggestion
from grader.text.shown import decode

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation

Sources = Mapping[str, Source]

_EXITS = frozenset({"exit", "_exit", "_Exit", "quick_exit"})
_GUARD = re.compile(r"#define (?:(TWOBLUECUBES_CATCH_HPP)|CATCH_TEST_MACROS_HPP)")
_IN_THE_WAY = (*STATIC, "-static-libstdc++", "-s")
"""These flags keep our preloaded library from seeing `main` return, or Catch2 take over cout."""


@dataclass(frozen=True)
class _Found:
    """This holds every test of one suite's target, even those that are switched off."""

    suite: Suite
    table: Table
    tests: Sequence[Test]

    @cached_property
    def counted(self) -> dict[str, Test]:
        """Return the tests that count, by the names that reports give them."""
        files = self.table.strings("files", [])
        on = [test for test in self.tests if test.on and (not files or test.file in files)]
        names = [test.name for test in on]
        return {_title(test) if names.count(test.name) > 1 else test.name: test for test in on}

    def named(self, key: str, name: str) -> list[Test]:
        tests = self.counted.items()
        found = [test for title, test in tests if {name, f"Scenario: {name}"} & {title, test.name}]
        if not found and any(test.name == name for test in self.tests):
            self.table.refuse(key, f'the test "{name}" is switched off', "switch it on, or omit it")
        if not found:
            hint = suggestion(name, self.counted, "tests")
            self.table.refuse(key, f'there is no test called "{name}"', hint)
        return found

    def hidden_tests(self) -> Iterator[Test]:
        names = self.table.strings("hidden_tests", [])
        hidden = [test for name in names for test in self.named("hidden_tests", name)]
        shown = {(test.file, test.span) for test in self.counted.values() if test not in hidden}
        for test in hidden:
            is_apart = re.search(r"TYPED_TEST_P|_DEFINE|_AS_|REGISTER", test.macro)
            if is_apart or test.span[0] == test.span[1] or (test.file, test.span) in shown:
                problem = f'"{test.name}" is not written in a place of its own, to be cut out'
                hint = "move it to a suite of its own, with `hidden = true`"
                self.table.refuse("hidden_tests", problem, hint)
            yield test


def prepare(suites: Sequence[Suite], preparation: Preparation) -> tuple[Suite, ...]:
    given = preparation.assignment
    tables = given.table.table("criteria")
    keys = [{**tables.table(suite.name).values, "points": 0} for suite in suites]
    names = [case.name for case in given.cases]

    def ask() -> tuple[Suite, ...]:
        code = (file for file in given.provided if syntax.is_code(file))
        own = (file for file in code if not is_framework(given.provided[file]))
        sources = {file: Source(decode(given.provided[file])) for file in own}
        found = [_find(suite, tables.table(suite.name), sources, preparation) for suite in suites]
        # Programs may share a file, so what one suite hides is hidden in all.
        named = {test.place for each in found for test in each.hidden_tests()}
        open_tests = (test for each in found if not each.suite.hidden for test in each.tests)
        shown = {test.place: test for test in open_tests if test.place not in named}
        hidden = [test for each in found for test in each.tests if test.place not in shown]
        mains = {file for each in found if not each.suite.hidden for file in each.suite.mains}
        cuts = hiding(sources, hidden, list(shown.values()), mains)
        rest = edited(sources, hiding(sources, shown.values(), hidden, mains) if hidden else [])
        return tuple(_suite(each, sources, shown, cuts, rest, preparation) for each in found)

    grounds = (suites, keys, names, given.provided, given.solution, given.targets)
    return preparation.inspector.remember(grounds, ask)


def _find(suite: Suite, table: Table, sources: Sources, preparation: Preparation) -> _Found:
    given, framework = preparation.assignment, suite.framework
    target, marked = given.target(suite.target), sites(framework, sources)
    files = {**given.solution, **given.provided, **edited(sources, marked)}
    units = dict(preparation.inspector.preprocessed(target, files))
    release = _release(framework, units.values())
    tests = read_tests(framework, units.values(), marked, sources, release == CATCH_1)
    mains = tuple(unit for unit, lines in units.items() if entry.defines_main(lines))
    exits = any(_EXITS.intersection(sources[main].words) for main in mains if main in sources)
    suite = replace(suite, release=release, mains=mains, may_exit=exits)
    tests = [replace(test, label=selecting.label(framework, test, tests)) for test in tests]
    found = _as_listed(_Found(suite, table, tests), sources, preparation)
    if not found.counted:
        where = ", ".join(unit for unit in units if unit in sources) or "build.provided"
        hint = f"name the tests' file in build.provided, and build it into {suite.target}"
        table.refuse("framework", f"there is no {framework} test to run in {where}", hint)
    for test in found.counted.values():
        if test.macro.endswith("TEST_P") and not test.instances:
            problem = f"{test.file} line {test.line}: {test.name} is never instantiated"
            table.refuse("framework", problem, "instantiate it, or remove it")
    return found


def _release(framework: str, units: Iterable[Sequence[Line]]) -> str:
    if framework != "catch2":
        return framework
    guards = (_GUARD.match(line.text) for lines in units for line in lines)
    return next((CATCH_1 if each[1] else "catch2 3" for each in guards if each), "catch2 2")


def _as_listed(found: _Found, sources: Sources, preparation: Preparation) -> _Found:
    """Let the author's `tests`, or else the framework, say which tests there are."""
    suite, table = found.suite, found.table
    can_list = suite.release != CATCH_1  # whose list does not say in which file a test is
    known = [test.listed_as for test in found.tests]
    if "tests" in table.values:
        names = table.strings("tests")
        ons = [not {test.name, _title(test)}.isdisjoint(names) for test in found.tests]
        titles = {title for test in found.tests for title in (test.name, _title(test))}
        more = [name for name in names if name not in titles]
    elif can_list and (names := _framework_list(found, sources, preparation)):
        ons = [
            test.macro.endswith("TEST_P") or any(is_listing_of(test.listed_as, n) for n in names)
            for test in found.tests
        ]
        more = [name for name in names if not any(is_listing_of(each, name) for each in known)]
        more = [name for name in more if not re.search(r"(^|\.)DISABLED_", name)]
    else:
        for test in (test for test in found.tests if test.on is None):
            problem = f"{test.file} line {test.line}: only the built program can list this test"
            hint = "name the tests with `tests = [...]`"
            hint = f"add your solution under [[examples]], or {hint}" if can_list else hint
            table.refuse("framework", problem, hint)
        ons, more = [bool(test.on) for test in found.tests], []
    tests = [replace(t, on=on and not t.skips) for t, on in zip(found.tests, ons, strict=True)]
    tests += [Test(name, "", "", 0, (0, 0)) for name in more]
    checks_list = can_list and not table.values.keys() & {"tests", "files"}
    suite = replace(suite, known=(*known, *more), checks_list=checks_list)
    return _Found(suite, table, tests)


def _framework_list(found: _Found, sources: Sources, preparation: Preparation) -> tuple[str, ...]:
    """Build the tests with the solution, or with nothing if they include no student's file."""
    given, suite = preparation.assignment, found.suite
    units = (unit for unit in given.target(suite.target).units if unit.source in given.provided)
    if not given.solution and any(map(given.is_students, units)):
        return ()
    program = Program(suite.target, suite.target, edited(sources, _edits(found, sources)))
    files = given.solution or dict.fromkeys(given.sources, b"")
    evidence = preparation.collect(ListingCheck((), suite.release, program.name), files, [program])
    tests = listed(evidence, suite.release, program.name)
    own = (test for test in tests if not any(f"/{test.file}".endswith(f"/{f}") for f in files))
    return tuple(dict.fromkeys(test.name for test in own))


def _edits(found: _Found, sources: Sources) -> list[Edit]:
    """List what our build changes, so that the framework can be told to run one test."""
    edits = [
        Edit(test.file, test.name_end, test.name_end, f' "{test.label}"')
        for test in found.tests
        if test.label and test.name_end
    ]
    for file in filter(sources.__contains__, found.suite.mains):
        edits += entry.passing_arguments(found.suite.framework, file, sources[file])
    return edits


def _suite(
    found: _Found,
    sources: Sources,
    shown: Collection[object],
    cuts: Sequence[Edit],
    without_shown: Mapping[str, bytes],
    preparation: Preparation,
) -> Suite:
    suite, table, given = found.suite, found.table, preparation.assignment
    stated = table.table("weights")
    weights = {t: stated.number(key) for key in stated.values for t in found.named("weights", key)}
    weight_of = {title: weights.get(test, TestCase.weight) for title, test in found.counted.items()}
    refuse_unfit_tests(table, weight_of, given)

    edits = _edits(found, sources)
    kept = [edit for edit in edits if not any(edit.starts_in(cut) for cut in cuts)]
    is_linux = "linux" in preparation.inspector.sandbox.toolchain.machine
    tracing = (entry.TRACE_MAIN,) if is_linux else ()
    plain = Program(suite.target, suite.target, drop=_IN_THE_WAY, link_flags=tracing)
    changed = {edit.file for edit in kept}
    own_cuts = [cut for cut in cuts if cut.file in changed]
    headers = mended(given.provided)
    public = replace(plain, files={**headers, **edited(sources, [*own_cuts, *kept])})
    whole = replace(plain, name=hidden_program(suite.target), hidden=True)
    whole = replace(whole, files={**headers, **edited(sources, edits)}, without_shown=without_shown)

    ignores_arguments = any("grader_argv" in edit.text for edit in edits)
    output = given.command_of(suite.target)

    def case_of(title: str, test: Test) -> TestCase:
        is_hidden = suite.hidden or test.place not in shown
        arguments = selecting.arguments(suite, test)
        has_command = not (test.label or ignores_arguments)
        return TestCase(
            title,
            arguments,
            program=(whole if is_hidden else public).name,
            hidden=is_hidden,
            criterion=suite.name,
            framework=suite.framework,
            listed_as=test.listed_as,
            weight=weight_of[title],
            run_alone=selecting.command(output, arguments[0]) if has_command else "",
        )

    tests = tuple(case_of(title, test) for title, test in found.counted.items())
    programs = [] if suite.hidden else [public]
    programs += [whole] if any(test.hidden for test in tests) else []
    return replace(suite, tests=tests, programs=tuple(programs), public_files=edited(sources, cuts))


def _title(test: Test) -> str:
    return f"{test.name} ({test.file} line {test.line})"
