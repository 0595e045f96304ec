"""Write the cases' expected files from the instructor's solution, for `grader record`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.actions.recorded_inputs import (
    GeneratedFolder,
    refuse_borrowing,
    rewriting,
    with_generated_input,
)
from grader.actions.reference_run import findings_of, run_reference, unmatched
from grader.assignment.bundled import BUILD_FILES, SETTINGS_NAME, bundled_assignments
from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS, CaseFile, CaseTable, case_files
from grader.assignment.definition import Assignment
from grader.assignment.keys import read_top
from grader.assignment.load import load_assignment
from grader.checks import make_plan
from grader.checks.output import OutputCheck
from grader.checks.run import ordinary_runs
from grader.course.intake import gather
from grader.errors import InputError
from grader.files.decoding import plain_data
from grader.files.writing import update_file
from grader.grading.collect import collect
from grader.grading.contract.check import Check, Plan, Trial
from grader.model import Finding, Submission
from grader.sandbox.base import Sandbox
from grader.sandbox.execution import Execution

_ENDING_KEYS = {"stderr": "expected_stderr", "status": "exit_status"}
"""In a folder of cases, these keys have files too."""


@dataclass(frozen=True)
class Change:
    name: str
    old: bytes | None
    """This is the file as grading reads it, so that other line ends are not a change."""
    new: bytes


@dataclass(frozen=True)
class Recording:
    failures: Sequence[Finding]
    """Nothing was written if there are any failures."""
    doubts: Sequence[Finding]
    changes: Sequence[Change] = ()
    disagreements: Sequence[Finding] = ()
    """The solution still has these findings, by the assignment as it now stands."""
    generated: Sequence[GeneratedFolder] = ()


def record(
    solution: Path, folder: Path, prepare: Callable[[Plan], tuple[Plan, Sandbox]]
) -> Recording:
    if any(map(folder.samefile, bundled_assignments().values())):
        hint = f"record into a copy, made with `grader init DIR --from {folder.resolve().name}`"
        raise InputError(f"{folder.resolve().name} is a bundled assignment", hint)
    top = read_top(folder)
    plan = make_plan(draft := load_assignment(folder, top, recording=True))
    of_checks = [each for check in plan.checks for each in check.own_cases()]
    if not (top.tables("cases") or of_checks):
        top.refuse("cases", "there are none to record", "add a [[cases]] entry")
    tables = {**draft.case_tables, **{case.name: table for case, table in of_checks}}
    cases = tables.values()
    plan, sandbox = prepare(plan)
    every = (*plan.assignment.cases, *(case for case, _ in of_checks))
    submission = _submission(solution, plan.assignment)
    outputs = [file for case in cases for file in _outputs(case)]
    inputs = [
        *(file.path for case in cases for file in case_files(case, INPUT_KEYS)),
        *(SETTINGS_NAME, *BUILD_FILES, *draft.provided, *draft.sources),
        *map(os.path.abspath, [str(solution), *submission.paths.values()]),
        *(str(example.path.absolute()) for example in draft.examples),
    ]
    _refuse_unwritable(outputs, folder, inputs)
    refuse_borrowing(folder, cases)

    whole = replace(plan.assignment, cases=every, case_tables=tables)
    reference = run_reference(submission.files, whole, sandbox)
    outputs = [file for file in outputs if not _is_chosen(file, folder)]
    recorded = {file.case.get("name", str) for file in outputs} & draft.case_tables.keys()
    if failures := reference.failures or unmatched(reference.trial, _judges(plan), recorded):
        told = set(failures)
        doubts = [each for each in reference.doubts if each not in told]
        return Recording(with_generated_input(failures, whole), with_generated_input(doubts, whole))
    changes = _changes(outputs, folder, reference.trial)
    by_entry = {case.group: case.unwritten for case in cases}  # which its cases share
    more = {path: data for files in by_entry.values() for path, data in files.items()}
    for check in (check for check in plan.checks if [*check.own_cases()]):
        more |= _of_check(check, replace(reference.trial, assignment=plan.assignment), sandbox)
    listed, recordings = _write(folder, changes, [case for case in cases if case.size], more)
    written = make_plan(load_assignment(folder))
    given = replace(plan.assignment, cases=written.assignment.cases)
    wrong = findings_of(_judges(written), replace(reference.trial, assignment=given))
    doubts = with_generated_input(reference.doubts, whole)
    return Recording((), doubts, listed, wrong, recordings)


def _outputs(case: CaseTable) -> list[CaseFile]:
    endings = ((_ENDING_KEYS[r], path) for r, path in case.answers.items() if r in _ENDING_KEYS)
    return [*case_files(case, OUTPUT_KEYS), *(CaseFile(case, *each) for each in endings)]


def _write(
    folder: Path,
    changes: Mapping[Path, Change],
    generated: Sequence[CaseTable],
    more: Mapping[str, bytes],
) -> tuple[list[Change], list[GeneratedFolder]]:
    """Write everything. Of a generator's outputs, list only a new answer to the same input."""
    with rewriting(folder, generated, more) as recordings:
        for path, change in changes.items():
            if change.old != change.new:
                update_file(path, change.new)
    theirs = {path for case in generated for path in case.parts}
    same = tuple(f"{each.path}/" for each in recordings if not each.new_inputs)

    def is_listed(change: Change) -> bool:
        is_new_answer = change.name.startswith(same) and change.old not in (None, change.new)
        return is_new_answer or change.name not in theirs

    return [*filter(is_listed, changes.values())], recordings


