"""Grade the solution by a new assignment, and take the points from tests that cannot fail."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.actions.init.hollow import emptied, trapping
from grader.actions.init.parts import Part, some_tests
from grader.actions.init.verdicts import Unproven
from grader.actions.init.writing import Layout, write
from grader.actions.reference_run import run_reference
from grader.actions.selftest import try_examples
from grader.assignment.definition import Files
from grader.assignment.load import with_time_limit
from grader.checks import load_plan
from grader.errors import GraderFault, InputError
from grader.explain import with_explanations
from grader.files.cache import Cache
from grader.grading.batch import grade_all
from grader.grading.contract.check import Plan
from grader.grading.preparation import prepare
from grader.model import Result, Student, Submission
from grader.sandbox.base import Notify, Sandbox
from grader.text.shown import plural

Passed = dict[str, list[str]]
"""Each criterion's name maps to the tests or cases of it that were passed."""

_UNTRAPPED = re.compile(rb"constexpr|consteval|#\s*define\s+\w+\(")
"""What a macro or a constant expression works out, no trap can stop."""
_HOLLOW_SECONDS = 1.0
"""Code that does nothing is quick, unless a test waits for it for ever."""


@dataclass(frozen=True)
class Proof:
    """The solution has earned every point of this layout."""

    layout: Layout
    plan: Plan
    sandbox: Sandbox
    result: Result


@dataclass(frozen=True)
class Prover:
    scratch: Path
    sandbox: Sandbox
    cache: Cache
    notify: Notify

    def prove(self, layout: Layout) -> Proof:
        """Write an assignment to a folder of its own, and do what `selftest` would."""
        write(layout, folder := Path(tempfile.mkdtemp(dir=self.scratch), "assignment"))
        try:
            plan, sandbox = prepare(load_plan(folder), self.sandbox, self.cache, self.notify)
            explaining = with_explanations(plan, "failing")
            ((result, mismatches),) = try_examples(explaining, sandbox, self.cache)
        except (InputError, GraderFault) as error:
            said = re.sub(rf"{re.escape(str(folder))}/?(assignment\.toml[^:]*: )?", "", str(error))
            raise InputError(f"the solution cannot be graded: {said}") from None
        if mismatches:
            raise _failure(result, layout)
        return Proof(layout, plan, sandbox, result)

    def leanest(self, layout: Layout, choices: Sequence[set[str]]) -> Proof:
        """Prove a layout with the first choice of provided files that is enough."""
        least, *between, most = choices
        try:
            return self.prove(replace(layout, provided=least))
        except InputError:
            if most == least:
                raise
        proof = self.prove(replace(layout, provided=most))
        for provided in (each for each in between if each not in (least, most)):
            try:
                return self.prove(replace(layout, provided=provided))
            except InputError:
                continue
        return proof

    def _unsound(self, proof: Proof) -> tuple[set[str], str]:
        """Name the recorded parts, and why, if the solution's output is luck in any of them."""
        names = {part.name for part in proof.layout.parts if part.is_recorded}
        given = proof.plan.assignment
        if cases := tuple(case for case in given.cases if case.name.partition("/")[0] in names):
            run = run_reference(given.solution, replace(given, cases=cases), proof.sandbox)
            if faults := [*run.failures, *(f for f in run.doubts if f.code == "runs-differ")]:
                if len(names) == len(proof.layout.parts):
                    problem = "the solution's output cannot be recorded as the right one"
                    raise Unproven(problem, faults)
                first = faults[0]
                place = f"{first.file} line {first.line}: " if first.line else ""
                return names, place + first.message
        return set(), ""

    def weighed(self, proof: Proof) -> tuple[list[Part], list[str]]:
        """Return the parts with the tests that count, and say what has been left out."""
        lucky, fault = self._unsound(proof)
        idle, free = self._passed_without_work(proof)
        parts, left_out = [], []
        for part in proof.layout.parts:
            if part.name in lucky:
                left_out.append(f"{part.name}, whose output cannot be recorded: {fault}")
                continue
            every = _tests(proof.result, part.name)
            unused, easy = idle.get(part.name, []), free.get(part.name, [])
            if len({*unused, *easy}) == len(every) and not _has_partner(part, proof, free):
                left_out.append(f"{part.name}, which an empty solution passes too")
                continue
            part = replace(part, size=part.size and len(every))
            if unused and not part.commands:
                part = _without(part, unused)
                why = "a test that never calls the solution earns no points"
                left_out.append(f"{some_tests(unused)}, in {part.name}: {why}")
            if easy := [name for name in easy if name not in unused or part.commands]:
                remark = f"A solution that does nothing also passes {some_tests(easy)}."
                part = replace(part, remark=f"{part.remark} {remark}".strip())
            parts.append(part)
        return parts, left_out

    def _passed_without_work(self, proof: Proof) -> tuple[Passed, Passed]:
        """Find the tests that run none of the solution, and those that an empty one passes."""
        solution = proof.layout.project.solution
        trapped = trapping(solution)
        free = self._passed(proof, emptied(solution)) if trapped != solution else {}
        idle = self._passed(proof, [trapped]) if any(free.values()) else {}
        if any(map(_UNTRAPPED.search, solution.values())):
            return {}, {
                name: tests for name, tests in free.items() if not _is_all(proof, name, idle)
            }
        return idle, free

    def _passed(self, proof: Proof, versions: Iterable[Files]) -> Passed:
        """List each part's tests that are passed by the first version which builds."""
        plan = replace(
            proof.plan, assignment=with_time_limit(proof.plan.assignment, _HOLLOW_SECONDS)
        )
        passed: Passed = {}
        for files in versions:
            work = [Submission(Student("hollow"), files)]
            (result,), _ = grade_all(work, plan, proof.sandbox, self.cache, has_examples=True)
            for each in (c for c in result.criteria if c.status in ("passed", "failed", "review")):
                passed.setdefault(each.id, _tests(result, each.id))
            if all(part.name in passed for part in proof.layout.parts):
                break
        return passed


