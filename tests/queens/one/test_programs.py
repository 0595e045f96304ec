"""Real programs are graded by a copy of queens that asks for one bare board of 1 and 0."""

from pathlib import Path

from grader.assignment.load import load_assignment
from tests.support import cli, edit, grade

FIRST = (Path(__file__).parent / "first.cpp").read_text()
PRINTER = (Path(__file__).parent / "printer.cpp").read_text()
STORED = "int at[] = {0, 4, 7, 5, 2, 6, 1, 3}; for (int r = 0; r < N; r++) board[r][at[r]] = 1;"


def one_solution(folder, size=8):
    cli("init", folder, "--from", "queens")
    changes = [('= "all"', '= "one"'), ('"solution"', '""'), ('"X"', '"1"'), ('"-"', '"0"')]
    edit(folder / "assignment.toml", *changes, ("size = 8", f"size = {size}"))
    return load_assignment(folder)


def test_each_mistake_costs_once(tmp_path, local):
    programs = {
        "right": (FIRST, 10, ()),
        "transposed": (FIRST.replace("<< board[r][c]", "<< board[c][r]"), 10, ()),
        "all": (FIRST.replace("N) return true;", "N) return show(), false;"), 9, ("extra-text",)),
        "zeros": (FIRST.replace("1)) return true;", "1)) {}"), 6, ("board-invalid",)),
        "stored": (FIRST.replace("place(0);", STORED), 8, ("no-recursion", "hard-coded")),
        "printer": (PRINTER, 10, ("recursion-unclear",)),
    }
    sources = {name: source for name, (source, *_) in programs.items()}
    results = grade(sources, local, one_solution(tmp_path / "one"))
    assert {name: (each.score, each.codes) for name, each in results.items()} == {
        name: (score, codes) for name, (_, score, codes) in programs.items()
    }


def test_a_search_that_never_has_to_go_back_is_still_the_search(tmp_path, local):
    source = FIRST.replace("N = 8", "N = 5").replace("0, 0, 0, 0, ", "")
    result = grade({"ann": source}, local, one_solution(tmp_path / "one", 5))["ann"]
    assert (result.status, result.criteria[-1].summary) == (
        "passed",
        "place reached depth 6 in 6 calls",
    )
