"""Places that the graded program itself can give, once it is rebuilt with debugging information.

That leaves its code and addresses as they were, and needs no sanitizer.
"""

from __future__ import annotations

from collections.abc import Iterator

from grader.checks.run import RECORD, STOP_CODES, fills, run_name
from grader.cpp import sanitizers
from grader.explain.symptoms import symptoms
from grader.grading.contract.check import Explainer, Trial
from grader.grading.contract.requests import Request
from grader.grading.contract.verdict import Explanation
from grader.model import Case, Finding
from grader.sandbox.execution import Execution

_FLAGS = ("-g", "-gdwarf-4", "-w")
_MOST_SEARCHES = 3


class Places(Explainer):
    def gather(self, trial: Trial) -> Iterator[Request]:
        if not (wanted := _unplaced(trial)):
            return
        from grader.explain import stops, unset

        for case, run, finding in wanted:
            if (name := _build(trial, case)) not in trial.evidence:
                yield trial.build(name, case.program).instrumented(*_FLAGS)
            if not trial.evidence[name].succeeded:
                continue
            if finding.code == fills.CODE:
                yield from unset.search(trial, run_name(case), name)
            else:
                yield stops.ask(case, run, name)

    def explain(self, trial: Trial) -> Iterator[Explanation]:
        for case, run, finding in _unplaced(trial):
            from grader.explain import stops, unset

            if not trial.evidence[name := _build(trial, case)].succeeded:
                continue
            if finding.code == fills.CODE:
                found = unset.named(trial, case.program, run_name(case), name, finding)
            else:
                found = stops.placed(trial, case, run, finding)
            yield Explanation((found,), finding)


def _build(trial: Trial, case: Case) -> str:
    return f"{case.program or trial.assignment.program} with -g"


def _unplaced(trial: Trial) -> list[tuple[Case, Execution, Finding]]:
    """List the findings that lack a line, unless the sanitizers have found their cause."""
    wanted = []
    for case, run in trial.evidence.graded_runs:
        for finding in symptoms(trial, case):
            is_stop = finding.code in STOP_CODES and RECORD in run.fetched
            wants_place = finding.file is None and (is_stop or finding.code == fills.CODE)
            if wants_place and not sanitizers.outcome(trial, case).error:
                wanted.append((case, run, finding))
    too_many = [each for each in wanted if each[2].code == fills.CODE][_MOST_SEARCHES:]
    return [each for each in wanted if each not in too_many]
