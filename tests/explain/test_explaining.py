"""When explanations are made, where they go, and that they cost nothing."""

import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from grader.cpp.tracing.loops import loops_around
from grader.errors import GraderFault
from grader.grading import explain_stage
from grader.reports.feedback import result_text
from tests.support import (
    QUEENS,
    SPIN,
    cli,
    grade,
    one_case,
    prepared,
    queens,
    stored,
    unwrapped,
    write_class,
)

HASTY = replace(QUEENS, run_limits=replace(QUEENS.run_limits, cpu_seconds=0.5, wall_seconds=1))
LUCKY = queens(top="int spare[2], after[9];", last="for (int n = 0; n < 3; n++) spare[n] = 0;")
CLASS = {
    "right": queens(),
    "lucky": LUCKY,
    "untidy": LUCKY.replace('"\\n");', '" \\n");'),
    "strays": queens().replace("at[row] = c;", "at[row + 1] = c;"),
    "crashes": queens(last="int *nothing = 0;\n*nothing = 1;"),
    "endless": queens(last=SPIN),
    "unset": queens(first='int n, *p = &n; if (*p) puts("odd");'),
}


def line_of(source, words):
    return source[: source.index(words)].count("\n") + 1


def places(result):
    return {(f.code, f.line) for f in (*result.findings, *result.notes) if f.file}


@pytest.fixture(scope="module")
def graded(sandbox):
    return {
        when: grade(CLASS, sandbox, HASTY, explain=when) for when in ("always", "failing", "never")
    }


def test_no_score_depends_on_explaining(graded):
    always, failing, never = (
        {name: (r.status, [(c.status, c.score) for c in r.criteria]) for name, r in each.items()}
        for each in graded.values()
    )
    assert always == failing == never
    assert not any(map(places, graded["never"].values()))


def test_a_lucky_bug_is_a_note_and_only_when_always_asked(graded):
    (note,) = graded["always"]["lucky"].notes
    assert (note.code, note.line) == ("memory-error", line_of(LUCKY, "spare[n] = 0"))
    assert note.message == "index 2 is outside `spare`, which has 2 elements (0 to 1)"
    assert not places(graded["failing"]["lucky"]) | places(graded["failing"]["untidy"])


def test_a_crash_and_a_timeout_get_their_place(graded):
    failing = graded["failing"]
    assert ("crash", line_of(CLASS["crashes"], "*nothing = 1")) in places(failing["crashes"])
    assert places(failing["endless"]) == {("timeout", line_of(CLASS["endless"], SPIN))}


def test_a_bad_index_replaces_the_guess_from_the_boards(graded):
    line = line_of(CLASS["strays"], "at[row + 1]")
    result = graded["failing"]["strays"]
    assert places(result) == {("memory-error", line)}
    symptom, error = result.criteria[3].findings[:2]
    assert (symptom.hint, error.code) == ("", "memory-error")


def test_right_programs_in_a_class_are_built_once(local, empty_cache, monkeypatch):
    prepared(QUEENS, local, empty_cache)
    builds, session = [], local.session

    def counting(room):
        builds.append(room)
        return session(room)

    monkeypatch.setattr(local, "session", counting)
    work = {name: CLASS[name] for name in ("right", "lucky")}
    grade(work, local, cache=empty_cache, explain="failing")
    assert len(builds) == 2


def test_a_slow_loop_is_named_and_not_the_reading_loop_around_it(local, tmp_path):
    rules = one_case(tmp_path, 'stdin = "9000000000000000"\nexpected = ""\ncpu_seconds = 0.3')
    source = """#include <iostream>
    int main() {
        long most, sum = 0;
        while (std::cin >> most)
            for (long n = 0; n < most; n++) sum ^= n;
        return sum;
    }"""
    result = grade({"ada": {"main.cpp": source}}, local, rules, explain="failing")["ada"]
    assert places(result) == {("timeout", 5)}


def test_an_endless_loop_keeps_its_line_beside_an_unrelated_error(local):
    source = queens(top="int spare[2], after[9];", first="spare[total + 2] = 0;", last=SPIN)
    result = grade({"ada": source}, local, HASTY, explain="failing")["ada"]
    assert places(result) == {
        ("timeout", line_of(source, SPIN)),
        ("memory-error", line_of(source, "spare[total")),
    }


def test_a_failure_while_explaining_loses_only_the_explanation(local, monkeypatch):
    def dies(*arguments):
        raise GraderFault("the sandbox ended unexpectedly")

    monkeypatch.setattr(explain_stage, "collect", dies)
    said = []
    work = {"crashes": CLASS["crashes"]}
    results = grade(work, local, explain="always", read_cache=False, on_unexplained=said.append)
    assert (results["crashes"].score, str(said[0])) == (9, "the sandbox ended unexpectedly")


def test_the_place_reaches_github_and_the_report(local, tmp_path):
    (tmp_path / "queens.cpp").write_text(LUCKY)
    arguments = ("check", "queens.cpp", "--sandbox=local", "--out=out")
    done = cli(*arguments, cwd=tmp_path, GITHUB_ACTIONS="true")
    assert f"::notice file=queens.cpp,line={line_of(LUCKY, 'spare[n] = 0')}," in done.stdout
    assert '"within":"in main"' in (tmp_path / "out" / "report.html").read_text()


