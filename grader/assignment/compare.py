"""Comparing a program's output with the expected bytes, for assignments without a checker."""

from __future__ import annotations

import decimal
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Literal, NamedTuple

from grader.model import Finding, Mark, Output
from grader.text import clip, decode, excerpt, plural

Mode = Literal["exact", "trailing-whitespace", "tokens"]

CODES = (
    "output-mismatch",
    "output-missing",
    "extra-text",
    "blank-line",
    "leading-blank",
    "trailing-blank",
    "line-ending",
    "final-newline",
)

_BLANKS = " \t\r"
_TOKEN = re.compile(r"\S+", re.ASCII)
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,9})?", re.ASCII)
_EXACT = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
_ROUNDED = decimal.Context(60, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)

# Each cause has its code, its words and its hint. `{}` stands for the count and its unit.
_CAUSES = {
    "text": ("output-mismatch", "wrong text in {}", "compare the two lines from the mark onwards"),
    "case": ("output-mismatch", "wrong capitals in {}", "match upper and lower case exactly"),
    "spacing": ("output-mismatch", "wrong spacing in {}", "match the spaces and tabs exactly"),
    "number": ("output-mismatch", "a wrong number in {}", "check its calculation and rounding"),
    "missing": ("output-missing", "the output lacks {}", "check where your loops start and stop"),
    "stopped": (
        "output-missing",
        "the program stopped with {} still to print",
        "mend what stopped it first; the rest may then appear",
    ),
    "extra": (
        "extra-text",
        "the output has {} too many",
        "print only what is asked for, without prompts or debugging messages",
    ),
    "prompt": ("extra-text", "extra text at the start of {}", "leave out prompts and labels"),
    "gap": ("blank-line", "{} too many", "look for an `endl` or `\\n` too many"),
    "no gap": ("blank-line", "{} missing", "print an empty line at this point"),
    "indent": ("leading-blank", "wrong spacing at the start of {}", "match the indentation"),
    "trail": (
        "trailing-blank",
        "a space or tab at the end of {}",
        "print the space between items, not after each one",
    ),
    "no trail": ("trailing-blank", "a blank missing at the end of {}", "each `·` is a space"),
    "cr": ("line-ending", "a carriage return at the end of {}", "end lines with `\\n` alone"),
    "no cr": ("line-ending", "no carriage return at the end of {}", "end lines with `\\r\\n`"),
    "open": ("final-newline", "the last line has no newline", "end it with `endl` or `\\n`"),
    "closed": ("final-newline", "the last line should have no newline", "leave out its `\\n`"),
}


class _Piece(NamedTuple):
    """A token, or a line without the blanks round it."""

    row: int
    start: int
    text: str
    value: str | decimal.Decimal
    """What is compared."""


class _Fault(NamedTuple):
    cause: str
    row: int
    """Of the output, from 0, like `start`."""
    start: int = 0
    width: int = 1
    expected_row: int | None = None


_Same = Callable[[_Piece, _Piece], bool]
_Pair = tuple[_Piece | None, _Piece | None]


@dataclass(frozen=True)
class _Texts:
    """Both sides, split at each newline: the last item is what follows the final newline."""

    got: Sequence[str]
    want: Sequence[str]
    mode: Mode
    cut_off: bool


def compare(output: Output, expected: bytes, mode: Mode, tolerance: float = 0.0) -> Mark:
    """Each way in which `output` differs from `expected`, once, with its first place and count."""
    endings = (b"", b"\n", b"\r\n") if output.cut_off else (b"",)
    if any(output.data + ending == expected for ending in endings):
        return Mark()
    texts = _Texts(
        decode(output.data).split("\n"), decode(expected).split("\n"), mode, output.cut_off
    )
    first: dict[str, _Fault] = {}
    causes: Counter[str] = Counter()
    for fault in _faults(texts, tolerance):
        first.setdefault(_CAUSES[fault.cause][0], fault)
        causes[fault.cause] += 1
    if output.cut_off and mode == "exact" and expected.startswith(output.data):
        # Also when all that it had left to print was blank.
        row = len(texts.got) - 1
        left = len(texts.want) - row - (not texts.want[-1])
        first = {"output-missing": _Fault("stopped", row, len(texts.got[row]), 1, row)}
        causes = Counter(stopped=left)
    return Mark(tuple(_finding(first[code], causes, texts) for code in CODES if code in first))


