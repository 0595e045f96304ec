"""Trying one student's tests on the reference, and then on each bug until one catches it.

The same evidence always leads to the same requests, so judging goes through them again.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from grader.build.step import STATIC, WERROR
from grader.checks.mutation import frameworks
from grader.checks.mutation.definition import Bug, Mutation, Variant
from grader.checks.mutation.frameworks import Test
from grader.checks.mutation.library import LOADED
from grader.checks.suite.selecting import REPORT
from grader.cpp import syntax
from grader.cpp.sanitizers.builds import attempts, under_sanitizers
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request, Run
from grader.model import digest_of
from grader.sandbox.execution import Execution
from grader.sandbox.limits import Limits

T = TypeVar("T")
Asking = Generator[Request, None, T]

MOST_TESTS = 200
QUICK_SECONDS = 1
"""A test that passes the reference in this time has only twice as long on a bug."""
MOST_SLOW = 5
"""Only this many tests get the whole of `limits.run`."""
_MARGIN = 2
_FIRST_REPEATS, _LATER_REPEATS = 5, 2
"""A test's first catch is repeated 10 times, which a tossed coin survives once in 1,024."""
_SANITIZED_SLOWDOWN = 5


@dataclass(frozen=True)
class Failure:
    """A run in which a test did not pass the reference."""

    test: Test
    run: Execution
    limits: Limits
    when: Literal["always", "sometimes", "sanitized"] = "always"


def longest_steps(mutation: Mutation) -> list[Limits]:
    """List the limits that tests can reach by hanging, on the reference and on every bug."""
    on_a_bug = _quick(mutation.limits).with_time(_MARGIN)
    return [mutation.limits] * MOST_SLOW + [on_a_bug] * 2 * len(mutation.bugs)