@pytest.fixture
def no_sanitizers(open_real):
    """Variables for a machine whose g++ has no libasan."""
    open_real("none")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "g++").write_text(f'#!/bin/sh\nexec {shutil.which("g++")} -L{folder} "$@"\n')
        Path(folder, "libasan.so").write_text("INPUT(-lasan.absent)")
        for path in (folder, f"{folder}/g++"):
            os.chmod(path, 0o755)  # as root, builds run as another user
        path = f"{folder}{os.pathsep}{os.environ['PATH']}"
        yield {"PATH": path, "DOCKER_HOST": f"unix://{folder}/absent"}


def test_without_sanitizers_grading_goes_on_and_says_so_once(no_sanitizers, tmp_path):
    work = write_class(tmp_path / "class", {name: CLASS[name] for name in ("crashes", "strays")})
    done = cli("check", work, "--sandbox=none", "--out", tmp_path / "out", **no_sanitizers)
    assert unwrapped(done.stderr).count("the sanitizers do not work here: ") == 1
    assert "cannot find -lasan" in unwrapped(done.stderr)
    (crash,) = stored(tmp_path / "out")["crashes"]["criteria"][1]["findings"]
    assert crash["line"] == line_of(CLASS["crashes"], "*nothing = 1")
    assert "cannot find -lasan" in unwrapped(cli("doctor", **no_sanitizers).stdout)


def test_without_sanitizers_a_memory_check_is_ungraded(no_sanitizers, tmp_path):
    rules = one_case(
        tmp_path / "rules", 'expected = ""\n[criteria.m]\ncheck = "memory"\npoints = 1'
    )
    work = write_class(tmp_path / "class", {who: {"main.cpp": "int main() {}"} for who in "ab"})
    options = ("--sandbox=none", "--assignment", rules.folder, "--out", tmp_path / "out")
    cli("check", work, *options, exits=3, **no_sanitizers)
    assert {entry["status"] for entry in stored(tmp_path / "out").values()} == {"ungraded"}


SLOW_THEN_STUCK = """int main() {
    volatile long total = 0;
    for (long n = 0; n < 20000000; n++) total += n;
    while (total)
        for (int n = 0; n < 100000; n++)
            total |= n;
}"""
SLOW_RECURSION = """long ways(int n) {
    return n < 2 ? 1 : ways(n - 1) + ways(n - 2);
}
int main() { for (int n = 0; n < 2; n++) ways(80); }"""
WALKS_DELETED = """struct Node { Node *next; };
struct List {
    Node *head = new Node{new Node{}};
    ~List() { for (Node *p = head; p; p = p->next) delete p; }
};
int main() { List list; }"""


@pytest.mark.parametrize(
    ("source", "line", "said", "never"),
    [
        (SLOW_THEN_STUCK, 4, "going round this loop", "line 3"),
        (SLOW_RECURSION, 2, "still recursing", "this loop"),
        ("#include <unistd.h>\nint main() {\nsleep(60); }", 3, "waiting here", "this loop"),
        (
            "int big() {\nint a[9000000];\nreturn a[0] = 0; }\nint main() { big(); }",
            1,
            "large",
            "itself",
        ),
        (
            "int main() {\nint a[1], n = -9000000;\na[n] = 0;\nreturn a[0]; }",
            3,
            "outside",
            "of stack",
        ),
        (WALKS_DELETED, 4, "already been deleted", "shallow"),
    ],
    ids=["slow, then stuck", "slow recursion", "asleep", "huge array", "wild index", "no copy"],
)
def test_no_innocent_place_or_cause_is_named(source, line, said, never, local, tmp_path):
    rules = one_case(tmp_path, 'expected = "?"\n[limits.run]\ncpu_seconds = 0.6')
    result = grade({"ann": {"main.cpp": source}}, local, rules, explain="failing")["ann"]
    feedback = unwrapped(result_text(result))
    assert {number for _, number in places(result)} == {line}, feedback
    assert said in feedback
    assert never not in feedback


def test_the_line_is_the_students_own_and_not_the_drivers(local):
    rules = replace(
        QUEENS,
        sources=("lib/sum.h",),
        program="main",
        provided={"main.cpp": b'#include "lib/sum.h"\nint main() {\nsum({1, 2}); }\n'},
    )
    header = "#include <vector>\nint sum(std::vector<int> all) {\nreturn all[2]; }\n"
    result = grade({"ann": {"lib/sum.h": header}}, local, rules, explain="always")["ann"]
    assert "lib/sum.h line 3, in sum, called from main at main.cpp line 3" in result_text(result)


LOOPS = """for (int i = 0; i < 9; i++)
    if (a) b(); else do {
        c({1, 2}); // while (
    } while (d);
while (e) f(";");
for (int j = 0; j < 9; j++) j--;
"""


@pytest.mark.parametrize(
    ("lines", "found"),
    [([3], [(1, True), (4, False)]), ([1, 3], [(1, True)]), ([4, 5], []), ([6], [(6, False)])],
)
def test_loops_are_found_with_or_without_braces(lines, found):
    assert [(loop.test, loop.counted) for loop in loops_around(LOOPS, lines)] == found