def _faults(texts: _Texts, tolerance: float) -> Iterator[_Fault]:
    split = partial(_tokens, tolerance=tolerance) if texts.mode == "tokens" else _lines
    same = partial(_same, tolerance=decimal.Decimal(repr(tolerance)))
    got, want = split(texts.got), split(texts.want)
    if texts.cut_off and 0 < len(got) <= len(want):
        last, whole = got[-1], want[len(got) - 1]
        unfinished = last.row == len(texts.got) - 1 and not same(last, whole)
        if unfinished and whole.text.startswith(texts.got[-1][last.start :]):
            got.pop()
    pairs, shifted = _align(got, want, same, texts.cut_off)
    rows, adjacent = (0, 0), True
    for mine, theirs in pairs:
        if mine and theirs:
            if not same(mine, theirs):
                yield _difference(mine, theirs)
            if texts.mode != "tokens":
                # Blank lines beside missing or extra text are part of that fault.
                if adjacent:
                    yield from _gap(texts, range(rows[0], mine.row), range(rows[1], theirs.row))
                if mine.text == theirs.text:
                    yield from _indent(texts, mine, theirs)
                yield from _line_end(texts, mine.row, theirs.row)
            rows = (mine.row + 1, theirs.row + 1)
        elif mine:
            yield _Fault("text" if shifted else "extra", mine.row, mine.start, len(mine.text))
        elif theirs:
            cause = "stopped" if texts.cut_off else "text" if shifted else "missing"
            row = max(rows[0] - 1, 0) if texts.mode == "tokens" else rows[0]
            yield _Fault(cause, min(row, len(texts.got) - 1), expected_row=theirs.row)
        adjacent = bool(mine and theirs)
    if texts.mode == "exact" and adjacent:
        ends = [len(side) - (not side[-1]) for side in (texts.got, texts.want)]
        yield from _gap(texts, range(rows[0], ends[0]), range(rows[1], ends[1]))


def _lines(lines: Sequence[str]) -> list[_Piece]:
    return [
        _Piece(row, len(line) - len(line.lstrip(_BLANKS)), text, text)
        for row, line in enumerate(lines)
        if (text := line.strip(_BLANKS))
    ]


def _tokens(lines: Sequence[str], tolerance: float) -> list[_Piece]:
    return [
        _Piece(row, match.start(), match[0], _value(match[0], tolerance))
        for row, line in enumerate(lines)
        for match in _TOKEN.finditer(line)
    ]


def _value(token: str, tolerance: float) -> str | decimal.Decimal:
    """Decimals, unlike floats, neither overflow nor lose a big integer's last digits."""
    if not _NUMBER.fullmatch(token):
        return token
    if tolerance:
        return _ROUNDED.create_decimal(token)
    return str(_EXACT.normalize(decimal.Decimal(token)) or 0)


def _same(mine: _Piece, theirs: _Piece, tolerance: decimal.Decimal) -> bool:
    if isinstance(mine.value, str) or isinstance(theirs.value, str):
        return mine.value == theirs.value
    allowed = _ROUNDED.multiply(tolerance, _ROUNDED.max(theirs.value.copy_abs(), 1))
    return _ROUNDED.subtract(mine.value, theirs.value).copy_abs() <= allowed


def _align(
    got: Sequence[_Piece], want: Sequence[_Piece], same: _Same, cut_off: bool
) -> tuple[list[_Pair], bool]:
    """Pair the pieces in linear time; the flag says that more is wrong than additions or gaps."""
    pairs: list[_Pair] = []
    mine = theirs = 0
    while mine < len(got) or theirs < len(want):
        if mine < len(got) and theirs < len(want) and same(got[mine], want[theirs]):
            pairs.append((got[mine], want[theirs]))
            mine, theirs = mine + 1, theirs + 1
        elif len(got) - mine > len(want) - theirs:
            pairs.append((got[mine], None))
            mine += 1
        elif len(got) - mine < len(want) - theirs:
            pairs.append((None, want[theirs]))
            theirs += 1
        else:
            return _in_order(got, want, same, cut_off), True
    return pairs, False


def _in_order(
    got: Sequence[_Piece], want: Sequence[_Piece], same: _Same, cut_off: bool
) -> list[_Pair]:
    """Pair from the top, except for an ending that both sides share."""
    shared = 0
    while not cut_off and shared < min(len(got), len(want)) - 1:
        if not same(got[-1 - shared], want[-1 - shared]):
            break
        shared += 1
    mine, theirs = len(got) - shared, len(want) - shared
    return [
        *zip_longest(got[:mine], want[:theirs]),
        *zip(got[mine:], want[theirs:], strict=True),
    ]


