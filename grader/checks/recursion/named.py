"""Decide whether one function that the assignment names recurses.

See docs/reference/runtime-checks.md.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grader.checks.recursion import verdict
from grader.checks.recursion.observation import Observation
from grader.checks.recursion.rule import RecursionRule, is_called, plain_name
from grader.checks.recursion.written import Definitions, defining, seems_recursive
from grader.cpp.probe.calls import Function
from grader.model import Finding, Mark

Path = tuple[Function, ...]
"""A path leads from a named function to a recursive one, which may be the same."""


@dataclass(frozen=True)
class Proof:
    """A proof is what the solution shows about one function."""

    when_shown: bool
    """The shown cases and tests are enough to make it recurse."""
    loops: bool
    """It loops over calls of a recursive helper, so a student's may."""


@dataclass(frozen=True)
class NamedFunction:
    name: str
    rule: RecursionRule
    seen: Sequence[Observation]
    definitions: Definitions

    @cached_property
    def recursions(self) -> list[tuple[Path, Observation]]:
        """List each recursion that counts for it, with its own first and then the deepest."""
        found = [(path, each) for each in self.seen for path in self._paths(each)]
        return sorted(found, key=lambda each: (len(each[0]) > 1, -each[0][-1].depth))

    @cached_property
    def enough(self) -> list[tuple[Path, Observation]]:
        return [
            each for each in self.recursions if verdict.suffices(each[0][-1], each[1], self.rule)
        ]

    @cached_property
    def calling(self) -> list[Observation]:
        """List the runs in which it was called."""
        return [each for each in self.seen if self._places(each)]

    @property
    def doubt(self) -> str | None:
        """Say why the probe may have missed its recursion, if that is so."""
        return verdict.doubt(self.seen)

    def loop_on(self, path: Path) -> str | None:
        """Name a function that is on the way to a recursive helper, and has a loop."""
        for function in path[:-1]:
            if any(each.has_loop for each in defining(function.name, self.definitions)):
                return function.name
        return None

    def mark(self, proof: Proof | None) -> Mark:
        for path, observation in self.enough:
            if (proof and proof.loops) or not self.loop_on(path):
                return Mark(summary=_describe(path, observation))
        for path, observation in self.enough or self.recursions:
            short = verdict.shortfall(path[-1], observation, self.rule)
            why = short or f"{self.loop_on(path)} has a loop, which may be doing the work"
            return verdict.unclear(f"{_describe(path, observation)}, but {why}", "")
        if reason := self.doubt or self._excuse(proof):
            return verdict.unclear(reason, "")
        return Mark((self._failure(),))

    def _excuse(self, proof: Proof | None) -> str | None:
        """Say why it may not be the student's fault that no recursion was seen."""
        others = {*map(plain_name, self.rule.functions)} - {plain_name(self.name)}
        own = {name: each for name, each in self.definitions.items() if name not in others}
        went_well = all(each.run.succeeded for each in self.seen)
        if seems_recursive(self.name, own) and (self.calling or not (proof and went_well)):
            return f"{self.name} looks recursive, but no case or test was seen to make it recurse"
        if not (proof or self.calling):
            return f"no case or test was seen to call {self.name}"
        if not (proof or defining(self.name, own)):
            return f"no case or test was seen to make {self.name} recurse"
        return None

    def _failure(self) -> Finding:
        message = f"{self.name} never called itself, or a helper that does"
        hint = "let it take one step, and call itself for the rest"
        if not self.calling:
            message = f"no function of yours called {self.name} ever ran"
            hint = "check its name, and that it is used: recursion that never runs does not count"
        headline = f"did not make {self.name} recursive"
        found = Finding(verdict.CODE, message, hint, headline=headline, headline_only=True)
        written = defining(self.name, self.definitions)
        if len(written) != 1:
            return found
        return replace(found, file=written[0].file, line=written[0].line)

    def _places(self, observation: Observation) -> list[int]:
        functions = enumerate(observation.calls.functions)
        return [at for at, each in functions if each.calls and is_called(each.name, self.name)]

    def _paths(self, observation: Observation) -> Iterator[Path]:
        """Follow its helpers, but not into another named function, which answers for itself."""
        functions, reached = observation.calls.functions, {*self._places(observation)}
        paths: list[Path] = [(functions[at],) for at in sorted(reached)]
        for path in paths:
            if path[-1].depth > 1:
                yield path
            for at in (at for at in path[-1].helpers if at not in reached and at < len(functions)):
                reached.add(at)
                if not any(is_called(functions[at].name, name) for name in self.rule.functions):
                    paths.append((*path, functions[at]))


def _describe(path: Path, observation: Observation) -> str:
    first, last = path[0], path[-1]
    through = f"{first.name}'s helper " if first is not last else ""
    return through + verdict.describe(last, observation)