def _of_check(check: Check, solution: Trial, sandbox: Sandbox) -> Mapping[str, bytes]:
    plan = Plan(solution.assignment, (check,))
    evidence = collect(solution.files, plan, sandbox, earlier=solution)
    return check.recorded(replace(solution, evidence=evidence))


def _judges(plan: Plan) -> list[OutputCheck]:
    return [check for check in plan.checks if isinstance(check, OutputCheck)]


def _submission(solution: Path, assignment: Assignment) -> Submission:
    (submission,) = gather([solution], assignment.wanted, layout="student").submissions
    if problem := submission.problem:
        raise InputError(f"{solution} cannot be the solution: {problem.message}", problem.hint)
    return submission


def _refuse_unwritable(outputs: Iterable[CaseFile], folder: Path, inputs: Iterable[str]) -> None:
    home = _real(folder)
    taken = {str(_real(folder / name)).casefold() for name in inputs}
    for file in outputs:
        path = _real(folder / file.path)
        if home not in path.parents:
            hint = "give a path inside it, with no link that leads out"
            file.case.refuse(file.key, f"{file.path} is outside the assignment's folder", hint)
        around = (path, *(parent for parent in path.parents if parent != home))
        if path.suffix == ".py" or any(str(each).casefold() in taken for each in around):
            problem = f"{file.path} belongs to the assignment's inputs, its code or the solution"
            file.case.refuse(file.key, problem, "give the expected output a file of its own")
        if path.is_dir() or any(parent.is_file() for parent in path.parents):
            file.case.refuse(file.key, f"{file.path} cannot be a file", "choose another path")


def _is_chosen(file: CaseFile, folder: Path) -> bool:
    """Say whether a file has a text to look for, which the whole output must not replace."""
    path = folder / file.path
    is_sought = file.key != "exit_status" and file.case.values.get("comparison") == "contains"
    return is_sought and path.exists() and path.stat().st_size > 0


def _changes(outputs: Iterable[CaseFile], folder: Path, trial: Trial) -> dict[Path, Change]:
    runs = {case.name: run for case, run in ordinary_runs(trial)}
    changes: dict[Path, Change] = {}
    writers: dict[Path, str] = {}
    for file in outputs:
        path, case = _real(folder / file.path), file.case.get("name", str)
        new = _produced(file, runs[case])
        old = path.read_bytes() if path.exists() else None
        if old is not None and old != new:
            old = plain_data(old)
        writers.setdefault(path, case)
        if changes.setdefault(path, Change(file.path, old, new)).new != new:
            problem = f"case {writers[path]} has {file.path} too, but its output is different"
            file.case.refuse(file.key, problem, "give each a file of its own")
    return changes


def _produced(file: CaseFile, run: Execution) -> bytes:
    if file.name is not None:
        return run.fetched[file.name]
    endings = {"expected_stderr": run.stderr, "exit_status": f"{run.status}\n".encode()}
    return endings.get(file.key, run.stdout)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
