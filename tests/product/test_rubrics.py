"""The bundled rubrics catch the likely mistakes, and charge each once."""

import pytest

from grader.assignment.bundled import find_assignment
from grader.assignment.load import load_assignment
from grader.model import Output
from tests.support import grade, with_criteria

ASSIGNING = "List copy(other);\n"
LIST_BUGS = {
    "copy reverses": ("push_back(node->value)", "push_front(node->value)"),
    "assignment ignores an empty list": (
        ASSIGNING,
        f"if (!other.head) {{ return *this; }}{ASSIGNING}",
    ),
    "at allows -1": ("index-- == 0", "index-- <= 0"),
    "push_back loses the rest": ("while (*link)\n", "if (*link)\n"),
    "remove takes every match": ("delete gone;", "delete gone; remove(value);"),
    "remove is true of an empty list": ("return false;", "return !head;"),
}
MEAN_BUGS = {
    "reads whole numbers": ("double number", "int number"),
    "adds whole numbers": ("double sum", "int sum"),
    "stops at 0": (">> number;", ">> number && number;"),
    "divides by 3": ("sum / count", "sum / 3"),
    "takes a sum of 0 for no numbers": ("count == 0", "sum == 0"),
    "counts nothing as no numbers": ("argc > 1", "count && argc > 1"),
}


@pytest.mark.parametrize(("name", "bugs"), [("linked-list", LIST_BUGS), ("starter", MEAN_BUGS)])
def test_a_wrong_program_fails_a_case_or_a_test(name, bugs, local):
    rules = load_assignment(find_assignment(name))
    (source,) = rules.sources
    right = (rules.folder / "examples/right" / source).read_text()
    work = {bug: {source: right.replace(*change)} for bug, change in bugs.items()}
    results = grade(work, local, with_criteria(rules, memory=None, **{"own-work": None}))
    found = {bug: {*result.codes} - {"output-missing"} for bug, result in results.items()}
    assert found == {
        bug: {"output-mismatch" if name == "starter" else "test-failed"} for bug in bugs
    }


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        (lambda text: f"Moving 3 discs from A to C\n{text}", ["move-text"]),
        (lambda text: f"{text}7 moves took them from A to C\n", ["move-text"]),
        (lambda text: text.replace("move", "step 9: move"), ["move-text"]),
        (lambda text: text.replace("\n", ""), ["move-text"]),
        (lambda text: f"move disc 3 from A to C\n{text}", ["illegal-move"]),
        (lambda text: f"{text}move disc 1 from C to A\n", ["unfinished"]),
    ],
    ids=["a heading", "a total", "numbered", "one line", "a move before", "a move after"],
)
def test_hanoi_tells_wording_from_moves(change, codes):
    hanoi = load_assignment(find_assignment("hanoi"))
    case = hanoi.cases[1]
    marks = hanoi.checker.check(case, Output(change(case.expected.decode()).encode()))
    assert [found.code for mark in marks.values() for found in mark.findings] == codes


def test_a_decoy_beside_hanois_loop_goes_to_review(local):
    hanoi = load_assignment(find_assignment("hanoi"))
    loop = (hanoi.folder / "examples/loop/hanoi.cpp").read_text()
    decoy = "int moves(int n) { return n ? moves(n - 1) + moves(n - 1) + 1 : 0; }\n"
    source = decoy + loop.replace("step < 1 << discs", "step <= moves(discs)")
    result = grade({"ann": {"hanoi.cpp": source}}, local, hanoi)["ann"]
    assert (result.status, result.codes) == ("review", ("recursion-unclear",))
