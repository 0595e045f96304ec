"""An assignment's checker.py: imported by path, and distrusted only in that it may have bugs."""

from __future__ import annotations

import functools
import hashlib
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from grader.api import SettingError
from grader.assignment.authors_code import AuthorsCode
from grader.assignment.bundled import CHECKER_NAME, bundled_checkers
from grader.assignment.workers import Lost, Workers
from grader.files.settings import Table, suggestion
from grader.model import Case, Finding, Mark, Output
from grader.text.shown import visible

T = TypeVar("T")


@dataclass(frozen=True)
class Checker:
    """An assignment's checker.py, whose own errors come out as a `GraderFault`."""

    path: Path
    module: ModuleType
    _workers: Workers = field(default_factory=Workers)
    _marks: dict[tuple[str, bytes], dict[str, Mark]] = field(default_factory=dict)
    """Students who make the same mistake print the same bytes, which are checked once."""

    @property
    def code(self) -> AuthorsCode:
        return AuthorsCode("checker", self.path)

    @property
    def is_bundled(self) -> bool:
        return self.path.parent in bundled_checkers().values()

    @property
    def settings(self) -> Mapping[str, Any] | None:
        return getattr(self.module, "SETTINGS", None)

    @property
    def codes(self) -> Mapping[str, tuple[str, ...]]:
        return getattr(self.module, "CODES", {})

    @property
    def layout(self) -> tuple[str, ...]:
        return tuple(getattr(self.module, "LAYOUT", ()))

    @property
    def finds_stored_answers(self) -> bool:
        return hasattr(self.module, "stored_answers")

    def confine(self) -> None:
        """Run the checker from now on in processes that can be given up."""
        self._workers.start(__name__)

    def check(self, case: Case, output: Output) -> dict[str, Mark]:
        """Mark an output, by criterion. A bare mark belongs to the case's own criterion."""
        key = (case.name, hashlib.sha256(pickle.dumps(output)).digest())
        if key not in self._marks:
            self._marks[key] = self._call(_check, case, output)
        return self._marks[key]

    def expected(self, case: Case) -> bytes | None:
        if not hasattr(self.module, "expected"):
            return None
        with self.code.blamed(passing=SettingError):
            output = self.module.expected(case)
            if not isinstance(output, bytes):
                raise TypeError("expected must return bytes")
        return output

    def stored_answers(self, case: Case, source: str) -> Finding | None:
        return self._call(_stored_answers, case, source)

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        if not self._workers.started:
            return function(self, *arguments)
        try:
            return cast(T, self._workers.call(_in_worker, self.path, function, *arguments))
        except Lost as lost:
            raise self.code.lost(lost) from None


def _in_worker(path: Path, function: Callable[..., T], *arguments: object) -> T:
    return function(_loaded(path), *arguments)


@functools.cache
def _loaded(path: Path) -> Checker:
    return load_checker(path)


def _check(checker: Checker, case: Case, output: Output) -> dict[str, Mark]:
    with checker.code.blamed():
        answer = checker.module.check(case, output)
        marks = dict(answer) if isinstance(answer, Mapping) else {case.name: answer}
        return {name: _settled(mark) for name, mark in marks.items()}


def _stored_answers(checker: Checker, case: Case, source: str) -> Finding | None:
    with checker.code.blamed():
        finding = checker.module.stored_answers(case, source)
        return None if finding is None else _as_text(finding)


def _settled(mark: object) -> Mark:
    """Accept what an author would naturally write: a generator, a float, bytes for text."""
    if not isinstance(mark, Mark):
        raise TypeError(f"check returned {mark!r:.40} where a Mark is needed")
    credit = mark.credit
    if credit is not None and not 0 <= credit <= 1:
        raise ValueError(f"a credit of {credit} is not from 0 to 1")
    if credit is not None and not isinstance(credit, Fraction):
        credit = Fraction(credit).limit_denominator(10**6)  # 2 / 3 means two thirds
    return Mark(tuple(map(_as_text, mark.findings)), credit, visible(mark.summary))


def _as_text(finding: object) -> Finding:
    if not isinstance(finding, Finding):
        raise TypeError("a Mark's findings must each be a Finding")
    texts: dict[str, Any] = {
        name: visible(getattr(finding, name)) for name in ("code", "message", "hint")
    }
    detail = [finding.detail] if isinstance(finding.detail, str | bytes) else finding.detail
    for name in ("line", "column", "count"):
        if not isinstance(value := getattr(finding, name), int | None):
            raise TypeError(f"a Finding's {name} must be a whole number, not {value!r:.40}")
    texts["detail"] = tuple(map(visible, detail))
    return Finding(**{each.name: getattr(finding, each.name) for each in fields(Finding)} | texts)


def find_checker(top: Table) -> Checker | None:
    """Load the bundled checker that assignment.toml names, or else the one beside it, if any."""
    own = top.path.with_name(CHECKER_NAME)
    if "checker" not in top.values:
        return load_checker(own) if own.exists() else None
    name, bundled = top.get("checker", str), bundled_checkers()
    if own.exists():
        top.refuse("checker", f"there is a {CHECKER_NAME} here too", "remove one of them")
    if name not in bundled:
        top.refuse("checker", f'"{name}" is not known', suggestion(name, bundled, "checkers"))
    return load_checker(bundled[name] / CHECKER_NAME)


def load_checker(path: Path) -> Checker:
    return Checker(path, AuthorsCode("checker", path).load("check", "case, output"))
