"""Load the assignment that was named, or else the one that the results were graded with."""

from __future__ import annotations

from pathlib import Path

from grader.actions.check.options import Listener, is_within
from grader.actions.check.staff_options import StaffOptions
from grader.assignment.bundled import bundled_assignments, find_assignment
from grader.checks import load_plan
from grader.errors import InputError
from grader.grading.contract.check import Plan


def load(options: StaffOptions, default: str, listener: Listener) -> Plan:
    """Load a run's assignment and time limit. A self-check takes neither from stored results."""
    if not (options.out_path / "results.json").exists():
        return _as_given(options, default)
    from grader.course.store.remembered import remembered_folder  # a self-check seldom gets here

    try:
        stored = options.out_folder.earlier()
        is_named = bool(options.assignment)
        folder = None if is_named or not stored else remembered_folder(stored, options.out_path)
    except InputError:
        if plan := _self_check(options, default):
            return plan
        raise
    seconds = stored.time_limit if stored and not options.time_limit else None
    is_other = folder and folder != bundled_assignments()[default]
    if (is_other or seconds) and (plan := _self_check(options, default)):
        return plan
    remembered = [f"--assignment {folder}"] if is_other else []
    remembered += [f"--time-limit {seconds:g}"] if seconds else []
    if remembered:
        listener.notify(f"As before in {options.out_path}: {' '.join(remembered)}")
    return _load(folder or _given_folder(options, default), options, options.time_limit or seconds)


def _self_check(options: StaffOptions, default: str) -> Plan | None:
    """Return the plan that was asked for, if the run is of one student and stores nothing."""
    if options.out:
        return None
    try:
        plan = _as_given(options, default)
        return plan if options.take_in(plan.assignment.wanted).single else None
    except InputError:
        return None


def _as_given(options: StaffOptions, default: str) -> Plan:
    return _load(_given_folder(options, default), options, options.time_limit)


def _given_folder(options: StaffOptions, default: str) -> Path:
    return find_assignment(options.assignment or default)


def _load(folder: Path, options: StaffOptions, seconds: float | None) -> Plan:
    """Load an assignment, unless a student could have sent it, since checker.py runs unconfined."""
    is_ours = folder in bundled_assignments().values()
    for path in options.graded_paths:
        if not is_ours and is_within(folder, path):
            raise InputError(
                f"the assignment {folder} is inside {path.absolute()}, which is being graded",
                "move the assignment out, or name just the source file or folder to grade",
            )
    return load_plan(folder, seconds)
