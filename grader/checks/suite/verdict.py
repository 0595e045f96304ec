"""What one test earns, and why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from grader.checks.run import fills, run_name
from grader.checks.run.endings import judge_run
from grader.checks.suite.definition import Suite, TestCase
from grader.checks.suite.preprocessing import Unit
from grader.checks.suite.running import Outcome, outcome
from grader.checks.suite.selecting import MOST_FAILURES
from grader.checks.suite.targets import read_target
from grader.checks.suite.wording import CODE, failed, goes_on_after
from grader.cpp import syntax
from grader.cpp.probe.calls import read_calls
from grader.grading.contract.check import Trial
from grader.model import Finding, Mark
from grader.text.shown import decode

_UNCLEAR = "test-unclear"
_REDEFINED = re.compile(
    r"^[ \t]*#[ \t]*(?:undef|define)[ \t]+"
    r"((?:CATCH|DOCTEST|GTEST)_(?!CONFIG)\w+|(?:CHECK|REQUIRE|EXPECT|ASSERT)(?:_\w+)?)\b",
    re.M,
)


def judge_test(trial: Trial, test: TestCase, own_main: str | None) -> Mark:
    ended = outcome(trial, test, run_name(test))
    if own_main and (ended.passed or not ended.report):
        message = f"{own_main} has a main(), which runs in place of the tests' own"
        hint = "remove it, or move it to a file that is not built with the tests"
        findings = [Finding(CODE, message, hint, review=ended.passed)]
    elif ended.passed:
        findings = list(_by_luck(trial, test))
    else:
        findings = list(_failures(trial, test, ended))
    headline = f"did not pass the test “{test.name}”"
    findings = [replace(f, headline=headline) if f.code == CODE else f for f in findings]
    return Mark(tuple(findings), Fraction(not findings))


def was_cut_short(trial: Trial, test: TestCase) -> bool:
    """It may have been left before the lines that free what it made."""
    ended = outcome(trial, test, run_name(test))
    failures = ended.report.failures if ended.report else []
    whole = ended.returned and 0 < len(failures) < MOST_FAILURES
    return not (ended.passed or (whole and all(goes_on_after(trial, test, f) for f in failures)))


def students_main(trial: Trial, suite: Suite) -> str | None:
    """The file whose `main` the linker takes, instead of the one in the framework's library."""
    if suite.has_main:
        return None
    target = read_target(suite.target, trial.assignment)
    texts = {file: decode(data) for file, data in trial.files.items() if syntax.is_code(file)}
    provided = b"".join(trial.assignment.all_provided.values())
    included = [file for file in texts if f'{file.rpartition("/")[2]}"'.encode() in provided]
    for file in (*(target.named_among(texts) or ()), *included):
        tokens = list(Unit(texts, dict(target.macros)).tokens(file))
        depth = 0
        for token, following in pairwise(tokens):
            depth += (token.text == "{") - (token.text == "}")
            if (token.text, following.text, depth) == ("main", "(", 0):
                return token.file
    return None


def meddling(trial: Trial) -> Finding | None:
    """A header of the student's is compiled with the tests, and could empty their assertions."""
    provided = b"".join(trial.assignment.all_provided.values())
    for file, data in trial.files.items():
        if file.endswith(syntax.HEADERS) or f'{file}"'.encode() in provided:
            text = syntax.without_comments(decode(data))
            for found in _REDEFINED.finditer(text):
                if re.search(rf"\b{found[1]}\b".encode(), provided):
                    message = f"this changes {found[1]}, which the tests rely on"
                    line = text.count("\n", 0, found.start()) + 1
                    hint = "give your macro another name; an instructor will look"
                    return Finding(_UNCLEAR, message, hint, line, file=file, review=True)
    return None


def _failures(trial: Trial, test: TestCase, ended: Outcome) -> Iterator[Finding]:
    """What stopped the program comes first, as explanations expect."""
    report = ended.report
    if stop := _stop(trial, test, ended):
        yield stop
    if report and report.failures:
        yield failed(trial, test, report.failures)
    elif stop:
        yield Finding(CODE, f"the test could not finish, because of the {stop.code}")
    elif not ended.returned:
        message = f"the program ended, with status {ended.run.status}, before the test had finished"
        yield Finding(CODE, message, "look for a call of exit(): return a value, or throw, instead")
    elif not report:
        yield _unclear("the program wrote no report", "main() must give argv to the framework")
    elif not report.ran:
        cause = "check the #if around it, that its file is built, and `framework`"
        yield _unclear("the program that was built has no such test", cause)
    elif report.skipped:
        yield _unclear("the test was skipped as it ran")
    elif report.passed < report.ran:
        yield Finding(CODE, "the framework failed the test, though none of its checks failed")
    else:
        yield _unclear("the report says that the test passed, but the program ended as if not")


def _stop(trial: Trial, test: TestCase, ended: Outcome) -> Finding | None:
    run, build = ended.run, trial.evidence[trial.built(test.program) or ""]
    run = replace(run, stderr=run.stdout, read_stdin=False)
    # Some of what it printed is the framework's.
    return judge_run(test, run, build, read_calls(None), trial.limits(test), count_lines=False)


def _by_luck(trial: Trial, test: TestCase) -> Iterator[Finding]:
    """As for a case where `run` has no points, the worst of the fills is judged."""
    name = run_name(test)
    word, found = fills.telling_fill(trial, name), fills.uninitialised(trial, name)
    if not (word and found):
        return
    if not outcome(trial, test, name, fills.other_fills(trial, name)[word]).passed:
        message = "the result depends on memory that was never given a value"
        yield replace(found, message=message, detail=())
        message = "the test passes only if memory that was never set happens to be 0"
        yield Finding(CODE, message, "on your own machine it may pass or fail by luck")


def _unclear(problem: str, for_staff: str = "") -> Finding:
    hint = "it earns nothing for now, and an instructor will look"
    return Finding(_UNCLEAR, problem, hint, review=True, private=for_staff)