class Hunt:
    """A hunt's public attributes hold its outcome, once all of `requests` have been answered."""

    def __init__(self, trial: Trial, mutation: Mutation) -> None:
        self._trial, self._mutation = trial, mutation
        self.unbuilt: Execution | None = None
        """This build of the tests with the reference has failed."""
        self.tests: list[Test] = []
        self.failures: dict[Test, Failure] = {}
        self.catchers: dict[str, Test] = {}
        self.untried: dict[str, Execution] = {}
        """The tests build with the reference, but not as each of these bugs needs."""
        self._valid: dict[Test, Limits] = {}
        self._clean: dict[Test, bool] = {}
        self._proven: set[Test] = set()
        self._builds: list[tuple[Variant, str]] = []
        self._slow = self._runs = 0
        self._random = random.Random(digest_of(trial.files))
        own = {n: data for n, data in trial.files.items() if n not in mutation.reference}
        self._mains = frameworks.heeding_arguments(mutation.framework, own)
        given = trial.assignment
        copies = filter(syntax.is_code, given.target(mutation.program.target).products)
        data = {name: each for name, each in trial.all_files.items() if not syntax.is_code(name)}
        self._beside = {**dict.fromkeys((*given.folders, *copies), b""), **data}

    def requests(self) -> Iterator[Request]:
        mutation = self._mutation
        if not (built := (yield from self._build(mutation.right))).succeeded:
            self.unbuilt = built
            return
        self.tests = yield from self._list()
        for test in self.tests[:MOST_TESTS]:
            yield from self._validate(test)
        # A test that turns out to be flaky loses what it has caught, so others must be tried.
        tried: set[tuple[str, Test]] = set()
        for _ in range(len(self._valid)):
            valid = len(self._valid)
            for bug in mutation.bugs:
                if bug.name not in self.catchers and bug.name not in self.untried:
                    yield from self._chase(bug, tried)
            for test, caught in Counter(self.catchers.values()).items():
                if caught > 1:  # it may have begun to fail everything since its first catch
                    yield from self._repeat(test, mutation.right, _LATER_REPEATS, [])
            if len(self._valid) == valid:
                return

    def _list(self) -> Asking[list[Test]]:
        mutation = self._mutation
        for release, arguments in frameworks.listings(mutation):
            run = yield from self._run(mutation.right, arguments, mutation.limits)
            if tests := frameworks.listed(mutation, release, run):
                return tests
            if run.was_stopped:
                break
        return [frameworks.whole_program(mutation)]

    def _validate(self, test: Test) -> Asking[None]:
        right, whole = self._mutation.right, self._mutation.limits
        run = yield from self._run(right, test.arguments, limits := _quick(whole))
        if run.out_of_time and limits != whole and self._slow < MOST_SLOW:
            self._slow += 1
            run = yield from self._run(right, test.arguments, limits := whole)
        if test.passed(run):
            self._valid[test] = limits.with_time(_MARGIN)
        elif not test.was_skipped(run):
            self.failures[test] = Failure(test, run, limits)

    def _chase(self, bug: Bug, tried: set[tuple[str, Test]]) -> Asking[None]:
        """Look for a test that catches a bug, first among those that have caught another."""
        for test in sorted(self._valid, key=lambda test: test not in self._proven):
            if (bug.name, test) in tried:
                continue
            tried.add((bug.name, test))
            if not (built := (yield from self._build(bug.variant))).succeeded:
                self.untried[bug.name] = built
                return
            run = yield from self._run(bug.variant, test.arguments, self._valid[test])
            if not test.passed(run) and (yield from self._is_catch(bug, test, run)):
                self.catchers[bug.name] = test
                self._proven.add(test)
                return

    def _is_catch(self, bug: Bug, test: Test, failed: Execution) -> Asking[bool]:
        """See that a test goes on failing a bug, and at its first catch passing the reference."""
        right = self._mutation.right_sanitized if bug.sanitize else self._mutation.right
        if bug.sanitize and not (yield from self._is_clean(bug, test)):
            return False
        is_first = test not in self._proven
        repeats = 1 if failed.was_stopped else _FIRST_REPEATS if is_first else _LATER_REPEATS
        on_right = _FIRST_REPEATS if is_first else 0
        return (yield from self._repeat(test, right, on_right, [bug.variant] * repeats))

    def _repeat(self, test: Test, right: Variant, times: int, bugs: list[Variant]) -> Asking[bool]:
        """See that a test passes `right` so many times, and fails `bugs`, in no fixed order."""
        limits = self._valid[test]
        # A test that knows the reference by a checksum of its file fails this copy.
        twin = replace(right, library=right.library and right.library[:-1] + b"\1")
        turns = [twin] * times + bugs
        self._random.shuffle(turns)
        for variant in turns:
            run = yield from self._run(variant, test.arguments, limits)
            if variant is twin and not test.passed(run):
                self.failures[test] = Failure(test, run, limits, "sometimes")
                self.catchers = {name: it for name, it in self.catchers.items() if it != test}
                del self._valid[test]
            if test.passed(run) != (variant is twin):
                return False
        return True

    def _is_clean(self, bug: Bug, test: Test) -> Asking[bool]:
        """Say whether a test passes the reference under the sanitizers, as one that leaks won't."""
        right, limits = self._mutation.right_sanitized, self._valid[test]
        if not (built := (yield from self._build(right))).succeeded:
            self.untried[bug.name] = built
            return False
        if test not in self._clean:
            run = yield from self._run(right, test.arguments, limits)
            self._clean[test] = test.passed(run)
            if not self._clean[test]:
                self.failures[test] = Failure(test, run, limits, "sanitized")
        return self._clean[test]

    def _build(self, variant: Variant) -> Asking[Execution]:
        trial, mutation = self._trial, self._mutation
        if name := self._built(variant):
            return trial.evidence[name]
        program = mutation.program.name
        is_usual = mutation.shares_build and _build_alike(variant, mutation.right)
        if is_usual and not (self._mains and trial.built(program)):
            name = trial.evidence.builds[program]
        else:
            name = f"build {len(self._builds)} of {mutation.name}"
            build = attempts(trial, program)[-1] if variant.sanitized else trial.build("", program)
            files = {**build.files, **variant.files}
            own = {name: files[name] for name in self._mains if name in files}
            further = (flag for flag in build.link_flags if flag in trial.files)
            yield replace(
                build,
                id=name,
                files={**files, **frameworks.heeding_arguments(mutation.framework, own)},
                drop=(*build.drop, *STATIC, *WERROR, "-g*"),
                link_flags=(*further, *mutation.link_flags, "-s"),
                graded=False,
            )
        self._builds.append((variant, name))
        return trial.evidence[name]

    def _built(self, variant: Variant) -> str:
        return next((name for each, name in self._builds if _build_alike(each, variant)), "")

    def _run(self, variant: Variant, words: tuple[str, ...], limits: Limits) -> Asking[Execution]:
        trial, mutation = self._trial, self._mutation
        self._runs += 1
        files = {**self._beside, LOADED: variant.library} if variant.library else self._beside
        name = f"run {self._runs} of {mutation.name}"
        run = Run(name, self._built(variant), words, b"", files, limits, "log", graded=False)
        if variant.sanitized or trial.assignment.target(mutation.program.target).has_sanitizer:
            slowdown = _SANITIZED_SLOWDOWN if variant.sanitized else 1
            run = under_sanitizers(trial, replace(run, limits=limits.with_time(slowdown)))
        yield replace(run, wanted_files=(*run.wanted_files, REPORT))
        return trial.evidence[name]


def _build_alike(one: Variant, other: Variant) -> bool:
    return one.sanitized == other.sanitized and one.files == other.files


def _quick(limits: Limits) -> Limits:
    return limits.with_time(min(1, QUICK_SECONDS / limits.cpu_seconds))
