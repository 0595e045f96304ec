"""Small assignments, and grading what is handed in for them from its folders."""

from contextlib import suppress

from grader.assignment.load import load_assignment
from grader.checks import make_plan
from grader.course.intake import gather
from grader.errors import GraderFault
from grader.explain import with_explanations
from grader.files.cache import Cache, cache_folder
from grader.grading.batch import grade_all
from grader.grading.preparation import prepare

FLAGS = "CXXFLAGS += -Wall -Werror -std=c++17\n"
OK = '#include <stdio.h>\nint main(void) { puts("ok"); return 0; }\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def case(name="only", more="", expected="ok\\n"):
    return f'[[cases]]\nname = "{name}"\nexpected = "{expected}"\npoints = 5\n{more}\n'


def plan_for(top, toml, files):
    """`toml` carries on from [build]."""
    folder = write(top / "rules", {"assignment.toml": f"[build]\n{toml}", **files})
    return make_plan(load_assignment(folder))


def graded(top, plan, sandbox, work, explain="never"):
    """Results by id, for `work` given as paths such as ada/main.cpp."""
    cache = Cache(cache_folder())
    with suppress(GraderFault):  # grading meets it again
        plan, sandbox = prepare(plan, sandbox, cache)
    intake = gather([write(top / "class", work)], plan.assignment.wanted, layout="class")
    plan = with_explanations(plan, explain)
    results, _ = grade_all(intake.submissions, plan, sandbox, cache)
    return {result.id: result for result in results}


def outcomes(results):
    return {who: (each.score, each.status, *each.codes) for who, each in results.items()}
