"""What a student's tests earn, and why.

A build or a run with the reference may have printed any of it. So a finding takes from one only
the name of a test or the number of a line, and only if the student's own files have that.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from grader.build.log import find_file, first_error
from grader.checks.build import judge_program
from grader.checks.mutation.definition import Mutation
from grader.checks.mutation.frameworks import Test
from grader.checks.mutation.hunt import MOST_SLOW, MOST_TESTS, Failure, Hunt
from grader.cpp import syntax
from grader.cpp.sanitizers.report import REPORTS
from grader.grading.contract.check import Marked, Trial
from grader.model import Finding, Mark
from grader.sandbox.execution import Execution
from grader.text.shown import clip, decode, excerpt, plural

INVALID, MISSED = "test-invalid", "bug-missed"

_MOST_TOLD = 5
_HEADLINE = "had a test that fails right code"
_ASSERTION = re.compile(r"(?i)assert|expect|check|require|fail")
_PRINTED_PLACE = re.compile(r"([\w./+-]+):(\d{1,7})\b|\bline (\d{1,7})\b")
_LOGGED_PLACE = re.compile(
    r"^([^\s:]+):(\d{1,7}):(?:\d+:)? +(?:(?:fatal )?error|required from here|note: in inst)", re.M
)
Own = Mapping[str, str]
"""These are the student's own files that are built with the reference."""


def judge(trial: Trial, mutation: Mutation) -> Iterator[Marked]:
    hunt = Hunt(trial, mutation)
    for _ in hunt.requests():
        pass
    replaced = (*mutation.reference, *trial.assignment.all_provided)
    code = (name for name in trial.files if syntax.is_code(name) and name not in replaced)
    own = {name: decode(trial.files[name]) for name in code}
    if hunt.unbuilt:
        findings = tuple(_unbuilt(trial, mutation, hunt.unbuilt, own))
        yield Marked(mutation.name, Mark(findings, Fraction(), "your tests do not compile"))
        return
    credit = min(Fraction(len(hunt.catchers), mutation.enough), Fraction(1))
    summary = f"caught {len(hunt.catchers)} of {plural(len(mutation.bugs), 'bug')}"
    summary += f"; {mutation.enough} earn all" if mutation.enough < len(mutation.bugs) else ""
    findings = (
        *_invalid_tests(hunt, mutation, own),
        *(_missed(hunt, mutation) if credit < 1 else ()),
    )
    yield Marked(mutation.name, Mark(findings, credit, summary))


def _missed(hunt: Hunt, mutation: Mutation) -> Iterator[Finding]:
    for bug in (bug for bug in mutation.bugs if bug.name not in hunt.catchers):
        if build := hunt.untried.get(bug.name):
            message = f'your tests could not be built with the bug "{bug.name}"'
            yield _unclear(message, build)
        else:
            message = f'no test of yours catches the bug "{bug.name}"'
            headline = f'missed the bug "{bug.name}"'
            yield Finding(MISSED, message, bug.hint, headline=headline, headline_only=True)


def _invalid_tests(hunt: Hunt, mutation: Mutation, own: Own) -> Iterator[Finding]:
    failures = list(hunt.failures.values())
    for failure in failures[:_MOST_TOLD]:
        yield _invalid(failure, mutation, own)
    if more := len(failures[_MOST_TOLD:]):
        message = f"{plural(more, 'more test')} did not pass the instructor's code"
        yield Finding(INVALID, message, headline=_HEADLINE, headline_only=True)
    if len(hunt.tests) > MOST_TESTS:
        message = f"only your first {MOST_TESTS} tests were run, which is the limit"
        yield Finding(INVALID, message, "join or remove some", headline="had too many tests")


