"""Listing a student's tests, selecting one, and telling whether it passed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.assignment.definition import Files
from grader.checks.mutation.definition import Mutation
from grader.checks.suite import selecting
from grader.checks.suite.custom.listing import names_in
from grader.checks.suite.definition import CUSTOM, Suite
from grader.checks.suite.entry import passing_arguments
from grader.checks.suite.harness_keys import with_name
from grader.checks.suite.listing import LIST_OPTIONS, read_listing
from grader.checks.suite.reports import TestReport, read_report
from grader.checks.suite.source import Source, edited
from grader.checks.suite.written import Test as Written
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.sandbox.execution import Execution
from grader.text.shown import decode

_LONGEST_NAME = 4000


@dataclass(frozen=True)
class Test:
    number: int
    """Tests count from 1. The whole program, as one test, is 0."""
    name: str
    """The program has made this up as it ran, perhaps from the reference."""
    arguments: tuple[str, ...]
    framework: str = CUSTOM

    def report(self, run: Execution) -> TestReport | None:
        if self.framework == CUSTOM:
            return None
        written = run.fetched.get(selecting.REPORT)
        return read_report(self.framework, written, run.stdout, not run.succeeded)

    def passed(self, run: Execution) -> bool:
        if self.framework == CUSTOM or not run.succeeded:
            return run.succeeded
        report = self.report(run)
        return bool(report and 0 < report.ran == report.passed and not report.skipped)

    def was_skipped(self, run: Execution) -> bool:
        report = self.report(run)
        return bool(report and not report.failures and (report.skipped or not report.ran))


def whole_program(mutation: Mutation) -> Test:
    return Test(0, "", mutation.test_arguments if mutation.list_arguments is None else ())


def listings(mutation: Mutation) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each release that the framework may be, with the arguments that list its tests."""
    if mutation.list_arguments is not None:
        yield CUSTOM, mutation.list_arguments
    for release, options in LIST_OPTIONS.items():
        if release.startswith(mutation.framework):
            yield release, tuple(options.split())


def listed(mutation: Mutation, release: str, run: Execution) -> list[Test]:
    if release == CUSTOM:
        names = list(names_in(run.stdout)) if run.succeeded else []
    else:
        names = [each.name for each in read_listing(run, release)]
    if release == "doctest":  # which alone allows namesakes, and can select by position
        return [_of_doctest(number, name) for number, name in enumerate(names, 1)]
    usable = (name for name in names if "\0" not in name and 0 < len(name) <= _LONGEST_NAME)
    on = (name for name in usable if release != "gtest" or not re.search(r"(^|\.)DISABLED_", name))
    suite = Suite("", mutation.framework, "", False, (), release=release)

    def arguments(name: str) -> tuple[str, ...]:
        if release == CUSTOM:
            return with_name(mutation.test_arguments, name)
        return selecting.arguments(suite, Written(name, "", "", 0, (0, 0)))

    numbered = enumerate(dict.fromkeys(on), 1)
    return [Test(number, name, arguments(name), mutation.framework) for number, name in numbered]


def _of_doctest(number: int, name: str) -> Test:
    options = f"--dt-first={number} --dt-last={number} {selecting.OPTIONS['doctest']}"
    return Test(number, name, tuple(options.split()), "doctest")


def heeding_arguments(framework: str, files: Files) -> dict[str, bytes]:
    """Return the files whose `main` would keep our arguments from the framework, corrected."""
    code = (name for name in files if syntax.is_code(name) and framework != CUSTOM)
    mains = (name for name in code if b"main" in files[name] and not is_framework(files[name]))
    sources = {name: Source(decode(files[name])) for name in mains}
    edits = (edit for n, text in sources.items() for edit in passing_arguments(framework, n, text))
    return edited(sources, edits)
