"""Put what the sanitizers find beside the symptoms of the same case."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.checks.memory.verdict import excused
from grader.checks.run import STOP_CODES, fills
from grader.checks.run.crashes import ABORT, SEGMENTATION_FAULT
from grader.checks.run.rerun import with_rerun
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
_MEMORY_SIGNALS = (7, SEGMENTATION_FAULT)
_TRAPS = (4, 5, 8)
_DAMAGE = re.compile(rb"stack smashing|(?:free|alloc|munmap_chunk)\(\): |double free|corrupted ")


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
            if case.generated and not seen:  # its name tells a student nothing
                new = with_rerun(new, case, trial.assignment)
            shown.update(map(_key, new))
            same_crash = (run.ending, run.status) == ("signalled", outcome.signal)
            if seen and outcome.error:
                yield from _beside(trial, run, outcome, seen, new)
            elif new:
                yield Explanation(tuple(f for f in new if not _is_charged(trial, f)))
            elif seen and same_crash:
                from grader.explain.stops import crash_at  # only a crash needs it

                yield Explanation((crash_at(trial, case, seen[0], run, outcome.stack),), seen[0])

    def _wanted(self, trial: Trial) -> list[tuple[Case, Execution]]:
        """List the runs to explain, the smallest failing one first: each finding is shown once."""
        failing, others = [], []
        runs = trial.evidence.graded_runs
        for case, run in sorted(runs, key=lambda each: (each[0].hidden, len(each[0].stdin))):
            if is_failing(trial, case):
                failing.append((case, run))
            elif self.always:
                others.append((case, run))
        return failing + _with_few_generated(others)


def _with_few_generated(runs: list[tuple[Case, Execution]]) -> list[tuple[Case, Execution]]:
    """Keep only the smallest and the largest of a generator's inputs, given in that order."""
    ends = [{c.group: c.name for c, _ in order if c.generated} for order in (runs, runs[::-1])]
    kept = {name for end in ends for name in end.values()}
    return [(case, run) for case, run in runs if not case.generated or case.name in kept]


def _beside(
    trial: Trial,
    run: Execution,
    outcome: sanitizers.SanitizedRun,
    seen: list[Finding],
    new: tuple[Finding, ...],
) -> Iterator[Explanation]:
    """Put the `new` findings after a case's first symptom, and leave one cure for one slip."""
    codes = {symptom.code for symptom in seen}
    has_other_cause = fills.CODE in codes or run.ending in ("cpu", "output", "memory")
    if outcome.of_a_value and has_other_cause:
        new = tuple(f if f.file not in trial.files else replace(f, hint="") for f in new)
    for symptom in seen:
        kept = (_reworded(trial, run, outcome, symptom),)
        is_free = symptom.code == fills.CODE and not codes.isdisjoint(STOP_CODES)
        added = new if symptom is seen[0] else ()
        yield Explanation((*(() if is_free and outcome.names_the_slip else kept), *added), symptom)


def _reworded(
    trial: Trial, run: Execution, outcome: sanitizers.SanitizedRun, symptom: Finding
) -> Finding:
    """Take from a symptom only the hint that the sanitizers' error replaces, or makes unsound."""
    error = outcome.error
    if symptom.review or not error:
        return symptom
    if symptom.code == "crash" and not symptom.file:
        return _crash(trial, run, outcome, error, symptom)
    if symptom.code == fills.CODE:
        return symptom if outcome.of_a_value else replace(symptom, hint="")
    # A checker infers its hints from output, which a program's error can make anything.
    is_inferred = trial.assignment.checker and symptom.code not in STOP_CODES
    if is_inferred and not _came_first(symptom, run.stdout, outcome.printed):
        return replace(symptom, hint="")
    return symptom


def _crash(
    trial: Trial, run: Execution, outcome: sanitizers.SanitizedRun, error: Finding, crash: Finding
) -> Finding:
    """Reduce a crash to its signal where the error says the rest, at the error's line if sure."""
    of_memory = error.code == "memory-error"
    if of_memory and run.status == ABORT and _DAMAGE.search((run.stderr or run.stdout)[-4096:]):
        crash = replace(crash, message="the program aborted over damaged memory (SIGABRT)", hint="")
    elif run.status in (_MEMORY_SIGNALS if of_memory else _TRAPS):
        crash = replace(crash, hint="")
    # A line of the instructor's can ask for review, so only certainty may name one.
    is_likely = run.status == outcome.likely_signal and error.file in trial.files
    if run.status == outcome.signal or (is_likely and not crash.hint):
        return replace(crash, hint="", file=error.file, line=error.line)
    return crash


def _came_first(symptom: Finding, output: bytes, before_error: bytes) -> bool:
    """Tell whether the faulty output had been printed by the time of the error."""
    if symptom.file or symptom.stream or not (before_error and output.startswith(before_error)):
        return False
    return before_error == output or 0 < (symptom.line or 0) <= before_error.count(b"\n")


def _is_charged(trial: Trial, finding: Finding) -> bool:
    """Tell whether a hidden criterion charges for a finding, which a free note would give away."""
    hidden = (f for each in trial.verdict.criteria if each.hidden for f in each.findings)
    return any(each.code == finding.code for each in hidden)


def _key(finding: Finding) -> tuple[str, str | None, int | None, bool]:
    return finding.code, finding.file, finding.line, finding.hidden
