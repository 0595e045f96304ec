"""Points and C++ as text."""

from fractions import Fraction

import pytest

from grader.cpp import syntax
from grader.text.numbers import number, points


@pytest.mark.parametrize(
    ("value", "shown"),
    [("-1/2", "-0.5"), ("-1/3", "-0.34"), ("-10", "-10"), ("0", "0"), ("2999/300", "9.99")],
)
def test_points_are_rounded_down(value, shown):
    assert points(Fraction(value)) == str(number(Fraction(value))) == shown


def test_a_digit_separator_opens_no_character_literal():
    assert syntax.tokens("n = 1'000; // it's\nc = u8'x';") == [
        *"n=",
        "1'000",
        *";c=",
        "u8",
        "'x'",
        ";",
    ]
