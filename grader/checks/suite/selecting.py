"""The arguments that make a framework run one test, and report on it in a file."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from grader.checks.suite.definition import CATCH_1, Suite
from grader.checks.suite.written import Test

REPORT = ".test-report.xml"
MOST_FAILURES = 100
"""A test is stopped after this many, so that a loop of them cannot fill the report."""

OPTIONS = {
    "catch2": f"--reporter xml --out {REPORT} --abortx {MOST_FAILURES} --order decl --rng-seed 1",
    "doctest": f"--dt-reporters=xml --dt-out={REPORT} --dt-abort-after={MOST_FAILURES}",
    "gtest": f"--gtest_output=xml:{REPORT} --gtest_print_time=0 --gtest_color=no",
}
_PLAIN = re.compile(r"(?!exclude:)\w[\w .:;()<>=+/'!&%#-]*(?<! )", re.A)
_GTEST = {
    "TEST_P": "{0}.{1}/*:*/{0}.{1}/*",
    "": "{0}.{1}:*/{0}.{1}/*:{0}/*.{1}",
    "TYPED_TEST": "{0}/*.{1}",
    "TYPED_TEST_P": "{0}/*.{1}:*/{0}/*.{1}",
}


def label(framework: str, test: Test, everyone: Sequence[Test]) -> str:
    """Make a label for a test, unless the framework can pick it alone by its name.

    Catch2 and doctest ignore case, have wildcards, and change their escapes between versions.
    """
    namesakes = sum(other.name.casefold() == test.name.casefold() for other in everyone)
    altered = "TEMPLATE" in test.macro or (framework == "doctest" and "SCENARIO" in test.macro)
    if not test.name_end or (_PLAIN.fullmatch(test.name) and namesakes == 1 and not altered):
        return ""
    return f"@{everyone.index(test)}@"


def _selector(suite: Suite, test: Test) -> str:
    framework = suite.framework
    if framework == "gtest":
        pattern = _GTEST.get(test.macro, "{}.{}").format(*test.name.split(".", 1), "")
        return f"--gtest_filter={pattern}"
    pattern = f"*{test.label}*" if test.label else _pattern(suite, test)
    return pattern if framework == "catch2" else f"--dt-test-case={pattern}"


def _pattern(suite: Suite, test: Test) -> str:
    """Select a test by its name, where that has no place for a label."""
    if suite.release == CATCH_1:  # which at first had no escapes
        return test.name if _PLAIN.fullmatch(test.name) else f'"{test.name}"'
    if suite.framework == "catch2":
        name = re.sub(r'[\\,\[\]"~*]|^-', r"\\\g<0>", test.name)
        return f"{name} - *" if "TEMPLATE" in test.macro else name
    name = re.sub(r"[\\,]", "?", test.name)
    name = f"*{name}" if name.startswith("Scenario: ") else name
    return f"{name}<*" if "TEMPLATE" in test.macro else name


def arguments(suite: Suite, test: Test) -> tuple[str, ...]:
    return (_selector(suite, test), *OPTIONS[suite.framework].split())


def command(target: str, selector: str) -> str:
    """Write the command that runs one test, as a person would type it."""
    option = re.match(r"(--\w[\w-]*=)?", selector)
    name = option[0] if option else ""
    return f"./{target} {name.replace('--dt-', '--')}{shlex.quote(selector.removeprefix(name))}"
