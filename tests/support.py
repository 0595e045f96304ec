"""Making small submissions, and grading them in this process or through the command line."""

import json
import os
import subprocess
import sys
import time
from dataclasses import fields, replace
from pathlib import Path

from grader.assignment.bundled import find_assignment
from grader.assignment.load import load_assignment
from grader.checks import KINDS, make_plan
from grader.explain import with_explanations
from grader.files.cache import Cache, cache_folder
from grader.grading.batch import grade_all
from grader.grading.preparation import prepare
from grader.model import Attempt, History, Result, Student, Submission

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_submissions"
QUEENS = load_assignment(find_assignment("queens"))
GRADER = [sys.executable, "-m", "grader"]


def queens(first="", last="", top="", size=8, symbols="X-", header="solution", row_end=""):
    """A right program, with statements before and after its search. An alarm bounds its life."""
    return f"""#include <iostream>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>
{top}
int at[{size}], total;
void extend(int row, unsigned down, unsigned left, unsigned right) {{
    if (row == {size}) {{
        std::cout << "{header} " << ++total << '\\n';
        for (int r = 0; r < {size}; r++)
            for (int c = 0; c < {size}; c++)
                std::cout << "{symbols}"[at[r] != c] << (c + 1 < {size} ? " " : "{row_end}\\n");
    }}
    for (int c = 0; row < {size} && c < {size}; c++) {{
        unsigned bit = 1u << c;
        at[row] = c;
        if (!((down | left | right) & bit))
            extend(row + 1, down | bit, (left | bit) << 1, (right | bit) >> 1);
    }}
}}
int main() {{
    alarm(300);
    {first}
    extend(0, 0, 0, 0);
    {last}
}}
"""


SPIN = "for (volatile bool on = true; on;) {}"


def submissions(sources):
    """From ids to a queens.cpp, or to a dict of files."""
    made = []
    for student, source in sources.items():
        files = source if isinstance(source, dict) else {"queens.cpp": source}
        encoded = {
            name: data.encode() if isinstance(data, str) else data for name, data in files.items()
        }
        made.append(Submission(Student(student), encoded, Attempt(student)))
    return made


def make_result(id, criteria=(), name=None, **values):
    """A result. The fields of its student, attempt and history are given among its own."""
    return with_fields(Result(Student(id, name), criteria), **values)


def with_fields(result, **values):
    """A result with other values, which may be those of its student, attempt or history."""
    for part, kind in (("student", Student), ("attempt", Attempt), ("history", History)):
        own = {field.name: values.pop(field.name) for field in fields(kind) if field.name in values}
        result = replace(result, **{part: replace(getattr(result, part), **own)})
    return replace(result, **values)


def with_criteria(assignment, **tables):
    """As if assignment.toml had these under [criteria]. None leaves one out."""
    top = assignment.table
    criteria = {name: table for name, table in (top.values["criteria"] | tables).items() if table}
    return replace(assignment, table=replace(top, values={**top.values, "criteria": criteria}))


def one_case(folder, more, flags="-Wall -Werror -std=c++11"):
    """An assignment for a main.cpp, with a case of 10 points. `more` carries on from its table."""
    folder.mkdir(exist_ok=True)
    toml = f'[build]\nsources = ["main.cpp"]\n[[cases]]\nname = "only"\npoints = 10\n{more}\n'
    (folder / "assignment.toml").write_text(toml)
    (folder / "Makefile").write_text(f"CXXFLAGS += {flags}\n")
    return load_assignment(folder)


def grade(sources, sandbox, assignment=QUEENS, cache=None, kinds=KINDS, explain="never", **options):
    """Results by id."""
    cache = cache or Cache(cache_folder())
    plan = with_explanations(make_plan(assignment, kinds), explain)
    results, _ = grade_all(submissions(sources), plan, sandbox, cache, **options)
    return {result.id: result for result in results}


def prepared(assignment, sandbox, cache=None):
    """Return an assignment's plan and its sandbox, once the build has been inspected."""
    return prepare(make_plan(assignment), sandbox, cache or Cache(cache_folder()))


def write_class(folder, sources):
    for submission in submissions(sources):
        (folder / submission.id).mkdir(parents=True, exist_ok=True)
        for name, data in submission.files.items():
            path = folder / submission.id / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    return folder


def environment(**changes):
    return {
        **os.environ,
        "PYTHONPATH": str(ROOT),
        **{key: str(value) for key, value in changes.items()},
    }


def cli(*arguments, cwd=None, stdin=b"", exits=0, **variables):
    """Run the grader as a user would, and hold its exit code."""
    done = subprocess.run(
        [*GRADER, *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env=environment(**variables),
        capture_output=True,
        timeout=600,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == exits, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    assert "a bug in the grader" not in done.stderr
    return done


def unwrapped(text):
    return " ".join(text.split())


def stored(out):
    """results.json's submissions, by id."""
    return {
        entry["id"]: entry
        for entry in json.loads((out / "results.json").read_bytes())["submissions"]
    }


def scores(out):
    return {student: entry["score"] for student, entry in stored(out).items()}


def eventually(condition, seconds=60):
    """Wait for something that must come true. The bound only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)


def edit(path, *pairs):
    text = path.read_text()
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)
