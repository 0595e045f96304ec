"""Places that the graded program itself can give, once it is rebuilt with debugging information.

That leaves its code and addresses as they were, and needs no sanitizer.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grader.checks.run import RECORD, STOP_CODES, fills, run_name
from grader.cpp import sanitizers
from grader.explain.debug_build import built, debug_build
from grader.explain.symptoms import symptoms
from grader.grading.contract.check import Explainer, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.verdict import Explanation
from grader.model import Case, Finding
from grader.sandbox.execution import Execution
from grader.sandbox.limits import SANITIZER_BYTES

_MOST_IN_PROVIDED = 3
"""A place in provided code may send its case to review, so only this many cases can get one."""


@dataclass(frozen=True)
class _Wanted:
    """This is a stop, or a dependence on unset memory, of which more may be learnt."""

    case: Case
    run: Execution
    finding: Finding
    lacks_place: bool
    may_have_read: bool

    @property
    def is_unset(self) -> bool:
        return self.finding.code == fills.CODE


class Places(Explainer):
    """Its helpers are imported late, since a right program needs none and a student is waiting."""

    headroom_bytes = SANITIZER_BYTES

    def gather(self, trial: Trial) -> Iterator[Request]:
        for build, wanted in _by_build(trial).items():
            from grader.cpp.tracing import failed_reads
            from grader.explain import stops, unset

            if not (yield from built(trial, wanted[0].case)):
                continue
            for each in wanted:
                if each.may_have_read:
                    run = run_name(each.case)
                    yield from failed_reads.watch(trial, run, build)
                    if not each.is_unset and (erring := sanitizers.failing_run(trial, each.case)):
                        yield from failed_reads.watch_sanitized(trial, run, erring)
                if each.lacks_place and not each.is_unset:
                    yield stops.ask(each.case, each.run, build)
            if cases := [each.case for each in wanted if each.is_unset]:
                yield from unset.search(trial, cases, build)
        if _has_findings(trial):
            from grader.explain import printing

            yield from printing.gather(trial)

    def explain(self, trial: Trial) -> Iterator[Explanation]:
        for build, wanted in _by_build(trial).items():
            if trial.evidence[build].succeeded:
                yield from _stops(trial, [each for each in wanted if not each.is_unset])
                yield from _unset(trial, [each for each in wanted if each.is_unset], build)
        if _has_findings(trial):
            from grader.explain import printing

            yield from printing.explain(trial)


def _has_findings(trial: Trial) -> bool:
    return any(criterion.findings for criterion in trial.verdict.criteria)


def _stops(trial: Trial, wanted: Sequence[_Wanted]) -> Iterator[Explanation]:
    from grader.explain import reads, stops

    for each in wanted:
        found = each.finding
        if each.lacks_place:
            found = stops.placed(trial, each.case, each.run, found)
            if sanitizers.outcome(trial, each.case).error:
                # The error may be what keeps a sound loop going, so the loop is only named.
                is_provided = found.file in trial.assignment.all_provided
                found = each.finding if is_provided else replace(found, hint="")
        after_read = reads.explain_stop(trial, each.case, each.finding, found)
        yield from after_read or [Explanation((found,), each.finding)]


def _unset(trial: Trial, wanted: Sequence[_Wanted], build: str) -> Iterator[Explanation]:
    from grader.explain import unset

    if not wanted:
        return
    named = unset.named(trial, [(each.case, each.finding) for each in wanted], build)
    room = _MOST_IN_PROVIDED
    for each, found in zip(wanted, named, strict=True):
        has_error = sanitizers.outcome(trial, each.case).error
        if found.file not in trial.assignment.all_provided or (room > 0 and not has_error):
            yield Explanation((found,), each.finding)
        room -= not has_error


def _by_build(trial: Trial) -> dict[str, list[_Wanted]]:
    builds: dict[str, list[_Wanted]] = {}
    for each in _wanted(trial):
        builds.setdefault(debug_build(trial, each.case), []).append(each)
    return builds


def _wanted(trial: Trial) -> Iterator[_Wanted]:
    """Yield the findings that lack a line and a cause, or that may follow from a failed read."""
    for case, run in trial.evidence.graded_runs:
        for finding in symptoms(trial, case):
            if finding.code not in (*STOP_CODES, fills.CODE):
                continue
            from grader.cpp.tracing.failed_reads import can_watch

            error = sanitizers.outcome(trial, case).error
            may_have_read = run.ending != "wall" and can_watch(trial, run_name(case))
            if finding.code != fills.CODE:
                is_explained = finding.file or (error and run.ending == "signalled")
                lacks_place = not is_explained and RECORD in run.fetched
                if lacks_place or may_have_read:
                    yield _Wanted(case, run, finding, lacks_place, may_have_read)
            elif not finding.file and not (error and error.code == "memory-error"):
                # A stray index may reach any variable, which is then not to blame.
                yield _Wanted(case, run, finding, True, may_have_read)
