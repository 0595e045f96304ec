import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference.queens import checker
from tests.queens.outputs import (
    FORMS,
    ONE,
    brute_force,
    case,
    codes,
    drawn,
    findings,
    in_form,
    judge,
)

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

PERFECT = drawn().encode()
PIECES = [
    *(piece.encode() for piece in [*"X-Q.017|♛\r\t(", "solution", "/n", "\x1b[0m", "a4"]),
    *(b" ", b"\n", b"\xff", b"solution 1\n", b"0 4 7 5 2 6 1 3", b"- - - - - - - -\n"),
    *PERFECT.splitlines(keepends=True)[1:9],
    *(drawn(brute_force()[:1], header="", empty=empty).encode() for empty in "- 0"),
]
boardlike = st.lists(st.sampled_from(PIECES), max_size=60).map(b"".join)


@settings(seeded, max_examples=400)
@given(st.binary() | boardlike, st.booleans(), st.sampled_from([4, 8]))
def test_any_bytes_get_a_sound_verdict(data, cut_off, size):
    marks = judge(data, cut_off, size=size)
    assert codes(marks)
    assert_sound(marks)


@settings(seeded, max_examples=400)
@given(st.binary() | boardlike, st.booleans(), st.sampled_from(FORMS))
def test_any_bytes_get_a_sound_verdict_in_the_terms_of_the_form(data, cut_off, form):
    marks = judge(data, cut_off, **form)
    assert_sound(marks)
    said = " ".join(f"{each.code} {each.message} {each.hint}" for each in findings(marks))
    assert form["header"] or "header" not in said
    assert form["solutions"] == "all" or "92" not in said + marks["solutions"].summary


def assert_sound(marks):
    assert 0 <= marks["solutions"].credit <= 1
    assert len(codes(marks)) == len(set(codes(marks)))
    for criterion, mark in marks.items():
        assert {finding.code for finding in mark.findings} <= set(checker.CODES[criterion])
    for finding in findings(marks):
        shown = finding.excerpt.text if finding.excerpt else ""
        assert (finding.message + finding.hint + shown).isprintable()


@settings(seeded, max_examples=30)
@given(st.permutations(brute_force()))
def test_any_order_is_perfect(boards):
    assert codes(judge(drawn(boards))) == []
    # A missing final newline takes the same boards through the tolerant parser.
    assert codes(judge(drawn(boards)[:-1])) == ["final-newline"]


@settings(seeded, max_examples=250)
@given(
    st.integers(0, len(PERFECT)),
    st.integers(0, 1),
    st.sampled_from([b"", b" ", b"\n", b"\r", b"-", b"X", b"0"])
    | st.binary(min_size=1, max_size=1),
)
def test_any_change_insertion_or_deletion_of_a_byte_is_caught(at, removed, inserted):
    data = PERFECT[:at] + inserted + PERFECT[at + removed :]
    marks = judge(data)
    assert bool(codes(marks)) == (data != PERFECT)
    assert marks["solutions"].credit >= 90 / 93


@settings(seeded, max_examples=300)
@given(
    st.sampled_from(brute_force()), st.integers(0, 128), st.integers(0, 1), st.binary(max_size=1)
)
def test_a_changed_byte_of_a_lone_board_is_caught_and_a_stray_one_hides_no_queen(
    board, at, removed, inserted
):
    right = in_form(ONE, [board]).encode()
    data = right[:at] + inserted + right[at + removed :]
    marks = judge(data, **ONE)
    assert bool(codes(marks)) == (data != right)
    if not removed and inserted not in (b"0", b"1"):
        assert marks["solutions"].credit == 1 or "boards-unread" in codes(marks)


def test_a_cut_off_lone_board_has_no_fault_of_its_own():
    right = in_form(ONE)
    for end in range(len(right) - 1):
        assert codes(judge(right[:end], cut_off=True, **ONE)) == ["boards-missing", "no-boards"]


@seeded
@given(st.integers(0, len(PERFECT)))
def test_a_cut_off_prefix_has_no_format_fault(end):
    marks = judge(PERFECT[:end], cut_off=True)
    whole = (PERFECT[: end + 1].count(b"\n")) // 9
    assert marks["solutions"].summary == f"{whole} of 92 solutions"
    assert codes(marks) == ["boards-missing"] * (whole < 92) + ["no-boards"] * (not whole)


@pytest.mark.parametrize(("ending", "fault"), [("\n", []), ("\r\n", ["line-ending"])])
def test_a_cut_may_fall_inside_a_character_or_a_line_ending(ending, fault):
    symbols = {"size": 5, "queen": "♛", "empty": "·"}
    data = drawn(brute_force(5)[:2], **symbols).replace("\n", ending).encode()
    for end in range(len(data) // 2, len(data) + 1):
        assert codes(judge(data[:end], cut_off=True, **symbols)) == ["boards-missing", *fault]


def steps(work):
    """Count the lines of Python run, which unlike time does not depend on the machine's load."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(previous)
    return count


@settings(seeded, max_examples=25)
@given(boardlike.filter(bool), st.booleans())
def test_work_grows_in_step_with_the_output(unit, numbered):
    def output(length):
        copies = range(length // len(unit) + 1)
        return b"".join(unit + b"%05d\n" % n * numbered for n in copies)

    short, long = output(3000), output(12_000)
    judge(short)
    growth = steps(lambda: judge(long)) / steps(lambda: judge(short))
    assert growth < 1.5 * len(long) / len(short)


@pytest.mark.parametrize("unit", ["0,4,7,5,2,6,1,3,", '"X - - - ",', "1,0,0,", 'R"(', "'\\"])
def test_work_grows_in_step_with_the_source(unit):
    def work(copies):
        return steps(lambda: checker.stored_answers(case(), unit * copies))

    assert work(2000) < 6 * work(500)