def _invalid(failure: Failure, mutation: Mutation, own: Own) -> Finding:
    run, how = failure.run, "fails"
    file, line = _failed_assertion(failure, own)
    hint = "that code is right, so compare what the test expects with the assignment"
    if run.out_of_time:
        how = f"runs for more than {failure.limits.cpu_seconds:g} s"
        hint = "look for a loop that never ends, or make the test smaller"
        if failure.limits.cpu_seconds < mutation.limits.cpu_seconds:
            hint += f": only {MOST_SLOW} tests may take longer than that"
    elif run.ending == "memory":
        how, hint = "needs too much memory", "make the test smaller"
    elif b"LeakSanitizer: detected" in run.fetched.get(REPORTS, b"") and not file:
        how, hint = "leaks memory", "free all that the test allocates, or is given to own"
    elif not file and (run.ending == "signalled" or b"ERROR" in run.fetched.get(REPORTS, b"")):
        how = "crashes"
        hint = "see that the test calls each function only as the assignment allows"
    if failure.when == "sometimes":
        how, hint = f"sometimes {how}", "use no time, address or unseeded random number in a test"
    loss = "no memory bug" if failure.when == "sanitized" else "nothing"
    message = f"{_title(failure.test, own)} {how} on the instructor's code, so it catches {loss}"
    found = Finding(INVALID, message, hint, headline=_HEADLINE, headline_only=True)
    return _placed(found, file, line, own)


def _title(test: Test, own: Own) -> str:
    if not test.number:
        return "your test program"
    name = re.sub(r"^Scenario: ", "", test.name)
    pieces = name.split(".") if test.framework == "gtest" else [name]
    if len(pieces) <= 2 and all(any(each in text for text in own.values()) for each in pieces):
        return f'your test "{clip(name)}"'
    return f"your test number {test.number}"


def _failed_assertion(failure: Failure, own: Own) -> tuple[str, int]:
    """Find the student's assertion that a report names, or else the last one that was printed."""
    report = failure.test.report(failure.run)
    places = [(each.file, each.line or 0) for each in report.failures[:1]] if report else []
    for file, line, bare in _PRINTED_PLACE.findall(decode(failure.run.stdout[-2000:]))[::-1]:
        asserting = [name for name, text in own.items() if bare and _ASSERTION.search(text)]
        places.append((asserting[0], int(bare)) if len(asserting) == 1 else (file, int(line or 0)))
    for path, number in places:
        if (name := find_file(path, own)) and _ASSERTION.search(_line(own[name], number)):
            return name, number
    return "", 0


def _unbuilt(trial: Trial, mutation: Mutation, build: Execution, own: Own) -> Iterator[Finding]:
    given, error = trial.assignment, first_error(build.stdout)
    program = given.program_named(mutation.program.name)
    needed = given.sources_of(given.target(program.target))
    is_whole = all(name in (*trial.files, *mutation.reference) for name in needed)
    is_unlinked = bool(error and not error[0])
    message = f"your tests do not compile with the instructor's {' and '.join(mutation.replaced)}"
    hint = "use only what the assignment declares, and #include all that the tests themselves need"
    headline = "had tests that do not compile with the reference"
    found = Finding("compile-error", message, hint, private=_cause(build), headline=headline)
    is_safe = mutation.shares_build and not (program.hidden or trial.built(program.name))
    if is_safe or not is_whole:
        first = next(each for each in given.programs.values() if each.target == program.target)
        if first is not program and not program.hidden:  # otherwise `build` has told it
            yield from judge_program(trial, program).findings
        if is_whole and is_unlinked:  # they may see the function in their own file
            yield found
        return
    places = _LOGGED_PLACE.findall(decode(build.stdout))
    file, line = next(((name, int(n)) for name, n in places if name in own), ("", 0))
    if build.ending == "exited" and (file or is_unlinked):
        yield _placed(found, file, line, own)
    else:
        yield _unclear(message, build)


def _unclear(message: str, build: Execution) -> Finding:
    hint = "the assignment itself may be at fault, so an instructor will look"
    return Finding("test-unclear", message, hint, review=True, private=_cause(build))


def _cause(build: Execution) -> str:
    error = first_error(build.stdout)
    return clip(error[1] if error else f"{build.ending}: {decode(build.stdout[-200:])}", 300)


def _placed(finding: Finding, file: str, line: int, own: Own) -> Finding:
    if not (file and (text := _line(own[file], line)).strip()):
        return finding
    shown = excerpt(text, len(text) - len(text.lstrip()) + 1)
    return replace(finding, file=file, line=line, excerpt=shown)


def _line(text: str, number: int) -> str:
    return "".join(text.split("\n")[number - 1 : number]) if number else ""
