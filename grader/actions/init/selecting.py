"""Find the tests of an instructor's harness that can be run one at a time."""

from __future__ import annotations

import re

from grader.actions.init.hollow import trapping
from grader.actions.init.parts import Program, Sample
from grader.actions.init.probing import GUESS_SECONDS, Probe, Steps
from grader.checks.suite.custom.listing import names_in
from grader.cpp import syntax
from grader.sandbox.execution import Execution

_LISTING = ("--show_test_names", "--list", "--list-tests", "--list_tests")
_NAME = re.compile(r'(?<!\S)"([\w/][\w ./:-]{0,60})"(?= )|\b(?:case|==) (\d+)\b|[({,] (\w+) [,)]')
"""A test may be named by a string, a number, or a macro's argument that becomes a string."""
_NO_TEST = "no_such_test"
_MOST_NAMES = 400


def listed_tests(probe: Probe, program: Program) -> Steps[tuple[str, list[str]]]:
    """Find an option in a harness's code that makes it list its tests. Return it, and those."""
    code = "".join(map(probe.project.text, program.code))
    for option in (each for each in _LISTING if f'"{each}"' in code or f'"{each[2:]}"' in code):
        listing = yield from probe.run(program.target, Sample("", (option,)))
        names = list(names_in(listing.stdout))
        if not (listing.succeeded and names and all(map(str.isprintable, names))):
            continue
        unknown = yield from probe.run(program.target, Sample("", (_NO_TEST,)))
        if _shown(listing, option) == _shown(unknown, _NO_TEST):
            continue
        whole = yield from probe.run(program.target, Sample(""))
        first = yield from probe.run(program.target, Sample("", (names[0],)))
        if len({_shown(first, names[0]), _shown(unknown, _NO_TEST), _shown(whole, "")}) > 1:
            return option, names
    return "", []


def _shown(done: Execution, name: str) -> tuple[object, ...]:
    """Return what a run shows, but for the name that it was given and numbers, which vary."""
    said = (done.stdout + done.stderr).replace(name.encode(errors="replace"), b"")
    return done.ending, done.status, re.sub(rb"\d\w*", b"", said)


def selected_runs(probe: Probe, program: Program) -> Steps[list[Sample]]:
    """Find the arguments for which a harness, which needs one, runs some of the solution.

    Each word of its code is tried with a solution in which every function crashes.
    """
    project = probe.project
    given = [name for name in program.code if name not in project.sources]
    code = " ".join(word for name in given for word in syntax.tokens(project.text(name)))
    if not any(map(project.reads_arguments, given)):
        return []
    trapped = yield from probe.build(program, trapping(project.solution))
    if not probe.trial.evidence[trapped].succeeded:
        return []

    def shown(build: str, *arguments: str) -> Steps[tuple[object, ...]]:
        done = yield from probe.run(build, Sample("", arguments), seconds=GUESS_SECONDS)
        return _shown(done, "".join(arguments))

    for arguments in ((), (_NO_TEST,)):
        unknown = yield from shown(trapped, *arguments)
        if unknown != (yield from shown(program.target, *arguments)):
            return []  # It runs the solution without a name.
    words = dict.fromkeys("".join(each) for each in _NAME.findall(code))
    runs = []
    for word in [each for each in words if each not in project.files][:_MOST_NAMES]:
        crashing = yield from shown(trapped, word)
        if crashing != unknown and crashing[:2] != (yield from shown(program.target, word))[:2]:
            runs.append(Sample("", (word,)))
    return runs
