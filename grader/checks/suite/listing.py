"""Asking a built program which tests its framework would run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.build.step import UNRESOLVED, WERROR
from grader.checks.suite.definition import CATCH_1
from grader.checks.suite.reports import gtest_name, xml_events
from grader.checks.suite.selecting import REPORT
from grader.grading.contract.check import Check, Trial
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.requests import Build, Request, Run
from grader.model import Case
from grader.sandbox.execution import Execution

LIST_OPTIONS = {
    "gtest": f"--gtest_list_tests --gtest_output=xml:{REPORT}",
    "doctest": f"--dt-list-test-cases --dt-reporters=xml --dt-out={REPORT}",
    "catch2 2": "--list-test-names-only --verbosity high",
    "catch2 3": f"--list-tests --reporter xml --out {REPORT}",
    CATCH_1: "--list-test-names-only ~[.]",
}


class Listed(NamedTuple):
    name: str
    file: str


@dataclass(frozen=True)
class ListingCheck(Check):
    """This check builds the tests with the solution or with empty files, and lists them."""

    release: str
    program: str

    def gather(self, trial: Trial) -> Iterator[Request]:
        yield listing_build(trial, self.program)
        if trial.built(self.program):
            yield list_run(trial, self.release, self.program)


def listing_build(trial: Trial, program: str) -> Build:
    """Describe a build that need only list its tests, and so may lack the student's functions."""
    build = trial.build("listed", program)
    build = replace(build, drop=(*build.drop, *WERROR))
    if trial.assignment.solution:
        return build
    return replace(build, target=replace(build.target, linked=""), link_flags=UNRESOLVED)


def list_run(trial: Trial, release: str, program: str) -> Run:
    hidden = trial.assignment.program_named(program).hidden
    case = Case("list", tuple(LIST_OPTIONS[release].split()), hidden=hidden)
    run = trial.run(_name(program), trial.built(program) or "", case)
    return replace(run, streams="log", wanted_files=(REPORT,), case=None, graded=False)


def listed(evidence: Evidence, release: str, program: str) -> list[Listed]:
    """Read the answer to `list_run`. It is empty if the program could not give one."""
    run = evidence.get(_name(program))
    return read_listing(run, release) if run else []


def read_listing(run: Execution, release: str) -> list[Listed]:
    if run.ending != "exited":
        return []
    if release == CATCH_1:  # which does not say in which file a test is
        names = run.stdout.decode(errors="replace").splitlines()
        return [Listed(re.sub(r'^"(#.*)"$', r"\1", name), "") for name in names]
    if release == "catch2 2":
        lines = re.findall(r"(?m)^(.*)\t@(.*):\d+$", run.stdout.decode(errors="replace"))
        return [Listed(re.sub(r'^"(#.*)"$', r"\1", name), file) for name, file in lines]
    found, group = [], ""
    for event, element in xml_events(run.fetched.get(REPORT)):
        name = element.get("name", "")
        if (event, element.tag) == ("start", "testsuite"):
            group = name
        elif (event, element.tag) == ("end", "testcase") and group != "GoogleTestVerification":
            found.append(Listed(gtest_name(group, element), element.get("file", "")))
        elif (event, element.tag) == ("end", "TestCase") and element.get("skipped") != "true":
            file = element.get("filename") or element.findtext("SourceInfo/File", "")
            found.append(Listed((name or element.findtext("Name", "")).strip(), file))
    return found


def is_listing_of(known: str, name: str) -> bool:
    """Say whether a listed name is that of a known test, which goes by its label or its name."""
    if re.fullmatch(r"@\d+@", known):
        return known in name
    return name == known.strip() or name.startswith((f"{known} - ", f"{known}<"))


def _name(program: str) -> str:
    return f"list of the tests of {program}"
