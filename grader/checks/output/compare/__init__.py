"""Compare a program's output with the expected bytes, for assignments without a checker."""

from __future__ import annotations

from dataclasses import replace

from grader.checks.output.compare.containing import lacking
from grader.checks.output.compare.differences import Fault, Texts, faults
from grader.checks.output.compare.wording import CAUSES, stopped_short, worded
from grader.checks.output.comparison import CODES, LAYOUT_CODES, Comparison
from grader.checks.output.varying import Masking
from grader.model import Finding, Output
from grader.text.shown import decode


def compare(output: Output, expected: bytes, how: Comparison) -> list[Finding]:
    """Report each way in which `output` differs from `expected` once, with its places and count."""
    masking = Masking(how.varies, expected)
    printed, wanted = (decode(masking.masked(side)) for side in (output.data, expected))
    found = _differences(printed, wanted, how, output.cut_off)
    return [masking.placed(finding, output.data) for finding in found]


def _differences(printed: str, wanted: str, how: Comparison, cut_off: bool) -> list[Finding]:
    got, want = (folded(printed), folded(wanted)) if how.ignore_case else (printed, wanted)
    if how.mode == "contains":
        absent = lacking(printed, wanted, got, want, cut_off)
        return [absent] if absent else []
    mid_line = cut_off and got[-1:].strip()  # so all that it can lack is that line's end
    if any(got + end == want for end in (("", "\n", "\r\n") if mid_line else ("",))):
        return []
    texts = Texts(printed.split("\n"), wanted.split("\n"), how.mode, cut_off)
    if cut_off and how.mode == "exact" and want.startswith(got):
        # Also when all that it had left to print was blank.
        row = len(texts.got) - 1
        left = len(texts.want) - row - (not texts.want[-1])
        return [stopped_short(row, left, texts)]
    by_code: dict[str, list[Fault]] = {code: [] for code in CODES}
    for fault in faults(replace(texts, got=got.split("\n"), want=want.split("\n")), how.tolerance):
        by_code[CAUSES[fault.cause].code].append(fault)
    if how.ignore_blank_lines:
        del by_code["blank-line"]
    found = {code: alike for code, alike in by_code.items() if alike}
    has_wrong_text = not found.keys() <= set(LAYOUT_CODES)
    return [worded(alike, texts, has_wrong_text) for alike in found.values()]


def folded(text: str) -> str:
    """Put text in lower case, keeping every character in its column."""
    return text.replace("İ", "i").lower().replace("ς", "σ")
