"""Working out once for the class which tests a harness has, and where it may end by itself."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.assignment.definition import Assignment
from grader.build.step import STATIC
from grader.checks.run.leaving import LEAVING
from grader.checks.suite.custom.listing import listed_names
from grader.checks.suite.definition import Suite, TestCase
from grader.checks.suite.harness_keys import with_name
from grader.checks.suite.keys import refuse_unfit_tests
from grader.cpp import syntax
from grader.cpp.preprocessed import Line
from grader.files.settings import Table, closest, suggestion
from grader.text.shown import decode

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation

_LETTERS = re.compile(r"[A-Za-z]+")


def prepare(suites: Sequence[Suite], preparation: Preparation) -> tuple[Suite, ...]:
    given = preparation.assignment
    tables = given.table.table("criteria")
    keys = [{**tables.table(suite.name).values, "points": 0} for suite in suites]
    names = [case.name for case in given.cases]
    grounds = (suites, keys, names, given.provided, given.solution, given.targets, given.programs)
    return preparation.inspector.remember(
        grounds, lambda: tuple(_suite(s, tables.table(s.name), preparation) for s in suites)
    )


def _suite(suite: Suite, table: Table, preparation: Preparation) -> Suite:
    given, harness = preparation.assignment, suite.harness
    target = given.target(suite.target)
    units = dict(preparation.inspector.preprocessed(target, {**given.solution, **given.provided}))
    lines = [line for unit in units.values() for line in unit if line.file in given.provided]
    code = [line for line in lines if not line.text.startswith("#")]
    links_more = bool(target.objects) or any(
        flag.startswith("-l") and flag not in ("-lm", "-lpthread") for flag in target.link_flags
    )
    if not (units or links_more):
        hint = f"name its file in build.provided, and build that into {suite.target}"
        table.refuse("framework", f"{suite.target} has no harness of yours in it", hint)
    if harness.has_names and _ignores_arguments(code):
        key = "tests" if "tests" in table.values else "list_arguments"
        problem = f"the main() of {suite.target} ignores its arguments, so it cannot run one test"
        table.refuse(key, problem, f"remove `{key}`, and the whole program is one test")

    text = "\n".join((*(line.text for line in lines), *map(decode, given.provided.values())))
    names = _names(suite, table, text, preparation)
    harness = replace(
        harness,
        exits=tuple(dict.fromkeys((line.file, line.number) for line in code if _leaves(line))),
        links_more=links_more,
        unwritten=tuple(name for name in table.strings("tests", []) if name not in text),
    )
    suite = replace(suite, harness=harness)
    tests = _tests(suite, table, names, given)
    refuse_unfit_tests(table, {test.name: test.weight for test in tests}, given)
    _refuse_in_sight(suite, table, [test.name for test in tests if test.hidden], given)
    (program,) = suite.programs
    serves_shown = program.hidden and not all(test.hidden for test in tests)
    program = replace(program, drop=(*STATIC, "-s"), serves_shown=serves_shown)
    return replace(suite, tests=tests, programs=(program,))


def _names(suite: Suite, table: Table, text: str, preparation: Preparation) -> Sequence[str]:
    named = table.strings("tests", [])
    if "list_arguments" in table.values:
        listed = listed_names(suite.target, table, preparation)
        _refuse_unknown(table, "tests", named, listed)
        return named or listed
    # Many a harness runs nothing for a name that it does not know, and ends with 0.
    text = f"{text} " + re.sub(r"\\[nt]", " ", text)
    words = set(_LETTERS.findall(text.lower())) if named else set()
    for name in (name for name in named if not words.issuperset(_LETTERS.findall(name.lower()))):
        written = {*re.findall(r"\w+", text), *re.findall(r'"([^"\n]{1,200})"', text)}
        if meant := closest(name, written - {*named}, 0.8):
            problem = f'"{name}" is written nowhere in the harness'
            table.refuse("tests", problem, f"did you mean {meant}?")
    return named or [suite.target]


def _tests(
    suite: Suite, table: Table, names: Sequence[str], given: Assignment
) -> tuple[TestCase, ...]:
    weights, hidden = table.table("weights"), table.strings("hidden_tests", [])
    _refuse_unknown(table, "weights", weights.values, names)
    _refuse_unknown(table, "hidden_tests", hidden, names)
    (program,) = suite.programs

    def test(name: str) -> TestCase:
        arguments = with_name(suite.harness.arguments, name)
        command = f"./{shlex.join((given.command_of(suite.target), *arguments))}"
        return TestCase(
            name,
            arguments,
            program=program.name,
            exit_status=0,
            hidden=suite.hidden or name in hidden,
            criterion=suite.name,
            framework=suite.framework,
            weight=weights.number(name, 1),
            run_alone="" if program.hidden else command,
            harness=suite.harness,
        )

    return tuple(map(test, names))


def _refuse_unknown(table: Table, key: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in (name for name in names if name not in known):
        table.refuse(key, f'there is no test called "{name}"', suggestion(name, known, "tests"))


def _refuse_in_sight(suite: Suite, table: Table, hidden: Sequence[str], given: Assignment) -> None:
    """Stop where a shown program would bring the source of a hidden test into the handout."""
    own = {unit.source for unit in given.target(suite.target).units} & given.provided.keys()
    for program in (each for each in given.programs.values() if hidden and not each.hidden):
        for file in sorted(own.intersection(given.target(program.target).files)):
            text = decode(given.provided[file])
            is_named = any(re.search(rf"\b{re.escape(name)}\b", text) for name in hidden)
            if program.target == suite.target or (is_named and "hidden_tests" in table.values):
                problem = f"{file} would be handed out, since a shown case or suite needs it too"
                hint = "give the hidden tests a file and a program of their own"
                table.refuse("hidden" if suite.hidden else "hidden_tests", problem, hint)


def _leaves(line: Line) -> bool:
    return bool(LEAVING.search(line.text) and LEAVING.search(syntax.spaced_code(line.text)))


def _ignores_arguments(code: Sequence[Line]) -> bool:
    """Say whether no `main` that the target compiles makes use of its parameters."""
    words = syntax.tokens("\n".join(line.text for line in code))
    ignoring = []
    for at in (at for at in range(len(words)) if words[at : at + 3] == ["int", "main", "("]):
        last = syntax.closing(words, at + 2)
        if words[last + 1 : last + 2] == ["{"]:
            parameters = set(filter(str.isidentifier, words[at + 3 : last]))
            body = " ".join(words[last + 1 : syntax.closing(words, last + 1)])
            used = set(re.sub(r"\( void \) \w+ ;", "", body).split())
            ignoring.append(used.isdisjoint(parameters - {"int", "char", "const", "void"}))
    return bool(ignoring) and all(ignoring) and "/proc/self/cmdline" not in "".join(words)
