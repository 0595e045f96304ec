"""A regrade with no change judges nothing again, and any change is still felt."""

from dataclasses import replace
from unittest import mock

import pytest

from grader.assignment.bundled import copy_assignment
from grader.assignment.load import load_assignment
from grader.errors import GraderFault
from grader.files.cache import Cache, cache_folder
from grader.grading import batch
from grader.grading.contract.evidence import Evidence
from tests.support import QUEENS, cli, grade, queens, with_criteria, write_class

WORK = {"ann": queens(row_end=" "), "bo": queens(first="int unused;"), "cy": "int main() { x }"}


@pytest.fixture(scope="module")
def regrade(local, tmp_path_factory):
    """Gives the results, and whether anything was judged."""
    cache = Cache(tmp_path_factory.mktemp("verdicts"))

    def run(work=WORK, assignment=QUEENS, **options):
        with mock.patch.object(batch, "judge", wraps=batch.judge) as judge:
            results = grade(work, local, assignment, cache, keep_verdicts=True, **options)
        return results, judge.called

    return run


def test_the_same_work_gets_the_same_results_without_judging(regrade):
    results, _ = regrade()
    assert regrade() == (results, False)


def test_another_process_finds_them_too(local, tmp_path):
    check = ("check", write_class(tmp_path / "class", WORK), "--sandbox=local")
    written = []
    for seed in range(4):
        cli(*check, cwd=tmp_path, PYTHONHASHSEED=seed)
        written.append({path: path.stat().st_ino for path in cache_folder().glob("entries/*")})
    assert written[0] == written[1] == written[2] == written[3]


ANN = {"ann": WORK["ann"]}
CHANGES = {
    "source": {"work": {"ann": WORK["ann"] + "\n"}},
    "rubric": {"assignment": with_criteria(QUEENS, format={"points": 20})},
    "checker": {"assignment": replace(QUEENS, digest="another")},
    "explanations": {"explain": "failing"},
    "no cache": {"read_cache": False},
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_judged(regrade, change):
    regrade(ANN)
    assert regrade(**{"work": ANN} | CHANGES[change])[1]


def test_an_instructor_s_own_checker_is_always_asked(regrade, tmp_path):
    copy_assignment(QUEENS.folder, tmp_path)
    own = load_assignment(tmp_path)
    assert [regrade(ANN, own)[1] for _ in range(2)] == [True, True]


def test_a_verdict_that_the_machine_may_have_swayed_is_not_kept(regrade):
    regrade(ANN)
    with mock.patch.object(Evidence, "repeatable", False):
        regrade(ANN, read_cache=False)
    assert regrade(ANN)[1]


def test_an_explanation_that_failed_is_tried_again(regrade):
    with mock.patch("grader.explain.Places.explain", side_effect=GraderFault("no room")):
        regrade(ANN, explain="failing", read_cache=False)
    assert regrade(ANN, explain="failing")[1]
