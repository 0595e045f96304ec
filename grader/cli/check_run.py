"""`grader check`, from its options to its exit code."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.assignment.bundled import bundled_assignments
from grader.assignment.definition import Assignment
from grader.assignment.load import load_assignment, with_time_limit
from grader.batch import grade_all
from grader.cache import Cache, cache_folder
from grader.cli import console
from grader.cli.console import ExitCode, complain, notify, painter, say, tell, warn
from grader.cli.options import DEFAULT_OUT, locate_assignment
from grader.errors import GraderFault, InputError
from grader.intake import OTHER_SOURCE, Intake, gather
from grader.model import ClassResults, Finding, Result, Submission, digest_of
from grader.reports.feedback import result_text
from grader.reports.table import class_summary, class_table
from grader.sandbox.base import Sandbox
from grader.sandbox.choose import Request, choose_sandbox
from grader.store import attempts, rejoin
from grader.store.attempts import Manner
from grader.store.changes import changes
from grader.store.folder import OutFolder
from grader.store.merge import Run
from grader.text import plural, points, visible


@dataclass(frozen=True)
class CheckOptions:
    paths: tuple[Path, ...]
    out: Path | None
    assignment: str
    sandbox: str
    jobs: int | None
    time_limit: float | None
    no_cache: bool
    fail_under: float | None
    base_image: str | None
    student: str | None
    layout: str


def run_check(options: CheckOptions) -> ExitCode:
    paths = options.paths or (Path(),)
    assignment = with_time_limit(_load_outside(options.assignment, paths), options.time_limit)
    wanted_out = options.out or DEFAULT_OUT
    skip = [wanted_out] if not any(_within(path, wanted_out) for path in paths) else []
    intake = gather(paths, assignment.wanted, skip=skip, layout=options.layout)
    out = OutFolder(wanted_out) if options.out or not intake.single else None
    manner: Manner = "alone" if intake.single else "in a class"
    if options.student is not None:
        if not (len(intake.submissions) == 1 and options.student.strip()):
            raise InputError("--id needs an id, and exactly one submission")
        intake = rejoin.renamed(intake, {intake.submissions[0].id: visible(options.student)})
        manner = "by id"
    later: list[Submission] = []
    if out:
        intake, later = _rejoin(intake, out, assignment, manner)

    secret = (*paths, wanted_out, assignment.folder)
    run, regraded, faults = _grade(intake, later, assignment, options, secret)
    earlier, stored = None, run
    if out:
        earlier, stored = out.add_run(Run(run, intake.submissions, manner, regraded))
    ids = {result.id for result in run.submissions}
    results = [result for result in stored.submissions if result.id in ids]

    if intake.single:
        _mention_other_sources(intake)
        say(result_text(results[0], painter()))
    elif any(result.error is None for result in run.submissions):
        say(f"{class_table(results, painter())}\n\n{class_summary(results)}")
    if out:
        _describe_folder(out, intake, earlier, stored)
    if console.under_github_actions():
        _tell_github(assignment, results, intake)
    if faults:
        _describe_faults(faults, run, results)
        return ExitCode.OUR_FAULT
    return _exit_code(results, intake.single, options.fail_under)


def _rejoin(
    intake: Intake, out: OutFolder, assignment: Assignment, manner: Manner
) -> tuple[Intake, list[Submission]]:
    """Also returns the stored attempts that outrank this run's, to grade under its rules."""
    earlier = out.prepare(assignment)
    if manner != "by id":
        intake = rejoin.renamed(intake, rejoin.stored_ids(earlier, intake.submissions))
    by_id = {result.id: result for result in earlier}
    later = []
    for new in intake.submissions:
        old = by_id.get(new.id)
        choice = attempts.choose(old, new, manner) if old else "new"
        if old and choice != "new":
            later.append(out.submission_of(old))
            which = "the later work" if choice == "stored" else "work that may be older,"
            hint = f"to grade {new.origin} instead, check it alone into this --out, with --id"
            warn(f"{old.id} is graded on {which} from {old.origin}", hint)
            if later[-1] is None and old.source_digest != digest_of({}):
                warn(f"sources/ no longer holds that work, so the grade of {old.id} is not renewed")
        elif manner == "alone" and earlier and old is None:
            notify(f"Adding {new.id} as a new student. --id would name an existing one.")
        elif manner == "alone" and old and old.origin != new.origin:
            notify(f"Replacing the result of {old.id}, which was for {old.origin}.")
    return intake, [submission for submission in later if submission]


