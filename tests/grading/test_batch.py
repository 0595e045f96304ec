"""The cache, and faults of ours that are not Docker's."""

import subprocess
from dataclasses import replace

import pytest

from grader.assignment.bundled import copy_assignment
from grader.assignment.load import load_assignment, with_time_limit
from grader.grading import batch
from grader.grading.collect import recall
from grader.sandbox.limits import MIB
from tests.support import (
    GRADER,
    QUEENS,
    environment,
    grade,
    prepared,
    queens,
    scores,
    with_criteria,
    write_class,
)

DRIVER = {"provided": {"driver.cpp": b"int driver;\n"}}


@pytest.fixture
def builds(monkeypatch):
    """The sources of each submission that was really built."""
    built, collect = [], batch.collect

    def counting(files, *rest):
        built.append(files)
        return collect(files, *rest)

    monkeypatch.setattr(batch, "collect", counting)
    monkeypatch.setattr(batch, "RETRY_PAUSE_SECONDS", 0)
    return built


def test_identical_submissions_are_built_once(local, empty_cache, builds):
    results = grade({"ann": queens(), "ben": queens()}, local, cache=empty_cache)
    assert [result.score for result in results.values()] == [10, 10]
    assert len(builds) == 1


def test_a_rubric_change_regrades_without_compiling(local, empty_cache, builds):
    sources = {"ann": queens(row_end=" ")}
    assert grade(sources, local, cache=empty_cache)["ann"].score == 9
    gentler = with_criteria(QUEENS, format={"points": 2, "deductions": {"trailing-blank": 0.25}})
    assert grade(sources, local, gentler, empty_cache)["ann"].score == 9.5
    assert len(builds) == 1


def test_the_cache_answers_only_what_was_asked_before(local, open_real, empty_cache, monkeypatch):
    def is_cached(assignment=QUEENS, sandbox=local, top=""):
        files = {"queens.cpp": queens(top=top).encode()}
        return recall(files, *prepared(assignment, sandbox, empty_cache), empty_cache) is not None

    unwatched = with_criteria(QUEENS, recursion=None)
    grade({"ann": queens()}, local, unwatched, empty_cache)
    assert (is_cached(unwatched), is_cached()) == (True, False)
    grade({"ann": queens()}, local, cache=empty_cache)
    assert is_cached()
    (case,) = QUEENS.cases
    changed = [
        replace(QUEENS, makefile=QUEENS.makefile + "CXXFLAGS += -Wextra"),
        replace(QUEENS, provided={"board.txt": b""}),
        replace(QUEENS, build_limits=replace(QUEENS.build_limits, processes=9)),
        replace(QUEENS, cases=(replace(case, arguments=("8",)),)),
        replace(QUEENS, cases=(replace(case, stdin=b"8"),)),
        with_time_limit(QUEENS, 3),
    ]
    assert not any(map(is_cached, changed))
    assert not is_cached(top="// other")
    assert not is_cached(sandbox=open_real("none"))
    monkeypatch.setattr(local, "toolchain", replace(local.toolchain, identity="upgraded"))
    assert not is_cached()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:50] + b"?" + data[50:]]
)
def test_a_damaged_entry_is_built_again(damage, local, empty_cache, builds):
    grade({"ann": queens()}, local, cache=empty_cache)
    for entry in (empty_cache.folder / "entries").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert grade({"ann": queens()}, local, cache=empty_cache)["ann"].score == 10
    assert len(builds) == 2


def test_a_wall_clock_timeout_is_never_cached(local, empty_cache):
    prepared(QUEENS, local, empty_cache)
    before = set(empty_cache.folder.glob("entries/*"))
    result = grade(
        {"ann": queens(last="sleep(99);")}, local, with_time_limit(QUEENS, 0.2), empty_cache
    )["ann"]
    assert result.codes == ("timeout",)
    assert set(empty_cache.folder.glob("entries/*")) == before


def test_a_killed_program_is_tried_again_alone_before_it_is_blamed(local, empty_cache, builds):
    result = grade(
        {"ann": queens(top="#include <csignal>", last="raise(SIGKILL);")}, local, cache=empty_cache
    )["ann"]
    assert (result.codes, len(builds)) == (("crash",), 2)


def test_two_runs_at_once_share_a_cache_and_a_results_folder(local, empty_cache, tmp_path):
    runs = []
    for section in ("a", "b"):
        sources = {f"{section}{n}": queens(top=f"// {n}") for n in range(4)}
        command = [
            "check",
            write_class(tmp_path / section, sources),
            "--sandbox=local",
            "--out",
            tmp_path / "out",
        ]
        runs.append(subprocess.Popen([*GRADER, *command], env=environment()))
    assert [run.wait() for run in runs] == [0, 0]
    assert list(scores(tmp_path / "out").values()) == [10] * 8


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"makefile": "CXXFLAGS += -std=c++99\n"}, "-std=c++99"),
        ({"makefile": "queens:\n  g++ queens.cpp\n"}, "missing separator"),
        ({"makefile": "CXX = no-such-compiler\n"}, "no-such-compiler"),
        ({"makefile": "queens:\n\tg++ -c queens.cpp\n"}, "it links no program"),
        ({"makefile": "queens: driver.cpp\n\tno-such-compiler $^\n", **DRIVER}, "no-such-compiler"),
        ({"makefile": "LDLIBS = -lnowhere\nqueens: driver.cpp\n", **DRIVER}, "-lnowhere"),
        ({"run_limits": replace(QUEENS.run_limits, memory_bytes=2 * MIB)}, "known to be good"),
    ],
)
def test_a_broken_toolchain_or_makefile_is_nobodys_zero(change, cause, local, empty_cache, builds):
    result = grade({"ann": queens(first="int x")}, local, replace(QUEENS, **change), empty_cache)[
        "ann"
    ]
    assert (result.status, result.score) == ("ungraded", None)
    assert cause in result.error
    assert not list(empty_cache.folder.glob("entries/" + "[0-9a-f]" * 16 + "*"))  # of evidence


def test_a_checker_exception_affects_only_the_student_who_met_it(local, tmp_path):
    copy_assignment(QUEENS.folder, tmp_path)
    with (tmp_path / "checker.py").open("a") as checker:
        checker.write("check = lambda c, out, real=check: real(c, out) if out.data else 1 / 0\n")
    assignment = load_assignment(tmp_path)
    results = grade({"ann": queens(), "ben": "int main() {}"}, local, assignment)
    assert [(result.status, result.score) for result in results.values()] == [
        ("passed", 10),
        ("ungraded", None),
    ]
    assert "ZeroDivisionError" in results["ben"].error
