"""Find the tests of an instructor's harness that can be run one at a time."""

from __future__ import annotations

import re
import signal

from grader.actions.init.hollow import trapping
from grader.actions.init.parts import Part, Program, Sample
from grader.actions.init.probing import Probe, Steps
from grader.cpp import syntax
from grader.text.shown import decode

_LISTING = ("--show_test_names", "--list", "--list-tests", "--list_tests")
_NAME = re.compile(r'"(\w[\w.-]*)"|\b(?:case|==) (\d+)\b|[({,] (\w+) [,)]')
"""A test may be named by a string, a number, or a macro's argument that becomes a string."""
_NO_TEST = "no_such_test"
_MOST_NAMES = 400
_TRAPS = (signal.SIGILL, signal.SIGTRAP)


def listed_tests(probe: Probe, program: Program) -> Steps[Part | None]:
    """Ask a harness for its tests, with an option that its own code spells out."""
    code = "".join(map(probe.project.text, program.code))
    for option in (each for each in _LISTING if f'"{each}"' in code or f'"{each[2:]}"' in code):
        listing = yield from probe.run(program.target, Sample("", (option,)))
        lines = decode(listing.stdout).splitlines()
        names = [
            line.strip() for line in lines if re.fullmatch(r"\s*[\w/][\w./:-]*(?<!:)\s*", line)
        ]
        if not (listing.succeeded and names):
            continue
        whole = yield from probe.run(program.target, Sample(""))
        one = yield from probe.run(program.target, Sample("", (names[0],)))
        if (one.stdout, one.status) != (whole.stdout, whole.status) or len(names) == 1:
            keys = {"list_arguments": [option]} if names == lines else {"tests": names}
            return Part("", program.target, "custom", keys, size=1)
    return None


def selected_runs(probe: Probe, program: Program) -> Steps[list[Sample]]:
    """Find the arguments for which a harness, which needs one, runs some of the solution.

    Each word of its code is tried with a solution in which every function crashes.
    """
    project = probe.project
    given = (name for name in program.code if name not in project.sources)
    code = " ".join(word for name in given for word in syntax.tokens(project.text(name)))
    if "argv [" not in code:
        return []
    trapped = yield from probe.build(program, trapping(project.solution))

    def reaches_solution(*arguments: str) -> Steps[bool]:
        done = yield from probe.run(trapped, Sample("", arguments), seconds=1)
        return done.ending == "signalled" and done.status in _TRAPS

    if not probe.trial.evidence[trapped].succeeded or (yield from reaches_solution()):
        return []
    if (yield from reaches_solution(_NO_TEST)):
        return []
    words = dict.fromkeys("".join(each) for each in _NAME.findall(code))
    runs = []
    for word in [each for each in words if each not in project.files][:_MOST_NAMES]:
        if (yield from reaches_solution(word)):
            runs.append(Sample("", (word,)))
    return runs
