"""Define the commands that the bundle's scripts run. Beyond it, they need only a TOML reader."""

from __future__ import annotations

import json
import re
import sys
from dataclasses import replace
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
from grader.model import Result, Student, Submission
from grader.packaging.gradescope.ahead import build_ahead
from grader.packaging.gradescope.sandbox import GradescopeSandbox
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


def _result(plan: Plan) -> Result:
    plan, sandbox = _open(plan)
    intake = gather([ROOT / "submission"], plan.assignment.wanted, layout="student")
    plan = with_explanations(plan, "always")
    results, faults = grade_all(intake.submissions, plan, sandbox, _CACHE, read_cache=False)
    if faults:
        raise faults[0]
    return results[0]


def grade() -> int:
    plan = None
    try:
        plan = _plan()
        report, status = gradescope.render(_result(plan)), 0
        if "late" in read_top(_FOLDER).values:
            report["output"] += f"\n\n{_BEFORE_LATENESS}"
    except Exception as error:
        print(f"error: {type(error).__name__}: {error}", file=sys.stderr)
        cause = str(error) if plan and not plan.has_hidden else WITHHELD
        report, status = gradescope.render_fault(cause), 3
    (ROOT / "results").mkdir(exist_ok=True)
    replace_file(ROOT / "results" / "results.json", json.dumps(report, indent=1).encode())
    return status


if __name__ == "__main__":
    commands = {"compiler": compiler, "packages": packages, "prepare": prepare, "grade": grade}
    sys.exit(commands[sys.argv[1]]())
