"""Define the commands that the bundle's scripts run."""

from __future__ import annotations

import json
import re
import sys
import time
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.assignment.keys import read_top
from grader.assignment.load import load_assignment
from grader.build.smoke_test import smoke_test
from grader.checks import make_plan
from grader.course.intake import gather
from grader.errors import GraderFault, InputError
from grader.explain import with_explanations
from grader.files.cache import Cache
from grader.files.writing import replace_file
from grader.grading import preparation
from grader.grading.batch import grade_all
from grader.grading.contract.check import Plan
from grader.grading.contract.verdict import Verdict
from grader.model import Result, Student, Submission
from grader.packaging.gradescope.ahead import build_ahead
from grader.packaging.gradescope.pacing import UNFINISHED, Pace
from grader.packaging.gradescope.sandbox import GradescopeSandbox
from grader.packaging.gradescope.time_limit import SECONDS_FILE
from grader.reports import gradescope
from grader.reports.audience import WITHHELD
from grader.sandbox.base import Sandbox
from grader.sandbox.host import can_change_user
from grader.sandbox.packages import missing_packages
from grader.sandbox.toolchain import satisfies

ROOT = Path("/autograder")
_CACHE = Cache(ROOT / "cache")
_FOLDER = ROOT / "source" / "assignment"
_BEFORE_LATENESS = "This score is before any late penalty, which the course staff work out."
_STOPPED = replace(
    UNFINISHED,
    message="grading was stopped before its end, and this score is what had been earned by then",
    hint="Gradescope gives a submission only so long, and a program that hangs uses that up",
)


def _plan() -> Plan:
    """Load the assignment without [late]: extensions and time zones are not known here."""
    top = read_top(_FOLDER)
    values = {key: value for key, value in top.values.items() if key != "late"}
    return make_plan(load_assignment(_FOLDER, replace(top, values=values)))


def _open(plan: Plan) -> tuple[Plan, Sandbox]:
    if not can_change_user():
        raise GraderFault("the autograder must start as root, to run student code as another user")
    plan, sandbox = preparation.prepare(plan, GradescopeSandbox(_CACHE.folder), _CACHE, print)
    used, wanted = sandbox.toolchain.compiler, plan.assignment.compiler
    if not satisfies(used, wanted):  # with -Werror, another compiler is another grade
        raise GraderFault(
            f'build.compiler asks for "{wanted}", but this image builds with {used}',
            'write it like "g++ 12" to have it installed; '
            "or list another under build.packages, and name it in the Makefile",
        )
    return plan, sandbox


def compiler() -> int:
    """Print the release of g++ that setup.sh is to provide, if any."""
    named = re.match(r"(?:g\+\+|gcc) (\d+)", _plan().assignment.compiler)
    print(named[1] if named else "")
    return 0


def packages() -> int:
    """Print the packages that setup.sh has yet to install."""
    print(*missing_packages(_plan().assignment.packages) or ())
    return 0


def prepare() -> int:
    try:
        plan, sandbox = _open(_plan())
        smoke_test(plan.assignment, sandbox)
        build_ahead(plan.assignment, sandbox, _CACHE, print)
        if solution := plan.assignment.solution:  # so that no student has to wait for its grade
            grade_all([Submission(Student("solution"), solution)], plan, sandbox, _CACHE)
    except (GraderFault, InputError) as error:
        print(f"error: {error}", file=sys.stderr)
        if error.hint:
            print(f"hint: {error.hint}", file=sys.stderr)
        return 1
    print(f"{plan.assignment.title} will be graded with {sandbox.toolchain.compiler}")
    return 0


def _grade(plan: Plan, start: float) -> None:
    """Write the submission's results, first as far as they go and then in full."""
    plan, sandbox = _open(plan)
    intake = gather([ROOT / "submission"], plan.assignment.wanted, layout="student")
    submission, best = intake.submissions[0], Fraction()

    def write_so_far(verdict: Verdict) -> None:
        nonlocal best
        notes = (_STOPPED, *submission.notes, *verdict.notes)
        result = Result(submission.student, verdict.criteria, notes=notes)
        if result.score is not None and result.score >= best:  # a second try starts from nothing
            best = result.score
            _write_result(result)

    seconds = float((ROOT / "source" / SECONDS_FILE).read_text())
    pace = Pace(with_explanations(plan, "always"), submission.files, start, seconds, write_so_far)
    results, faults = grade_all([submission], pace.plan, sandbox, _CACHE, read_cache=False)
    if faults:
        raise faults[0]
    _write_result(results[0])


def _write_result(result: Result) -> None:
    report = gradescope.render(result)
    if "late" in read_top(_FOLDER).values:
        report["output"] += f"\n\n{_BEFORE_LATENESS}"
    _write(report)


def _write(report: Mapping[str, object]) -> None:
    (ROOT / "results").mkdir(exist_ok=True)
    replace_file(ROOT / "results" / "results.json", json.dumps(report, indent=1).encode())


def grade() -> int:
    plan, start = None, time.monotonic()
    _write(gradescope.render_fault("it was stopped before the build had ended"))
    try:
        plan = _plan()
        _grade(plan, start)
    except Exception as error:
        print(f"error: {type(error).__name__}: {error}", file=sys.stderr)
        _write(gradescope.render_fault(str(error) if plan and not plan.has_hidden else WITHHELD))
        return 3
    return 0


if __name__ == "__main__":
    commands = {"compiler": compiler, "packages": packages, "prepare": prepare, "grade": grade}
    sys.exit(commands[sys.argv[1]]())
