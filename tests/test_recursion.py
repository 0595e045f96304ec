"""Each program under programs/recursion/ lies in a folder named for its verdict."""

from dataclasses import replace
from pathlib import Path

import pytest

from grader.assignment.load import with_time_limit
from tests.support import QUEENS, SPIN, grade, queens

FOLDER = Path(__file__).parent / "programs" / "recursion"
PROGRAMS = {
    f"{path.parent.name}/{path.stem}": {
        "queens.cpp": path.read_bytes(),
        "board.h": (FOLDER / "board.h").read_bytes(),
    }
    for path in sorted(FOLDER.glob("*/*.cpp"))
}
VERDICTS = {"pass": ("passed", 2), "fail": ("failed", 0), "review": ("review", 2)}


def recursion(result):
    return next(criterion for criterion in result.criteria if criterion.id == "recursion")


@pytest.fixture(scope="module", params=["patched in memory", "instrumented"])
def results(request, local):
    """Optimised code cannot be patched, which takes the path that ARM machines always take."""
    optimise = (
        "CXXFLAGS += -O2 -pthread\n" if request.param == "instrumented" else "LDLIBS += -lpthread\n"
    )
    return grade(PROGRAMS, local, replace(QUEENS, makefile=QUEENS.makefile + optimise))


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_shape_gets_its_verdict(name, results):
    criterion = recursion(results[name])
    assert (criterion.status, criterion.score) == VERDICTS[name.partition("/")[0]], criterion


def test_the_evidence_is_shown(sandbox):
    assert (
        recursion(grade({"ann": queens()}, sandbox)["ann"]).summary
        == "extend reached depth 9 in 2,057 calls"
    )


@pytest.mark.parametrize(
    "ending", ["exit(0);", "abort();", "*(volatile int *)0 = 0;", SPIN, "sleep(99);"]
)
def test_a_program_that_ends_inside_its_search_passes(ending, local):
    source = queens().replace("unsigned bit", f"if (row == 7) {{ {ending} }}\nunsigned bit")
    assert (
        recursion(grade({"ann": source}, local, with_time_limit(QUEENS, 0.3))["ann"]).status
        == "passed"
    )


def test_a_search_that_never_takes_a_queen_back_is_still_recursive(local):
    source = """bool taken[8];
        bool vacant(int column) { return !taken[column]; }
        void go(int row) {
            for (int c = 0; c < 8; c++) if (vacant(c)) { taken[c] = true; go(row + 1); }
        }
        int main() { go(0); }"""
    assert recursion(grade({"ann": source}, local)["ann"]).status == "passed"


def test_the_probe_keeps_floating_point_and_stack_arguments(local):
    source = queens(
        top="double mix(int a, int b, int c, int d, int e, int f, int g, double x, float y)"
        " { return a + b + c + d + e + f + g + x * y; }",
        first="if (mix(1, 2, 3, 4, 5, 6, 7, 0.5, 4) != 30) return 0;",
    )
    assert grade({"ann": source}, local)["ann"].score == 10


@pytest.mark.parametrize(
    "source",
    [
        queens(first='if (!access("probe.so", F_OK)) abort();'),
        queens(last='unlink(".probe-table");'),
    ],
    ids=["crashes only under the probe", "removes its record"],
)
def test_a_probe_that_cannot_decide_means_review_and_costs_nothing(source, local):
    result = grade({"ann": source}, local)["ann"]
    assert (result.status, result.score, result.codes) == ("review", 10, ("recursion-unclear",))


def test_a_machine_without_a_probe_means_review(local, empty_cache, monkeypatch):
    monkeypatch.setattr(local, "toolchain", replace(local.toolchain, has_probe=False))
    result = grade({"ann": queens()}, local, cache=empty_cache)["ann"]
    assert (result.status, result.score) == ("review", 10)
