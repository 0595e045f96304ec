"""`run`: the program ends by itself, within the limits, in every case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from grader import probe
from grader.assignment.definition import Assignment
from grader.checks.run.crashes import SEGMENTATION_FAULT
from grader.checks.run.endings import judge_run, run_notes
from grader.files.settings import Table
from grader.model import Case, Finding, Mark
from grader.plan.check import Check, Marked, Remark, Trial
from grader.plan.requests import Request
from grader.plan.rubric import read_criterion
from grader.probe.calls import read_calls
from grader.sandbox.execution import Execution

_CODES = ("timeout", "crash", "memory-limit", "output-limit")


class RunCheck(Check):
    kind, implied = "run", True
    headroom_bytes = probe.HEADROOM_BYTES

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        if assignment.cases or tables:
            yield cls((read_criterion(cls.kind, tables.get(cls.kind), _CODES),))

    def gather(self, trial: Trial) -> Iterator[Request]:
        if not (program := trial.program):
            return
        for case in trial.assignment.cases:
            run = trial.run(_name(case), program, case)
            yield replace(run, streams="terminal")
            done = trial.evidence[run.id]
            if done.ending == "exited" and b"\x1b" in done.stdout:
                yield run  # it may colour only on a terminal, and a course's checker reads a pipe
        for case, done in ordinary_runs(trial):
            if (done.ending, done.status) == ("signalled", SEGMENTATION_FAULT):
                yield from probe.watch(trial, case, done)  # to learn the cause

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        for case, run in ordinary_runs(trial):
            stopped = what_stopped(trial, case)
            yield Marked(self.kind, Mark((stopped,) if stopped else ()), case.name)
            if not stopped:
                for note in run_notes(run, trial.assignment.cases):
                    yield Remark(note, case=case.name)


def ordinary_runs(trial: Trial) -> list[tuple[Case, Execution]]:
    """Each case's run of the graded program, for later checks too. Empty if it did not build."""
    cases = trial.assignment.cases if trial.program else ()
    return [(case, trial.evidence[_name(case)]) for case in cases]


def what_stopped(trial: Trial, case: Case) -> Finding | None:
    run, build = trial.evidence[_name(case)], trial.evidence[trial.program or ""]
    calls = read_calls(probe.watched(trial, case))
    return judge_run(case, run, build, calls, trial.assignment.run_limits)


def _name(case: Case) -> str:
    return f"run {case.name}"
