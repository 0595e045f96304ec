"""The `recursion` criterion, from the calls that the probe saw. docs/recursion.md has the rules."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from grader import cpp
from grader.assignment.definition import GradedCase, RecursionRule
from grader.calls import Calls, Flag, Function, read_calls
from grader.evidence import Evidence, Execution
from grader.model import Finding, Mark
from grader.text import plural

_TRACKED_DEPTH = 1 << 16
_GREETING_LINES = 5
# On tokens joined by spaces. Every repeat is bounded, so that no source can make them slow.
_CONSTEXPR = re.compile(r"constexpr [^;{}=(]{0,80}?\b(\w+) \([^;{}]{0,200}\{[^{}]{0,2000}?\b\1 \(")
_TEMPLATE = re.compile(
    r"template <[^;{}]{0,200}?struct (\w+) [^;{}]{0,200}?\{[^{}]{0,1000}?\b\1 < [^;{}]{0,200}> : :"
)
_ASK = "the points stand for now, and an instructor will read the code"


@dataclass(frozen=True)
class _Observation:
    """One case: its ordinary run, and what the probe saw when it was repeated."""

    run: Execution
    probe: Execution | None
    calls: Calls
    expected: bytes | None

    @property
    def recursive(self) -> list[Function]:
        """The likeliest search first."""
        found = (function for function in self.calls.functions if function.depth > 1)
        return sorted(found, key=lambda function: (-function.work, -function.depth))

    @property
    def total_calls(self) -> int:
        return sum(function.calls for function in self.calls.functions)

    @cached_property
    def timely_calls(self) -> int:
        return self.total_calls - sum(late.calls for late in self.recursive if self.is_late(late))

    @property
    def diverged(self) -> bool:
        """The probed run may have missed something that the ordinary run did."""
        run, probe = self.run, self.probe
        if probe is None or probe.ending != run.ending:
            return True
        if run.ending in ("exited", "signalled"):
            return (probe.status, probe.stdout) != (run.status, run.stdout)
        return not probe.stdout.startswith(run.stdout)  # both were stopped; it got at least as far

    def output_around(self, function: Function) -> tuple[bytes, bytes]:
        """What was printed before `function` first called itself, and what after."""
        watched = self.probe.stdout if self.probe else b""
        output = self.run.stdout if self.run.stdout.startswith(watched) else watched
        return output[: function.printed_before], output[function.printed_before :]

    def is_late(self, function: Function) -> bool:
        """It first called itself after the last output, so it had no part in the answer."""
        before, after = self.output_around(function)
        return not after.strip() and self.may_be_the_answer(before)

    def may_be_the_answer(self, printed: bytes) -> bool:
        """Rather than a title or a prompt."""
        enough_words = max(len((self.expected or b"").split()), 1)
        return printed.count(b"\n") > _GREETING_LINES or len(printed.split()) >= enough_words


def judge_recursion(
    evidence: Evidence, cases: Sequence[GradedCase], source: str, rule: RecursionRule
) -> Mark:
    """One case that shows real recursion is enough."""
    seen = [
        _Observation(run, probe, read_calls(probe), graded.case.expected)
        for run, probe, graded in zip(evidence.runs, evidence.probes, cases, strict=True)
    ]
    seen.sort(key=lambda observation: -observation.total_calls)
    for observation in seen:
        for function in observation.recursive:
            if _died_inside(function, observation) or not _shortfall(function, observation, rule):
                return Mark(summary=_describe(function, observation))
    for observation in seen:
        if observation.recursive:
            function = observation.recursive[0]
            summary = _describe(function, observation)
            return _unclear(f"{summary}, but {_shortfall(function, observation, rule)}", summary)
    for observation in seen:
        if reason := _at_compile_time(observation.calls, source) or _undecided(observation):
            return _unclear(reason, "could not be decided")
    if not seen[0].total_calls:
        return _unclear("none of your functions was seen to run", "could not be decided")
    return never_recursed(seen[0].run, seen[0].total_calls, rule)


def _describe(function: Function, observation: _Observation) -> str:
    depth = f"{'beyond ' * (function.depth >= _TRACKED_DEPTH - 8)}depth {function.depth:,}"
    over = "over " * (Flag.STOPPED_EARLY in observation.calls.flags)
    return f"{function.name} reached {depth} in {over}{plural(function.calls, 'call')}"


def _died_inside(function: Function, observation: _Observation) -> bool:
    """A search that was cut short has had no chance to show its shape."""
    run, probe, calls = observation.run, observation.probe, observation.calls
    stopped = probe is not None and "exited" not in (run.ending, probe.ending)
    cut_short = stopped or Flag.CALLED_EXIT in calls.flags
    inside = calls.recursing is function and Flag.STOPPED_EARLY not in calls.flags
    before, after = observation.output_around(function)
    in_time = len(after) > len(before) or not observation.may_be_the_answer(before)
    explains_output = in_time and function.calls >= after.count(b"\n")
    return cut_short and inside and function.descents == 1 and explains_output


def _shortfall(function: Function, observation: _Observation, rule: RecursionRule) -> str | None:
    """Why this recursion is not what the assignment asks for; None if it is."""
    if observation.is_late(function):
        return "it started only after the last output was printed"
    if function.depth < rule.min_depth or function.largest_descent < rule.min_calls:
        return "that is too little to be doing the assignment's work"
    if not rule.search:
        return None
    # The sizes follow the output, so they suit any board and a search that stops early.
    lines = min(observation.run.stdout.count(b"\n"), 1000)
    backtracks = function.fan_out >= 3  # a step tries several choices
    needed = min(lines // 12, 64) if backtracks else 2 * lines
    if function.depth < 3 or function.largest_descent < needed:
        return "that is too slight to be the search"
    if 5 * function.work < observation.timely_calls:
        return "most of the program's work happens outside it"
    calls_others = function.work >= function.calls
    if not (backtracks or function.printed or calls_others):
        return "it printed nothing and called nothing else, so it may not be the search"
    return None


def _at_compile_time(calls: Calls, source: str) -> str | None:
    """Instances of one template that call each other, or a constexpr that names itself."""
    functions = calls.functions
    templates = [
        function for function in functions if function.calls and b"<" in function.signature
    ]
    for function in templates[:200]:
        chain = [function]
        while 0 <= chain[-1].first_caller < len(functions) and len(chain) < 12:
            chain.append(functions[chain[-1].first_caller])
        if sum(link.name == function.name for link in chain) >= 3:
            return f"{function.name} recurses through templates, at compile time"
    if name := _self_naming_definition(source):
        return f"{name} seems to recurse at compile time, which leaves no calls to see"
    return None


def _self_naming_definition(source: str) -> str | None:
    code = " ".join(token for token in cpp.tokens(source[:100_000]) if '"' not in token)
    match = _CONSTEXPR.search(code) or _TEMPLATE.search(code)
    return match[1][:40] if match else None


def _undecided(observation: _Observation) -> str | None:
    """Why the absence of recursion in this observation proves nothing."""
    run, probe, calls = observation.run, observation.probe, observation.calls
    if probe is None:
        return "the recursion probe does not work with this machine's compiler"
    if Flag.TOO_MANY in calls.flags:
        return "the program has too many functions to watch, as happens with recursive templates"
    if Flag.WATCHING not in calls.flags:
        return "the program's calls could not be watched"
    if observation.diverged:
        return "the program behaved differently while its calls were being watched"
    beyond_main = sum(each.calls for each in calls.functions if not each.is_main)
    if (
        run.ending != "exited"
        and 0 < beyond_main < 9
        and not observation.may_be_the_answer(run.stdout)
    ):
        return "the program stopped in its first few calls, before any recursion could show"
    if calls.threads > 16:
        return "the program spreads its calls over many threads, which cannot be followed"
    return None


def _unclear(reason: str, summary: str) -> Mark:
    return Mark((Finding("recursion-unclear", reason, _ASK, review=True),), Fraction(1), summary)


def never_recursed(run: Execution, total_calls: int, rule: RecursionRule) -> Mark:
    message = "none of your functions called itself, directly or through another"
    if run.ending != "exited":
        hint = "mend what stopped the program first: it may never have reached your recursion"
        return Mark((Finding("no-recursion", f"{message}, before it stopped", hint),))
    hint = "write a function that takes one step and calls itself for the rest"
    if rule.search:
        hint = "let a function try each choice for one step, and call itself for the next step"
    hint += ". Recursion that never runs, or that is inside the standard library, does not count"
    summary = f"no recursion in {plural(total_calls, 'call')}"
    return Mark((Finding("no-recursion", message, hint),), summary=summary)
