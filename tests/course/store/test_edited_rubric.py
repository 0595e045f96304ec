"""What becomes of marks and comments when the rubric is edited after them."""

import json
import shutil

import pytest

from grader.course.store.folder import OutFolder
from grader.model import Finding
from tests.course.marking.classroom import page_data
from tests.course.store.desk import run, store
from tests.course.store.test_decisions import criterion, standing
from tests.support import make_result


def grade(out, *criteria, text="int main() {\n}\n", **fields):
    return store(out, make_result("ada", criteria, **fields), text=text)


def as_format_1(out):
    """Take out of every decision what the first release did not record."""
    shutil.rmtree(out / "backup")
    log, results = (json.loads((out / f"{n}.json").read_text()) for n in ("decisions", "results"))
    for each in (*log["decisions"]["ada"], *results["submissions"][0]["decisions"]):
        for key in ("corrects", "manual", "hidden", "settles", "replaced"):
            each.pop(key, None)
    (out / "decisions.json").write_text(json.dumps(log | {"format_version": 1}))
    (out / "results.json").write_text(json.dumps(results))


@pytest.fixture(params=[as_format_1, lambda out: None], ids=["format 1", "format 2"])
def age(request):
    return request.param


def test_a_correction_waits_while_the_automatic_score_is_another(tmp_path, age):
    out = grade(tmp_path, criterion("a", 0))
    run(out, "mark", "ada", "a", "--score=2")
    age(out)
    for automatic, status in [(4, "review"), (0, "failed"), (2, "failed"), (1, "review")]:
        assert standing(grade(out, criterion("a", automatic))) == (2, status)
    assert "automatic score has gone from 0 to 1" in run(out, "show", "ada")
    run(out, "mark", "ada", "a", "--score=2")
    assert standing(out) == (2, "failed")


@pytest.mark.parametrize(
    ("settling", "after"),
    [
        ("mark ada renamed --score=4", (4, "passed")),
        ("mark ada --accept=mark-unused", (0, "failed")),
        ("withdraw ada 1", (0, "failed")),
    ],
)
def test_a_correction_whose_case_is_gone_waits_until_it_is_settled(tmp_path, age, settling, after):
    out = grade(tmp_path, criterion("a", 0))
    run(out, "mark", "ada", "a", "--score=4", "--author=al")
    age(out)
    assert standing(grade(out, criterion("renamed", 0))) == (0, "review")
    assert "al gave 4 for a" in run(out, "show", "ada", "--staff")
    run(out, *settling.split())
    assert standing(out) == standing(grade(out, criterion("renamed", 0))) == after


def test_a_marker_who_may_drop_an_unused_mark_is_shown_it(tmp_path):
    out = grade(tmp_path, criterion("a", 0))
    run(out, "mark", "ada", "a", "--score=4", "--author=al")
    run(grade(out, criterion("renamed", 0)), "assign", "ann")
    (student,) = page_data(out / "marking/ann.html")["students"]
    assert student["facts"] == ["a: 4 (al) does not count, as it has left the rubric"]


def test_to_accept_one_unused_mark_does_not_settle_the_next(tmp_path):
    out = grade(tmp_path, criterion("a", 0), criterion("b", 0))
    run(out, "mark", "ada", "a", "--score=4")
    run(out, "mark", "ada", "b", "--score=4")
    assert standing(grade(out, criterion("c", 0), criterion("b", 0))) == (4, "review")
    run(out, "mark", "ada", "--accept=mark-unused")
    assert standing(grade(out, criterion("c", 0), criterion("d", 0))) == (0, "review")
    assert standing(grade(out, criterion("a", 0), criterion("b", 0))) == (8, "passed")


def test_a_correction_of_format_1_whose_case_had_already_gone_waits(tmp_path):
    out = grade(tmp_path, criterion("a", 0))
    run(out, "mark", "ada", "a", "--score=4")
    as_format_1(grade(out, criterion("renamed", 0)))
    assert standing(out) == standing(grade(out, criterion("renamed", 0))) == (0, "review")
    run(out, "mark", "ada", "renamed", "--score=4")
    assert standing(out) == (4, "passed")


def test_no_mark_on_what_is_worth_nothing_asks_for_review(tmp_path):
    extra = criterion("extra", 0, most=0)
    out = grade(tmp_path, criterion("a", 4), criterion("extra", 0))
    run(out, "mark", "ada", "extra", "--score=2")
    assert standing(grade(out, criterion("a", 4), extra)) == (4, "passed")
    run(out, "mark", "ada", "extra", "--score=0")
    assert standing(grade(out, criterion("a", 4), extra, text="// again")) == (4, "passed")
    assert standing(grade(out, criterion("a", 4))) == (4, "passed")


def test_a_note_that_is_settled_twice_is_answered_once(tmp_path):
    out = grade(tmp_path, criterion("a", 4), notes=(Finding("odd", "in doubt", review=True),))
    for _ in range(2):
        run(out, "mark", "ada", "--accept=odd", "--comment=no harm done")
    assert run(out, "show", "ada").count("no harm done") == 1


def test_a_manual_criterion_can_be_dropped_without_a_review(tmp_path, age):
    out = grade(tmp_path, criterion("a", 4), criterion("style", 0, manual=True, status="review"))
    run(out, "mark", "ada", "style", "--score=3")
    age(out)
    assert standing(grade(out, criterion("a", 4))) == (4, "passed")
    assert "style has left the rubric, with 1 mark on it" in run(out, "report")


@pytest.mark.parametrize("now", [criterion("a", 0), criterion("b", 0, hidden=True)])
def test_words_for_staff_stay_with_staff(tmp_path, age, now):
    note = Finding("odd", "a hidden test is in doubt", review=True, hidden=True)
    out = grade(tmp_path, criterion("a", 0, hidden=True), criterion("c", 0), notes=(note,))
    run(out, "mark", "ada", "a", "--score=1", "--comment=secret one")
    run(out, "mark", "ada", "a", "--at=main.cpp:1", "--comment=secret two")
    run(out, "mark", "ada", "--accept=odd", "--comment=secret three")
    run(out, "mark", "ada", "c", "--comment=for all to see")
    age(out)
    grade(out, now)
    read = run(out, "show", "ada") + (out / "junit.xml").read_text()
    assert ("secret" in read, "for all to see" in read) == (False, True)
    assert "secret two" in run(out, "show", "ada", "--staff")


def test_a_comment_of_format_1_whose_criterion_had_already_gone_is_withheld(tmp_path):
    out = grade(tmp_path, criterion("a", 0, hidden=True))
    run(out, "mark", "ada", "a", "--comment=secret")
    as_format_1(grade(out, criterion("b", 0)))
    assert "secret" not in run(out, "show", "ada")
    assert OutFolder(out).student("ada").decisions[0].reason == "secret"
