"""The `run` check sees that the program ends by itself, within the limits, in every case."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from grader.assignment.definition import Assignment
from grader.checks.run import fills
from grader.checks.run.crashes import SEGMENTATION_FAULT
from grader.checks.run.endings import HEADLINES, judge_run
from grader.checks.run.notes import run_notes
from grader.checks.run.rerun import with_rerun
from grader.cpp import probe
from grader.files.settings import Table
from grader.grading.contract.check import Check, Marked, Plan, Remark, Trial
from grader.grading.contract.evidence import as_run
from grader.grading.contract.requests import Request, Run
from grader.grading.contract.rubric import read_criterion, with_share
from grader.model import Case, Finding, Mark
from grader.sandbox.execution import Execution

STOP_CODES = tuple(HEADLINES)

_TIMEOUTS_IN_A_ROW = 3
"""After these, the larger inputs of an entry that is all or nothing are not run."""
_PRELOAD, RECORD, _PARTING = "preload.so", ".last-calls", 64  # as in cpp/runtime/preload.cpp


class RunCheck(Check):
    kind, implied = "run", True
    headroom_bytes = probe.HEADROOM_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        if assignment.cases or tables:
            yield cls((read_criterion(cls.kind, tables.get(cls.kind), (*STOP_CODES, fills.CODE)),))

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        return with_share(table, plan.assignment.shown_share)

    def gather(self, trial: Trial) -> Iterator[Request]:
        from grader.checks.run import driven, leaving  # which need `run_name`

        for case in _runnable(trial):
            run, may_leave = graded_run(trial, case), driven.may_leave_early(trial, case)
            yield (run := driven.watched(trial, case, run) if may_leave else run)
            done = trial.evidence[run.id]
            if done.ending == "exited" and b"\x1b" in done.stdout:
                # Where no filter hides our terminal, it may colour only for that reason.
                yield (run := replace(run, streams="pipe"))
            if may_leave and done.succeeded:
                yield from leaving.ask_who_left(trial, case)
            yield from fills.try_fills(trial, run)
        for case, done in ordinary_runs(trial):
            yield from learn_cause(trial, case, done)

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        gives_input = any(case.stdin for case in trial.assignment.cases)
        for case, run in ordinary_runs(trial):
            found = (what_stopped(trial, case), fills.uninitialised(trial, run_name(case)))
            faults = with_rerun(filter(None, found), case, trial.assignment)
            yield Marked(self.kind, Mark(faults[:1]), case.name)  # one mistake costs once
            yield from (Remark(fault, self.kind, case.name) for fault in faults[1:])
            for note in run_notes(case, run, gives_input, trial.language):
                yield Remark(note, case=case.name)


def graded_run(trial: Trial, case: Case, *wanted_files: str) -> Run:
    """Request the graded run of a built case or test. Explanations and `memory` follow from it."""
    run = trial.run(run_name(case), trial.built(case.program) or "", case)
    run = replace(run, streams="terminal", wanted_files=(*case.expected_files, *wanted_files))
    has_own_malloc = trial.assignment.target_of(case.program).has_sanitizer
    if has_own_malloc or _PRELOAD not in trial.toolchain.libraries:
        return run
    return replace(
        run,
        preload=_PRELOAD,
        wanted_files=(*run.wanted_files, RECORD),
        parting_signal=_PARTING,
        environment={**run.environment, "FILL_WORD": fills.ZERO},
    )


def learn_cause(trial: Trial, case: Case, run: Execution) -> Iterator[Request]:
    """Watch a case that ended in a segmentation fault, which may be a recursion without end."""
    if (run.ending, run.status) == ("signalled", SEGMENTATION_FAULT):
        yield from probe.watch(trial, case, run)


def ordinary_runs(trial: Trial) -> list[tuple[Case, Execution]]:
    """List the graded run of each of the assignment's cases whose program was built."""
    runs = ((case, trial.evidence[run_name(case)]) for case in _runnable(trial))
    return [(as_run(case, run), run) for case, run in runs]


def _runnable(trial: Trial) -> Iterator[Case]:
    """Yield the cases to run, shown ones first so that a hidden one's leftovers cannot reach them.

    Each must have been run before the next is asked for.
    """
    timeouts: Counter[str] = Counter()
    for case in sorted(trial.assignment.cases, key=lambda case: case.hidden):
        if trial.can_run(case) and timeouts[case.owner] < _TIMEOUTS_IN_A_ROW:
            yield case
            is_lost = case.all_or_nothing and trial.evidence[run_name(case)].out_of_time
            timeouts[case.owner] = timeouts[case.owner] + 1 if is_lost else 0


def rival_runs(trial: Trial, case: Case) -> list[Execution]:
    """List a case's runs with other fills, if they matter and `run` has no points to lose."""
    has_points = trial.assignment.table.table("criteria").table(RunCheck.kind).number("points", 0)
    if has_points or not fills.telling_fill(trial, run_name(case)):
        return []
    return list(fills.other_fills(trial, run_name(case)).values())


def what_stopped(trial: Trial, case: Case) -> Finding | None:
    return judge_run(trial, case, trial.evidence[run_name(case)])


def run_name(case: Case) -> str:
    return f"run {case.key}"