def _difference(mine: _Piece, theirs: _Piece) -> _Fault:
    got, want = mine.text, theirs.text
    if got.endswith(want) and got[: -len(want)].rstrip().endswith((":", "?")):
        return _Fault("prompt", mine.row, mine.start, len(got) - len(want), theirs.row)
    if _NUMBER.fullmatch(got) and _NUMBER.fullmatch(want):
        return _Fault("number", mine.row, mine.start, len(got), theirs.row)
    cause = "text"
    if got.lower() == want.lower():
        cause = "case"
    elif "".join(got.split()) == "".join(want.split()):
        cause = "spacing"
    return _Fault(cause, mine.row, mine.start + _agreeing(got, want), 1, theirs.row)


def _agreeing(got: str, want: str) -> int:
    """How many characters at the start are the same."""
    differing = (at for at, (a, b) in enumerate(zip(got, want, strict=False)) if a != b)
    return next(differing, min(len(got), len(want)))


def _gap(texts: _Texts, got: range, want: range) -> Iterator[_Fault]:
    """Compare two runs of blank lines."""
    for row, expected_row in zip(got, want, strict=False):
        yield from _line_end(texts, row, expected_row)
    for row in got[len(want) :]:
        yield _Fault("gap", row)
    if not (texts.cut_off and got.stop >= len(texts.got) - 1):
        for _ in want[len(got) :]:
            yield _Fault("no gap", min(got.stop, len(texts.got) - 1))


def _indent(texts: _Texts, mine: _Piece, theirs: _Piece) -> Iterator[_Fault]:
    got, want = texts.got[mine.row][: mine.start], texts.want[theirs.row][: theirs.start]
    if got != want:
        start = _agreeing(got, want)
        yield _Fault("indent", mine.row, start, max(len(got) - start, 1), theirs.row)


def _line_end(texts: _Texts, row: int, expected_row: int) -> Iterator[_Fault]:
    if texts.mode != "exact":
        return
    got, want = texts.got[row], texts.want[expected_row]
    below = len(texts.got) - 1 - row, len(texts.want) - 1 - expected_row
    if texts.cut_off and not below[0]:
        return
    body, expected_body = got.removesuffix("\r"), want.removesuffix("\r")
    start = len(body.rstrip(_BLANKS))
    trail, expected_trail = body[start:], expected_body[len(expected_body.rstrip(_BLANKS)) :]
    if trail != expected_trail:
        cause = "no trail" if expected_trail.startswith(trail) else "trail"
        yield _Fault(cause, row, start, max(len(trail), 1), expected_row)
    if all(below) or not any(below):
        if (body != got) != (expected_body != want):
            yield _Fault("cr" if body != got else "no cr", row, len(body), 1, expected_row)
    elif below == (0, 1) and not texts.want[-1]:
        yield _Fault("open", row, len(got))
    elif below == (1, 0) and not texts.got[-1]:
        yield _Fault("closed", row, len(got))


def _finding(fault: _Fault, causes: Counter[str], texts: _Texts) -> Finding:
    code, words, hint = _CAUSES[fault.cause]
    count = sum(times for cause, times in causes.items() if _CAUSES[cause][0] == code)
    unit = "blank line" if code == "blank-line" else "line"
    if texts.mode == "tokens":
        unit = "item" if fault.cause in ("missing", "stopped", "extra") else "place"
    message = words.format(plural(causes[fault.cause], unit))
    if others := count - causes[fault.cause]:
        message += f", and {plural(others, 'other difference')}"
    finding = Finding(code, message, hint, fault.row + 1, count=count)
    wanted = None
    if fault.expected_row is not None:
        line = texts.want[fault.expected_row]
        body = line.rstrip(" ")
        wanted = body + "·" * (len(line) - len(body))
    if code == "output-missing":
        if texts.got == [""]:
            hint = hint if texts.cut_off else "print the answer to standard output, as `cout` does"
            finding = Finding(code, "the program printed nothing", hint, count=count)
        return replace(finding, detail=(f"expected: {clip(wanted or '(an empty line)')}",))
    if fault.cause == "gap":
        return finding
    shown = excerpt(texts.got[fault.row], fault.start + 1, fault.width, wanted)
    return replace(finding, column=fault.start + 1, excerpt=shown)
