"""Feedback tells each slip once, with the first thing to fix first."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from grader.model import CaseResult, CriterionResult, Finding, Rerun
from grader.model.findings import MISLAID
from grader.reports import gradescope
from grader.reports.feedback import result_text
from tests.support import make_result

OPEN = Finding("final-newline", "the last line has no newline", "end it", line=1)
WRONG = Finding("output-mismatch", "wrong text in 1 line", line=1)
NOTHING = Finding("output-missing", "the program printed nothing")
CRASH = Finding("crash", "it crashed", file="main.cpp", line=3)


def arising(finding, name, stdin="1", hint=""):
    return replace(
        finding, case=name, rerun=Rerun("./main", (("with this input", (stdin,)),), hint)
    )


def case(name, *findings, **rerun):
    share = Fraction(not findings)
    found = tuple(arising(finding, name, **rerun) for finding in findings)
    status = "failed" if findings else "passed"
    return CriterionResult(
        name, status, share, Fraction(1), found, cases=(CaseResult(name, share),)
    )


def run(*findings):
    cases = tuple(CaseResult(finding.case, Fraction()) for finding in findings)
    status = "failed" if findings else "passed"
    return CriterionResult("run", status, Fraction(), Fraction(), findings, cases=cases)


def told(*criteria):
    return result_text(make_result("ada", criteria))


def suite(name, shares, *findings):
    cases = [CaseResult(f"t{n}", Fraction(s), max_score=Fraction(1)) for n, s in enumerate(shares)]
    status, score = "passed" if all(shares) else "failed", Fraction(sum(shares))
    summary = f"{score} of {len(cases)} tests"
    return CriterionResult(
        name, status, score, Fraction(len(cases)), findings, summary=summary, cases=tuple(cases)
    )


@pytest.mark.parametrize(
    ("shares", "lines"),
    [
        ([1] * 6, []),
        ([1, 1], ["passed: t0, t1"]),
        ([1, 0], ["failed, 0/1: t1", "passed: t0"]),
        ([0] * 7 + [1] * 6, ["failed, 0/1 each: t0, t1, t2, t3, t4, t5, t6", "passed: 6 tests"]),
    ],
)
def test_failed_tests_are_named_and_many_passes_are_counted(shares, lines):
    assert [line.strip() for line in told(suite("unit", shares)).splitlines()[3:-2]] == lines


def test_tests_that_could_not_be_checked_are_counted_and_not_called_failed():
    unbuilt = [Finding("memory-unchecked", "b does not build", case=f"t{n}") for n in range(6)]
    leak = Finding("memory-leak", "it leaks", case="t6")
    assert told(suite("memory", [0] * 7, *unbuilt, leak)).splitlines()[2:-2] == [
        "memory-unchecked: b does not build",
        "  in 6 cases",
        "",
        "memory-leak: it leaks",
        "  case t6",
        "",
        "  failed   memory  0/7  0 of 7 tests",
        "             failed, 0/1: t6",
        "             not checked: 6 tests",
    ]


def test_what_a_student_reads_of_one_slip_in_three_cases():
    cases = (case("a", OPEN, stdin="1000"), case("b", OPEN, stdin="5"), case("c", OPEN, stdin="70"))
    assert told(run(), *cases, case("d")).splitlines()[2:] == [
        "final-newline: the last line has no newline",
        "  case b, output line 1",
        "  hint: end it",
        "  to repeat it, run ./main with this input",
        "  | 5",
        "  also in cases a, c",
        "",
        "  failed   3 cases  0/3  a, b, c",
        "  passed   d        1/1",
        "",
        "Score: 1/4",
    ]


def test_the_stop_comes_first_and_then_what_costs_the_most_cases():
    text = told(run(arising(CRASH, "d")), case("a", WRONG), case("b", OPEN), case("c", OPEN))
    assert text.index("crash:") < text.index("final-newline:") < text.index("output-mismatch:")


def test_output_that_a_stop_cut_short_is_no_second_slip():
    stop = run(arising(CRASH, "a"))
    assert "printed nothing" not in told(stop, case("a", NOTHING))
    assert "printed nothing" in told(stop, case("a", NOTHING), case("b", NOTHING))
    assert "wrong text" in told(stop, case("a", WRONG))


def test_a_crash_and_the_error_at_its_line_are_one_slip():
    error = Finding("memory-error", "index 5 is outside", "stop at 4", 3, file="main.cpp", case="b")
    assert told(run(arising(CRASH, "a"), arising(CRASH, "b"), error), case("c")).split("\n\n")[
        1
    ] == (
        "crash: it crashed\nmemory-error: index 5 is outside\n  case b, main.cpp line 3\n"
        "  hint: stop at 4\n  to repeat it, run ./main with this input\n  | 1\n  also in case a"
    )


def test_what_the_compiler_warned_of_and_the_run_met_has_one_cure():
    unset = Finding("uninitialised", "`n` has no value", "start it at 0", 2, file="main.cpp")
    warning = replace(unset, code="compile-warning", hint="set it", line=5)

    def hints(warned):
        build = replace(run(), id="build", findings=(warned,))
        return re.findall("hint: (.*)", told(build, run(arising(unset, "a")), case("b")))

    assert hints(warning) == ["start it at 0"]
    assert hints(replace(warning, message="`m` has no value")) == ["set it", "start it at 0"]


def test_tests_that_one_crash_stopped_are_only_named():
    unfinished = Finding("test-failed", "the test could not finish")
    found = [replace(each, case=name) for name in "ab" for each in (CRASH, unfinished)]
    text = told(replace(run(*found), id="tests", max_score=Fraction(2)))
    assert "also in case b" in text
    assert "could not finish" not in text


def test_wrong_answers_are_one_slip_however_they_show():
    text = told(case("a", WRONG), case("b", NOTHING), case("c", replace(WRONG, code="extra-text")))
    assert "also wrong in case c\n  also wrong in case b: the program printed nothing" in text


def test_a_blank_that_ends_a_wrong_line_is_part_of_that_fault():
    blank = Finding("trailing-blank", "a space at the end", line=1)
    assert "a space at the end" not in told(case("a", WRONG, blank))
    assert "a space at the end" in told(case("a", WRONG, replace(blank, line=2)))


def test_blank_lines_among_wrong_answers_are_part_of_that_fault():
    gap = Finding("blank-line", "1 blank line missing", line=3)
    assert "1 blank line" not in told(case("a", WRONG, gap))
    assert "1 blank line" in told(case("a", WRONG), case("b", gap))


def test_the_case_that_is_shown_has_the_hint_if_any_has():
    text = told(case("a", replace(OPEN, hint="")), case("b", OPEN, stdin="1000"))
    assert text.count("final-newline:") == 1
    assert "case b, output line 1\n  hint: end it" in text


def test_other_cures_and_other_lines_are_other_slips():
    assert told(case("a", OPEN), case("b", replace(OPEN, hint="no"))).count("final-newline:") == 2
    assert told(run(arising(CRASH, "a"), arising(replace(CRASH, line=9), "b"))).count("crash:") == 2


def test_faults_of_layout_are_one_slip_only_if_they_are_of_one_kind():
    said = ("wrong spacing in 1 line", "wrong spacing in 2 lines", "wrong capitals in 1 line")
    cases = (
        case(n, replace(WRONG, message=s, headline=MISLAID))
        for n, s in zip("abc", said, strict=True)
    )
    assert re.findall("output-mismatch: (.*)", told(*cases)) == [said[0], said[2]]


def test_every_case_keeps_the_instructors_hint():
    text = told(case("a", WRONG, hint="think of 0"), case("b", WRONG, hint="think of ties"))
    assert "hint for this case: think of 0" in text
    assert "hint for case b: think of ties" in text


def test_gradescope_lists_what_is_worth_nothing_only_for_its_findings():
    def names(*criteria):
        return [test["name"] for test in gradescope.render(make_result("ada", criteria))["tests"]]

    assert names(run(), case("a")) == ["a"]
    assert names(run(arising(CRASH, "a")), case("a")) == ["run", "a"]
