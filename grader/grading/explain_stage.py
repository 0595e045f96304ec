"""Explaining a grade. It comes after judging, so that even its failure costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from grader.build.step import do_build
from grader.errors import GraderFault, as_fault
from grader.files.cache import Cache
from grader.grading.bench import Bench, Shortcut
from grader.grading.collect import collect, recall, store
from grader.grading.contract.check import Explainer, Plan, Trial
from grader.sandbox.base import Sandbox
from grader.sandbox.execution import Execution


def benches_for(
    plan: Plan, sandbox: Sandbox, shortcuts: Sequence[Shortcut]
) -> dict[Explainer, Bench]:
    """Make a bench for each explainer, which the caller must close."""
    return {e: Bench(Plan(plan.assignment, (e,)), sandbox, shortcuts) for e in plan.explainers}


def start_early(trial: Trial, benches: Mapping[Explainer, Bench]) -> None:
    """Begin the builds that will be wanted whatever the verdict is."""
    for explainer, bench in benches.items():
        if build := explainer.first_build(trial):
            bench.start_early(partial(do_build, build, trial.toolchain))


def explained(
    trial: Trial,
    plan: Plan,
    sandbox: Sandbox,
    cache: Cache,
    read_cache: bool,
    benches: Mapping[Explainer, Bench],
    on_unexplained: Callable[[GraderFault], None],
) -> Trial:
    """Return the trial with what each explainer adds to its evidence and its verdict."""
    for explainer in plan.explainers:
        asked = (trial.files, Plan(plan.assignment, (explainer,)), sandbox)
        entries: dict[str, Execution] = {}
        try:
            stored = recall(*asked, cache, trial) if read_cache else None
            evidence = stored or collect(*asked, entries, trial, benches[explainer])
            explanations = list(explainer.explain(replace(trial, evidence=evidence)))
        except Exception as error:
            on_unexplained(as_fault(error))
            continue
        if evidence.repeatable:
            store(entries, cache)
        verdict = trial.verdict
        for explanation in explanations:
            verdict = verdict.with_explanation(explanation)
        trial = replace(trial, evidence=evidence, verdict=verdict)
    return trial