def _within(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _load_outside(name: str, paths: Sequence[Path]) -> Assignment:
    """checker.py runs unconfined, so it must not be something that a student could have sent."""
    folder = locate_assignment(name)
    for path in paths if name not in bundled_assignments() else ():
        if _within(folder, path):
            raise InputError(
                f"the assignment {folder} is inside {path.absolute()}, which is being graded",
                "move the assignment out, or name just the source file or folder to grade",
            )
    return load_assignment(folder)


def _grade(
    intake: Intake,
    later: Sequence[Submission],
    assignment: Assignment,
    options: CheckOptions,
    secret: tuple[Path, ...],
) -> tuple[ClassResults, list[Result], list[GraderFault]]:
    cache = Cache(cache_folder())
    request = Request(cache.folder, notify, assignment.standard, secret, options.base_image)
    sandbox: Sandbox | GraderFault
    try:
        sandbox = choose_sandbox(
            options.sandbox, request, own_code=intake.single and not options.paths
        )
        name, compiler = sandbox.name, sandbox.toolchain.compiler
        what = intake.submissions[0].origin or intake.submissions[0].id
        if not intake.single:
            what = f"{plural(len(intake.submissions), 'submission')} ({intake.layout})"
        notify(f"Grading {what} with {compiler}, sandbox: {name}")
    except GraderFault as fault:
        sandbox, name, compiler = fault, options.sandbox, ""
    with console.progress(len(intake.submissions)) as advance:
        results, faults = grade_all(
            intake.submissions,
            assignment,
            sandbox,
            cache,
            jobs=options.jobs,
            read_cache=not options.no_cache,
            on_result=advance,
        )
    regraded, more = grade_all(
        later, assignment, sandbox, cache, jobs=options.jobs, read_cache=not options.no_cache
    )
    if note := _compiler_note(compiler, assignment.compiler):
        if intake.single:
            results = [replace(result, notes=(*result.notes, note)) for result in results]
        else:
            warn(note.message, note.hint)
    run = ClassResults(
        assignment.name, name, compiler, tuple(results), assignment.title, intake.entries
    )
    return run, regraded, faults + more


def _compiler_note(used: str, wanted: str) -> Finding | None:
    """The assignment's "g++ 12" stands for every 12.x."""
    if not (used and wanted) or re.match(re.escape(wanted) + r"(\D|$)", used):
        return None
    return Finding(
        "compiler-differs",
        f"this was built with {used}, but the assignment is graded with {wanted}",
        "compilers warn about different things, and with -Werror a warning stops the build; "
        f"to be sure, check with {wanted} too, on the course's server or with --sandbox docker",
    )


def _mention_other_sources(intake: Intake) -> None:
    """In case they are classmates' work, and this is a small class rather than one student."""
    others = [entry.path for entry in intake.entries if entry.reason == OTHER_SOURCE]
    if others:
        more = f" and {len(others) - 5} more" * (len(others) > 5)
        notify(f"Not graded: {', '.join(others[:5])}{more}. To grade one, give its path.")


def _describe_folder(
    out: OutFolder, intake: Intake, earlier: ClassResults | None, stored: ClassResults
) -> None:
    fates = Counter(entry.fate for entry in intake.entries if entry.fate != "graded")
    if fates and not intake.single:
        counts = ", ".join(f"{count} {fate}" for fate, count in sorted(fates.items()))
        tell(f"Files not graded: {counts}. The report lists them.")
    if earlier:
        changed = changes(earlier, stored)
        say(
            f"\n{plural(len(changed), 'score')} changed:"
            if changed
            else "No earlier score changed."
        )
        for change in changed:
            tell(f"{change.id}: {change.before} -> {change.after}, {change.why}", "  ")
    graded_now = {submission.id for submission in intake.submissions}
    if kept := [result for result in stored.submissions if result.id not in graded_now]:
        tell(f"Kept {plural(len(kept), 'other result')} from earlier runs.")
        rules = {result.assignment_digest for result in stored.submissions}
        if len(rules) > 1:
            warn("some of them were graded under other settings", "regrade the whole class")
    for problem in out.override_problems(stored):
        warn(*problem)
    tell(f"Reports are in {out.path}{os.sep}; open report.html to review them.")


def _describe_faults(
    faults: Sequence[GraderFault], run: ClassResults, results: Sequence[Result]
) -> None:
    for fault in faults[:3]:
        complain(str(fault), fault.hint)
    failed = sum(result.error is not None for result in run.submissions)
    kept = failed - sum(result.error is not None for result in results)
    standing = f" For {kept}, an earlier grade of the same source stands." if kept else ""
    if len(results) > 1 or kept:
        notify(f"{plural(failed, 'submission')} could not be graded. That is not a zero.{standing}")


def _tell_github(assignment: Assignment, results: Sequence[Result], intake: Intake) -> None:
    from grader.reports import github

    for line in github.annotation_commands(
        results, intake.submissions, os.environ.get("GITHUB_WORKSPACE") or "."
    ):
        print(line)  # the only lines that are meant as commands, so not through `say`
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "a", encoding="utf-8") as summary:
                summary.write(github.step_summary(assignment.title, results))
        except OSError as error:
            warn(f"could not write the step summary: {error.strerror}")


def _exit_code(results: Sequence[Result], single: bool, fail_under: float | None) -> ExitCode:
    if fail_under is None:
        return ExitCode.POINTS_LOST if single and results[0].status != "passed" else ExitCode.OK
    threshold = Fraction(repr(fail_under))
    below = [result for result in results if (result.score or 0) < threshold]
    if below:
        notify(f"{plural(len(below), 'score is', 'scores are')} below {points(threshold)}.")
    return ExitCode.POINTS_LOST if below else ExitCode.OK
