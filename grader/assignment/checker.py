"""An assignment's checker.py: imported by path, and distrusted only in that it may have bugs."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib
import itertools
import pickle
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from grader.api import SettingError
from grader.assignment.bundled import CHECKER_NAME, bundled_checkers
from grader.assignment.workers import Lost, Workers
from grader.errors import GraderFault, InputError
from grader.files.settings import Table, suggestion
from grader.model import Case, Finding, Mark, Output
from grader.text.shown import visible

_PACKAGE_NUMBERS = itertools.count()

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
        with _blamed(self.path, passing=SettingError):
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
            folder = re.escape(str(self.path.parent.absolute()))
            places = re.findall(rf'File "{folder}.(.*)", line (\d+)', lost.said)
            place = " at {} line {}".format(*places[0]) if places else ""
            raise GraderFault(f"the checker {lost}{place}", _remedy(self.path)) from None


def _in_worker(path: Path, function: Callable[..., T], *arguments: object) -> T:
    return function(_loaded(path), *arguments)


@functools.cache
def _loaded(path: Path) -> Checker:
    return load_checker(path)


def _check(checker: Checker, case: Case, output: Output) -> dict[str, Mark]:
    with _blamed(checker.path):
        answer = checker.module.check(case, output)
        marks = dict(answer) if isinstance(answer, Mapping) else {case.name: answer}
        return {name: _settled(mark) for name, mark in marks.items()}


def _stored_answers(checker: Checker, case: Case, source: str) -> Finding | None:
    with _blamed(checker.path):
        finding = checker.module.stored_answers(case, source)
        return None if finding is None else _as_text(finding)


def _remedy(path: Path) -> str:
    return f"fix {path}, then run the same command again"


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
    """Import a checker, with its folder as a private package for its neighbours."""
    package = ModuleSpec(f"_grader_assignment_{next(_PACKAGE_NUMBERS)}", None, is_package=True)
    package.submodule_search_locations = [str(path.parent.absolute())]
    sys.modules[package.name] = module_from_spec(package)
    try:
        with _blamed(path):
            module = importlib.import_module(f"{package.name}.{path.stem}")
    except GraderFault as fault:
        raise InputError(str(fault), "import its neighbours as `from . import name`") from None
    if not callable(getattr(module, "check", None)):
        raise InputError(f"{path} has no function `check`", "add `def check(case, output):`")
    return Checker(path, module)


@contextlib.contextmanager
def _blamed(path: Path, passing: type[Exception] | tuple[()] = ()) -> Iterator[None]:
    try:
        yield
    except passing:
        raise
    except (Exception, SystemExit) as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        theirs = [
            frame for frame in frames if path.parent.absolute() in Path(frame.filename).parents
        ]
        place = (
            f"{Path(theirs[-1].filename).name} line {theirs[-1].lineno}" if theirs else path.name
        )
        raise GraderFault(
            f"the checker failed at {place}: {type(error).__name__}: {error}",
            _remedy(path),
        ) from None
