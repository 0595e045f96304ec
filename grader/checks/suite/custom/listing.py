"""Asking a harness for the names of its tests, in a build that has nothing of any student's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NoReturn

from grader.assignment.definition import Program
from grader.build.log import first_error
from grader.checks.suite.harness_keys import MOST_TESTS
from grader.checks.suite.listing import listing_build
from grader.files.settings import Table
from grader.grading.contract.check import Check, Trial
from grader.grading.contract.requests import Request
from grader.model import Case
from grader.text.shown import clip

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation

_RUN = "list of the tests"


@dataclass(frozen=True)
class _Listing(Check):
    program: str
    arguments: tuple[str, ...]

    def gather(self, trial: Trial) -> Iterator[Request]:
        yield (build := listing_build(trial, self.program))
        if trial.built(self.program):
            run = trial.run(_RUN, build.id, Case("list", self.arguments))
            yield replace(run, case=None, graded=False)


def names_in(listing: bytes) -> tuple[str, ...]:
    """Read a name a line. Where names are indented, as Unity's are, other lines are headings."""
    lines = [line for line in listing.decode(errors="replace").splitlines() if line.strip()]
    return tuple(dict.fromkeys(map(str.strip, [n for n in lines if n[0].isspace()] or lines)))


def listed_names(target: str, table: Table, preparation: Preparation) -> tuple[str, ...]:
    given, arguments = preparation.assignment, table.strings("list_arguments")
    files = given.solution or dict.fromkeys(given.sources, b"")
    evidence = preparation.collect(
        _Listing((), target, arguments), files, [Program(target, target)]
    )

    def refuse(problem: str) -> NoReturn:
        hint = "see that the harness then prints a name a line, and ends with status 0"
        hint = hint if given.solution else f"{hint}; or add your solution under [[examples]]"
        table.refuse("list_arguments", problem, f"{hint}; or name the tests with `tests = [...]`")

    for build in evidence.failed_builds:
        error = clip((first_error(build.stdout) or ("", "the build failed"))[1], 300)
        what = "with your solution" if given.solution else "without a solution"
        hint = (
            "fix it" if given.solution else "add yours under [[examples]], or use `tests = [...]`"
        )
        table.refuse("list_arguments", f"{target} does not build {what}: {error}", hint)
    run, command = evidence[_RUN], " ".join((f"./{target}", *arguments))
    if not run.succeeded:
        how = f"ended with status {run.status}" if run.ending == "exited" else "did not finish"
        said = clip((run.stderr or run.stdout).strip(), 200)
        refuse(f"`{command}` {how}" + (f": {said}" if said else ""))
    names = names_in(run.stdout)
    if not 0 < len(names) <= MOST_TESTS:
        refuse(f"`{command}` listed " + (f"more than {MOST_TESTS:,} tests" if names else "no test"))
    for name in (name for name in names if not name.isprintable()):
        refuse(f"`{command}` listed {clip(name)}, which is no name")
    return names
