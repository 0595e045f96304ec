"""Put what the sanitizers find beside the symptoms that it may explain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.checks.memory import excused
from grader.cpp import sanitizers
from grader.cpp.sanitizers.builds import attempts
from grader.explain.symptoms import is_failing, symptoms
from grader.grading.contract.check import Explainer, Trial
from grader.grading.contract.requests import Build, Request
from grader.grading.contract.verdict import Explanation
from grader.model import Case, Finding
from grader.sandbox.execution import Execution
from grader.sandbox.limits import SANITIZER_BYTES

_MOST_FINDINGS = 5


@dataclass(frozen=True)
class Causes(Explainer):
    always: bool = False
    """The sanitizers also run in cases that went well, where a bug may have been lucky."""
    early: bool = False
    """The sanitized build starts at once, beside the graded one."""

    headroom_bytes = SANITIZER_BYTES

    def first_build(self, trial: Trial) -> Build | None:
        cases = trial.assignment.cases
        return attempts(trial, cases[0].program)[0] if self.early and cases else None

    def gather(self, trial: Trial) -> Iterator[Request]:
        for case, run in self._wanted(trial):
            yield from sanitizers.sanitize(trial, case, run, slowdown=1)

    def explain(self, trial: Trial) -> Iterator[Explanation]:
        shown = {_key(f) for criterion in trial.verdict.criteria for f in criterion.findings}
        room = len(shown) + _MOST_FINDINGS
        named = len(trial.evidence.graded_runs) > 1
        for case, run in self._wanted(trial):
            outcome, seen = sanitizers.outcome(trial, case), symptoms(trial, case)
            placed = [
                replace(f, case=case.name if named else None, hidden=case.hidden)
                for f in outcome.findings
                if f.file and not excused(trial, case, f)
            ]
            new = tuple(f for f in placed if _key(f) not in shown and len(shown) < room)
            shown.update(map(_key, new))
            same_crash = (run.ending, run.status) == ("signalled", outcome.signal)
            if seen and outcome.error:
                yield from _beside(seen, outcome.error, new, same_crash)
            elif new:
                yield Explanation(tuple(f for f in new if not _is_charged(trial, f)))
            elif seen and same_crash:
                from grader.explain.stops import crash_at  # only a crash needs it

                yield Explanation((crash_at(trial, case, seen[0], run, outcome.stack),), seen[0])

    def _wanted(self, trial: Trial) -> list[tuple[Case, Execution]]:
        """List the runs to explain, failing ones first, since each finding is shown once."""
        failing, others = [], []
        for case, run in trial.evidence.graded_runs:
            if is_failing(trial, case):
                failing.append((case, run))
            elif self.always:
                others.append((case, run))
        return failing + others


def _beside(
    seen: list[Finding], cause: Finding, new: tuple[Finding, ...], same_crash: bool
) -> Iterator[Explanation]:
    """Point each symptom's hint at a memory error, after which its own hint is no longer sound."""
    hint = f"first fix the {cause.code} at {cause.file} line {cause.line}, which may be the cause"
    for symptom in seen:
        reworded = symptom if symptom.review else replace(symptom, hint=hint)
        if symptom is seen[0] and same_crash and not symptom.file:
            reworded = replace(symptom, hint="" if new else hint, file=cause.file, line=cause.line)
        yield Explanation((reworded, *(new if symptom is seen[0] else ())), symptom)


def _is_charged(trial: Trial, finding: Finding) -> bool:
    """Tell whether a hidden criterion charges for a finding, which a free note would give away."""
    hidden = (f for each in trial.verdict.criteria if each.hidden for f in each.findings)
    return any(each.code == finding.code for each in hidden)


def _key(finding: Finding) -> tuple[str, str | None, int | None, bool]:
    return finding.code, finding.file, finding.line, finding.hidden
