"""What scores.csv and junit.xml say of people's decisions."""

import csv
import os
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import xmlschema

from grader.model import CaseResult, CriterionResult, LatePolicy
from tests.course.marking.classroom import QUESTION, hand_in
from tests.course.store.desk import run, store
from tests.support import ROOT, make_result

RELEASED = "id,name,late,status,score,max_score,output,style,findings,override"
FULL = CriterionResult("output", "passed", Fraction(10), Fraction(10))
DUE = LatePolicy("2026-03-02T23:59:00+00:00", Fraction(1, 10))


def table(out):
    return (out / "scores.csv").read_text().splitlines()


def suite(out):
    xmlschema.validate(out / "junit.xml", ROOT / "tests" / "product" / "junit.xsd")
    return ElementTree.parse(out / "junit.xml").getroot()[0]


def cases(out):
    """Each one's outcome and its message, or else what it printed."""
    return {
        case.get("name").removesuffix(" (ada)"): (case[0].tag, case[0].get("message", case[0].text))
        for case in suite(out).iter("testcase")
    }


def test_the_columns_are_the_released_ones_until_a_class_needs_more(tmp_path):
    out = hand_in(tmp_path, "ada", "bo").path
    run(out, "mark", "ada", "style", "--score=0")
    plain = [
        RELEASED,
        "ada,,false,failed,7,10,7,0,compile-warning,",
        "bo,,false,review,7,10,7,,compile-warning,",
    ]
    assert table(out) == plain
    run(out, "adjust", "ada", "--by=-1.5", "--reason=untidy")
    assert table(out) == [
        f"{RELEASED},adjustment,late_penalty",
        "ada,,false,failed,5.5,10,7,0,compile-warning,,-1.5,",
        f"{plain[2]},,",
    ]
    run(out, "withdraw", "ada", 2)
    assert table(out) == plain


def test_the_parts_add_up_and_a_criterion_keeps_its_column(tmp_path):
    result = make_result(
        "ada", (replace(FULL, id="adjustment"),), download_time="2026-03-04T12:00:00+00:00"
    )
    out = store(tmp_path, result, late=DUE)
    run(out, "adjust", "ada", "--by=0.5", "--reason=a bonus")
    (row,) = csv.DictReader(table(out))
    parts = ("adjustment", "adjustment (total)", "late_penalty", "score")
    assert [row[title] for title in parts] == ["10", "0.5", "2", "8.5"]
    said = {each.get("name"): each.get("value") for each in suite(out).iter("property")}
    assert (said["adjustment"], said["late_penalty"], said["score"]) == ("+0.5", "2", "8.5/10")


def test_a_criterion_is_skipped_while_it_waits_and_then_shows_its_mark(tmp_path):
    out = hand_in(tmp_path, "ada", doubtful=True).path
    assert cases(out)["style"] == ("skipped", "waits for a marker")
    run(out, "mark", "ada", "style", "--item=no-header", "--comment=<who?>", "--author=al")
    run(out, "mark", "ada", "output", "--score=8", "--author=al")
    assert cases(out) == {
        "output": ("system-out", "8/8 marked by al"),
        "style": ("failure", "1/2 marked by al: no-header; <who?>"),
    }
    hand_in(out, "ada", text="// new\n")
    again = ("skipped", "needs review: the source has changed since it was marked")
    assert cases(out) == {"output": again, "style": again}


def test_a_marked_suite_is_one_case_since_its_tests_no_longer_add_up(tmp_path):
    tests = tuple(CaseResult(name, Fraction(at), "", Fraction(5)) for at, name in enumerate("ab"))
    half = replace(FULL, status="failed", score=Fraction(5), cases=tests)
    out = store(tmp_path, make_result("ada", (half,)))
    assert [outcome for outcome, _ in cases(out).values()] == ["failure", "system-out"]
    run(out, "mark", "ada", "output", "--score=10", "--author=al")
    assert cases(out) == {"output": ("system-out", "10/10 marked by al")}


def test_a_hidden_criterion_s_mark_shows_its_points_alone(tmp_path):
    hidden = replace(FULL, hidden=True, items={"secret-item": Fraction(-1)})
    out = store(tmp_path, make_result("ada", (hidden,)))
    run(out, "mark", "ada", "output", "--item=secret-item", "--comment=a secret input")
    assert cases(out) == {"output": ("failure", "9/10")}
    store(out, make_result("ada", (replace(hidden, items={}),)))
    assert cases(out) == {"output": ("skipped", "needs review: its mark")}
    assert "secret" not in (out / "junit.xml").read_text()


def test_a_question_about_no_criterion_is_skipped_until_it_is_settled(tmp_path):
    out = store(tmp_path, make_result("ada", (FULL,), late=True, notes=(QUESTION,)), late=DUE)
    for code in (QUESTION.code, "late-unclear"):
        assert cases(out) == {"output": ("skipped", f"needs review: {code}")}
        run(out, "mark", "ada", f"--accept={code}")
    assert cases(out) == {"output": ("system-out", "10/10")}


def test_a_folder_that_cannot_be_written_is_exported_without_a_record(tmp_path, monkeypatch):
    out = store(tmp_path / "out", make_result("ada", (FULL,)))
    (tmp_path / "book.csv").write_text("Username,Towers |1\nada,\n")
    monkeypatch.setattr("os.access", lambda path, mode: mode != os.W_OK)  # root may write anywhere
    run(out, "export", tmp_path / "book.csv", "--column=Towers", "--to", tmp_path / "up.csv")
    assert "ada,10" in (tmp_path / "up.csv").read_text()
    assert not (out / "exports.json").exists()