def _is_all(proof: Proof, name: str, passed: Passed) -> bool:
    return passed.get(name) == _tests(proof.result, name)


def _has_partner(part: Part, proof: Proof, free: Passed) -> bool:
    """Say whether a single case, which may rightly expect 0 or nothing, has others beside it."""
    others = (each for each in proof.layout.parts if each.program == part.program)
    is_case = len(part.samples) == part.size == 1
    return is_case and any(not free.get(each.name) for each in others)


def _tests(result: Result, name: str) -> list[str]:
    """List the tests or cases of a criterion that were passed."""
    criterion = next(each for each in result.criteria if each.id == name)
    passed = [case.name for case in criterion.cases if case.share == 1]
    return passed if criterion.cases else [name] if criterion.is_met else []


def _without(part: Part, tests: Sequence[str]) -> Part:
    size = part.size - len(tests)
    if part.framework:
        return replace(part, keys={**part.keys, "weights": dict.fromkeys(tests, 0)}, size=size)
    kept = tuple(each for each in part.samples if f"{part.name}/{each.name}" not in tests)
    return replace(part, samples=kept, size=len(kept))


def _failure(result: Result, layout: Layout) -> InputError:
    lost = [each for each in result.criteria if each.lost_points or each.status == "review"]
    failed = [case.name for each in lost for case in each.cases if case.share < 1]
    findings = [*(f for each in lost for f in each.findings), *result.findings, *result.notes]
    problem = "the solution does not pass"
    if failed:
        problem += f" {plural(len(failed), 'test')} ({some_tests(failed)})"
    samples = (each for part in layout.parts for each in part.samples)
    inputs = {name for each in samples for name in (each.stdin_file, *each.arguments)}
    if converted := sorted(inputs & layout.project.with_crlf):
        problem += f". Programs get LF line ends, where {converted[0]} has CRLF"
    return Unproven(problem, findings)
