"""Compare a program's output with the expected bytes, for assignments without a checker."""

from __future__ import annotations

from dataclasses import replace

from grader.checks.output.compare.differences import Fault, Texts, faults
from grader.checks.output.compare.wording import CAUSES, stopped_short, worded
from grader.checks.output.comparison import CODES, LAYOUT_CODES, Mode
from grader.model import Mark, Output
from grader.text.shown import decode


def compare(
    output: Output, expected: bytes, mode: Mode, tolerance: float = 0.0, ignore_case: bool = False
) -> Mark:
    """Report each way in which `output` differs from `expected` once, with its places and count."""
    printed, wanted = decode(output.data), decode(expected)
    got, want = (folded(printed), folded(wanted)) if ignore_case else (printed, wanted)
    mid_line = output.cut_off and got[-1:].strip()  # so all that it can lack is that line's end
    if any(got + end == want for end in (("", "\n", "\r\n") if mid_line else ("",))):
        return Mark()
    texts = Texts(printed.split("\n"), wanted.split("\n"), mode, output.cut_off)
    if output.cut_off and mode == "exact" and want.startswith(got):
        # Also when all that it had left to print was blank.
        row = len(texts.got) - 1
        left = len(texts.want) - row - (not texts.want[-1])
        return Mark((stopped_short(row, left, texts),))
    by_code: dict[str, list[Fault]] = {code: [] for code in CODES}
    for fault in faults(replace(texts, got=got.split("\n"), want=want.split("\n")), tolerance):
        by_code[CAUSES[fault.cause].code].append(fault)
    found = {code: alike for code, alike in by_code.items() if alike}
    has_wrong_text = not found.keys() <= set(LAYOUT_CODES)
    return Mark(tuple(worded(alike, texts, has_wrong_text) for alike in found.values()))


def folded(text: str) -> str:
    """Put text in lower case, keeping every character in its column."""
    return text.replace("İ", "i").lower().replace("ς", "σ")
