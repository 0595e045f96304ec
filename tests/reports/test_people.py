"""What a student reads of people's decisions."""

from dataclasses import replace
from fractions import Fraction

import pytest

from grader.course.marking.decide import Marking, adjustment, extension, marks
from grader.course.store.applying import decided
from grader.model import CriterionResult, Finding, Lateness, Override, Signature
from grader.reports import gradescope
from grader.reports.audience import for_audience
from grader.reports.feedback import result_text
from tests.support import make_result

ANN = Signature("ann", "2026-03-04T10:00:00+00:00")
SOURCES = {"main.cpp": b"int main() {\n\tint x = 7;\n}\n"}
ITEMS = {"no-header": Fraction(-1), "few-comments": Fraction(-1, 2)}
OUTPUT = CriterionResult("output", "passed", Fraction(8), Fraction(8))
STYLE = CriterionResult("style", "review", Fraction(), Fraction(2), manual=True, items=ITEMS)
ADA = make_result("ada", (OUTPUT, STYLE), source_digest="first")


def marked(result, *said, more=()):
    log = [made for each in said for made in marks(result, each, ANN, SOURCES)]
    return decided(result, [*log, *more], None)


def test_marks_comments_and_the_sum(snapshot):
    result = marked(
        ADA,
        Marking(comment="Name this.\nWhy 7?", file="main.cpp", line=2),
        Marking("style", items=list(ITEMS), comment="Say who wrote it."),
        Marking(comment="Much better than last week."),
        more=[adjustment(ADA, 0.5, "the handout was unclear", ANN), extension(1, "illness", ANN)],
    )
    late = Lateness(2, Fraction(2), "", "2026-03-05 09:00:00 CST", "2026-03-03 23:59:00 CST")
    snapshot("people", result_text(replace(result, lateness=late)))


def test_a_mark_with_no_item_or_comment_is_shown_only_in_the_rubric():
    text = result_text(marked(ADA, Marking("style", 1)))
    assert "style   1/2  marked by staff" in text
    assert ("From the staff" in text, "marked by ann" in text) == (False, False)


def test_what_waits_for_a_marker_is_no_zero():
    text = result_text(ADA)
    assert "to mark  style   -/2  marked by staff" in text
    assert text.endswith("Score: 8/10 so far; 2 more points are marked by staff\n")


def test_a_comment_keeps_its_line_when_the_source_changes():
    log = marked(ADA, Marking("style", 2, comment="Name this.", file="main.cpp", line=2)).decisions
    text = result_text(decided(replace(ADA, source_digest="second"), log, None))
    assert "comment by ann, on an earlier version\n  | int x = 7;" in text
    assert "the source has changed since it was marked" in text
    assert "provisional" in text


def test_an_override_replaces_the_sum():
    result = marked(ADA, more=[adjustment(ADA, -1, "no name", ANN)])
    assert "adjustment" in result_text(result)
    assert "adjustment" not in result_text(replace(result, override=Override(Fraction(5), "why")))


def test_a_hidden_criterion_gives_its_points_and_nothing_of_its_mark():
    result = replace(ADA, criteria=(OUTPUT, replace(STYLE, hidden=True)))
    said = Marking("style", items=["no-header"], comment="SECRET", file="main.cpp", line=1)
    result = marked(result, said)
    assert "SECRET" in result_text(result, audience="staff")
    seen = for_audience(result, "student")
    assert "SECRET" not in repr(seen)
    assert "no-header" not in repr(seen)
    assert seen.score == result.score == 9


@pytest.mark.parametrize("hidden", [False, True])
def test_what_a_person_has_settled_is_settled_for_the_student_too(hidden):
    doubt = Finding("unclear", "it may be so", review=True, hidden=hidden)
    output = replace(OUTPUT, status="review", findings=(doubt,))
    result = make_result("ada", (output,), notes=(replace(doubt, code="odd-file"),))
    result = marked(result, Marking("output", 8), Marking(accept="odd-file", comment="WORDS"))
    text = result_text(result)
    assert text.endswith("Score: 8/8\n")
    assert "an instructor will look" not in text
    assert ("WORDS" in text) != hidden


def test_gradescope_leaves_manual_criteria_to_its_own_rubric():
    report = gradescope.render(ADA)
    assert [test["name"] for test in report["tests"]] == ["output"]
    assert (report["score"], report["extra_data"]["status"]) == (8, "passed")
    assert "Marked by staff, apart from this score: style" in report["output"]
