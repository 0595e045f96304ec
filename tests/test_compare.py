"""Output is compared with an instructor's expected bytes, and each cause is named once."""

import random

import pytest

from grader.assignment.compare import CODES, compare
from grader.model import Mark, Output
from grader.reports.feedback import finding_lines

EXPECTED = b"Move 1 to C\nMove 2 to B\nMove 1 to B\n"
MODES = ["exact", "trailing-whitespace", "tokens"]


def codes(data, expected=EXPECTED, mode="exact", tolerance=0.0, cut_off=False):
    return [one.code for one in compare(Output(data, cut_off), expected, mode, tolerance).findings]


def noise(generator):
    pieces = [b"a", b"A", b"1", b"b:", b" ", b"\t", b"\r", b"\n", b"\n", b"\xff"]
    return b"".join(generator.choices(pieces, k=generator.randrange(7)))


def near_pairs():
    """Texts that differ a little or not at all, where a missed difference would hide."""
    generator = random.Random(92)
    for _ in range(6000):
        start, end = noise(generator), noise(generator)
        yield tuple(start + noise(generator)[: generator.randrange(3)] + end for _ in range(2))


@pytest.mark.parametrize("mode", MODES)
def test_equal_output_earns_an_empty_mark(mode):
    assert compare(Output(EXPECTED), EXPECTED, mode) == Mark()


@pytest.mark.parametrize(
    ("data", "code", "line", "column", "count"),
    [
        (EXPECTED.replace(b"\n", b" \n"), "trailing-blank", 1, 12, 3),
        (EXPECTED.replace(b"\n", b"\r\n"), "line-ending", 1, 12, 3),
        (EXPECTED.replace(b"Move 1", b"\tMove 1"), "leading-blank", 1, 1, 2),
        (EXPECTED.replace(b"\n", b"\n\n"), "blank-line", 2, None, 3),
        (EXPECTED + b"  \r\n", "blank-line", 4, None, 1),
        (EXPECTED[:-1], "final-newline", 3, 12, 1),
        (b"Welcome\n\n" + EXPECTED + b"Bye", "extra-text", 1, 1, 2),
        (b"How many? " + EXPECTED, "extra-text", 1, 1, 1),
        (EXPECTED.replace(b"2 to B", b"2 to A"), "output-mismatch", 2, 11, 1),
        (EXPECTED.replace(b"2 to B", b"2\nto B"), "output-mismatch", 2, 7, 2),
        (EXPECTED.replace(b"Move 2 to B\n", b""), "output-missing", 2, None, 1),
        (b"Move 1 to C", "output-missing", 1, None, 2),
        (b"", "output-missing", None, None, 3),
    ],
)
def test_one_cause_gives_one_code_with_its_place_and_count(data, code, line, column, count):
    mark = compare(Output(data), EXPECTED, "exact")
    assert mark.credit is None
    assert [(one.code, one.line, one.column, one.count) for one in mark.findings] == [
        (code, line, column, count)
    ]


def test_two_causes_give_two_codes():
    assert codes(EXPECTED.replace(b"\n", b" \r\n")) == ["trailing-blank", "line-ending"]


def test_what_a_student_reads():
    (finding,) = compare(Output(EXPECTED.replace(b" to", b"  to")), EXPECTED, "exact").findings
    assert finding_lines(finding) == [
        "output-mismatch: wrong spacing in 3 lines",
        "  output line 1, column 8",
        "  | Move 1 ·to C",
        "  |        ^",
        "  should be",
        "  | Move 1 to C",
        "  hint: match the spaces and tabs exactly",
    ]


@pytest.mark.parametrize("mode", MODES)
def test_letter_case_is_named(mode):
    (finding,) = compare(Output(EXPECTED.lower()), EXPECTED, mode).findings
    assert "capitals" in finding.message


def test_a_trailing_space_that_is_expected_is_made_visible():
    (finding,) = compare(Output(b"1 2\n"), b"1 2 \n", "exact").findings
    assert (finding.code, finding.excerpt.expected) == ("trailing-blank", "1 2·")


def test_exact_passes_if_and_only_if_the_bytes_are_equal():
    for data, expected in near_pairs():
        found = codes(data, expected)
        assert (not found) == (data == expected), (data, expected)
        assert found == [code for code in CODES if code in found]


def test_trailing_whitespace_ignores_the_ends_of_lines_and_nothing_else():
    def trimmed(data):
        return b"\n".join(line.rstrip(b" \t\r") for line in data.split(b"\n")).rstrip(b"\n")

    for data, expected in near_pairs():
        found = codes(data, expected, "trailing-whitespace")
        assert (not found) == (trimmed(data) == trimmed(expected)), (data, expected)


def test_tokens_ignores_whitespace_and_nothing_else():
    for data, expected in near_pairs():
        found = codes(data, expected, "tokens")
        assert (not found) == (data.split() == expected.split()), (data, expected)


@pytest.mark.parametrize(
    ("got", "want", "tolerance", "passes"),
    [
        ("1.0", "1", 0, True),
        ("-0", "0.00", 0, True),
        ("1e3", "1000", 0, True),
        ("0.31", "0.3", 0.01, True),
        ("0.311", "0.3", 0.01, False),
        ("1010", "1000", 0.01, True),
        ("1011", "1000", 0.01, False),
        ("9007199254740993", "9007199254740992", 0, False),
        pytest.param("1" * 9000 + "2", "1" * 9001, 0, False, id="long integers"),
        pytest.param("9" * 9000, "1" * 9000, 0.01, False, id="beyond floats"),
        ("1e999999999", "2e999999999", 0.01, False),
        ("1e99999999999999999999", "1", 0.01, False),
        ("nan", "1", 0.01, False),
        ("1", "inf", 0.01, False),
        ("nan", "nan", 0.01, True),
        ("1_0", "10", 0.01, False),
        ("١", "1", 0.01, False),
    ],
)
def test_numbers_match_within_the_tolerance(got, want, tolerance, passes):
    found = codes(f"x {got}".encode(), f"x\n{want}\n".encode(), "tokens", tolerance)
    assert found == ([] if passes else ["output-mismatch"])


@pytest.mark.parametrize("mode", MODES)
def test_correct_output_that_was_cut_off_is_only_missing(mode):
    for length in range(len(EXPECTED) - 1):
        assert codes(EXPECTED[:length], mode=mode, cut_off=True) == ["output-missing"]
    assert codes(EXPECTED[:-1], mode=mode, cut_off=True) == []


def test_faults_before_the_cut_are_still_reported():
    assert codes(b"Move 1 to C \nMov", cut_off=True) == ["output-missing", "trailing-blank"]
    assert codes(b"Move 1 to A\nMov", cut_off=True) == ["output-mismatch", "output-missing"]


@pytest.mark.parametrize("mode", MODES)
def test_any_cut_off_output_gives_printable_findings(mode):
    for data, expected in near_pairs():
        for finding in compare(Output(data, cut_off=True), expected, mode).findings:
            assert finding.count >= 1
            assert "".join([finding.message, *finding.detail]).isprintable()
