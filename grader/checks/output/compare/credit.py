"""Count the lines that are right, for `credit = "lines"`."""

from __future__ import annotations

from functools import cache

from grader.checks.output.compare import folded
from grader.checks.output.compare.matching import most_in_order
from grader.checks.output.compare.numbers import Token, read_token
from grader.checks.output.compare.pieces import BLANKS, TOKEN
from grader.checks.output.comparison import Comparison
from grader.checks.output.varying import Masking
from grader.model import Output
from grader.text.shown import decode


def count_lines(output: Output, expected: bytes, how: Comparison, right: bool) -> tuple[int, int]:
    """Return how many lines match in order, and out of how many.

    The total is that of the longer side, so that a wrong line is not also an extra one. `right`
    says that the comparison found no fault.
    """
    masked = Masking(how.varies, expected).masked
    want = _lines(masked(expected), how)
    if right:
        return len(want), len(want)
    unfinished = output.cut_off and output.data[-1:] not in b"\n"
    got = _lines(masked(output.data) + (b"\n" if unfinished else b""), how)
    matched = most_in_order(got, want, how.tolerance)
    return matched, max(len(got), len(want))


def _lines(data: bytes, how: Comparison) -> list[Token]:
    text = folded(decode(data)) if how.ignore_case else decode(data)
    if how.mode == "tokens":
        return [line for line in map(cache(_by_value), text.split("\n")) if line.text]
    if how.mode == "exact":
        *ended, rest = text.split("\n")
        lines = [f"{line}\n" for line in ended] + ([rest] if rest else [])
    else:
        text = text.rstrip(BLANKS + "\n")
        lines = [line.rstrip(BLANKS) for line in text.split("\n")] if text else []
    if how.ignore_blank_lines:
        lines = [line for line in lines if line.strip(BLANKS + "\n")]
    return list(map(cache(lambda line: Token(line, (line,))), lines))


def _by_value(line: str) -> Token:
    """Join all the tokens of a line into one, which is compared by the values of its numbers."""
    tokens = [read_token(word) for word in TOKEN.findall(line)]
    return Token(
        " ".join(token.text for token in tokens),
        tuple(text for token in tokens for text in (*token.between, " ")),
        tuple(number for token in tokens for number in token.numbers),
    )
