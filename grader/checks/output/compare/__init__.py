"""Compare a program's output with the expected bytes, for assignments without a checker."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from grader.checks.output.compare.differences import Fault, Texts, faults
from grader.checks.output.compare.regions import with_regions
from grader.checks.output.comparison import CODES, Mode
from grader.model import Finding, Mark, Output
from grader.text.shown import clip, decode, excerpt, plural

# Each cause has its code, its words and its hint. `{}` stands for the count and its unit.
_CAUSES = {
    "text": ("output-mismatch", "wrong text in {}", "compare the two lines from the mark onwards"),
    "case": ("output-mismatch", "wrong capitals in {}", "match upper and lower case exactly"),
    "spacing": ("output-mismatch", "wrong spacing in {}", "match the spaces and tabs exactly"),
    "number": ("output-mismatch", "a wrong number in {}", "check its calculation and rounding"),
    "alike": (
        "output-mismatch",
        "a character that only looks right in {}",
        "these are different characters to a computer: print exactly the expected one",
    ),
    "missing": ("output-missing", "the output lacks {}", "check where your loops start and stop"),
    "dropped": ("output-mismatch", "the output lacks {}", "check where your loops start and stop"),
    "added": ("output-mismatch", "the output has {} too many", "print only what is asked for"),
    "stopped": (
        "output-missing",
        "the program stopped with {} still to print",
        "fix what stopped it first; the rest may then appear",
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
_ABSENT = ("missing", "dropped", "stopped")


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
        stopped = Fault("stopped", row, len(texts.got[row]), 1, row)
        return Mark((_finding(stopped, Counter(stopped=left), texts),))
    by_code: dict[str, list[Fault]] = {code: [] for code in CODES}
    for fault in faults(replace(texts, got=got.split("\n"), want=want.split("\n")), tolerance):
        by_code[_CAUSES[fault.cause][0]].append(fault)
    findings = (
        with_regions(_finding(alike[0], Counter(f.cause for f in alike), texts), alike, texts)
        for alike in filter(None, by_code.values())
    )
    return Mark(tuple(findings))


def folded(text: str) -> str:
    """Put text in lower case, keeping every character in its column."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def _finding(fault: Fault, causes: Counter[str], texts: Texts) -> Finding:
    code, words, hint = _CAUSES[fault.cause]
    count = causes.total()
    unit = "blank line" if code == "blank-line" else "line"
    if texts.mode == "tokens":
        unit = "item" if fault.cause in (*_ABSENT, "extra", "added") else "place"
    message = words.format(plural(causes[fault.cause], unit))
    if others := count - causes[fault.cause]:
        message += f", and {plural(others, 'other difference')}"
    finding = Finding(code, message, hint, fault.row + 1, count=count, detail=fault.detail)
    wanted = None
    if fault.expected_row is not None:
        line = texts.want[fault.expected_row]
        body = line.rstrip(" ")
        wanted = body + "·" * (len(line) - len(body))
    if fault.cause in _ABSENT:
        if texts.got == [""]:
            hint = hint if texts.cut_off else "print the answer to standard output, as `cout` does"
            finding = Finding(code, "the program printed nothing", hint, count=count)
        return replace(finding, detail=(f"expected: {clip(wanted or '(an empty line)')}",))
    if fault.cause == "gap":
        return finding
    shown = excerpt(texts.got[fault.row], fault.start + 1, fault.width, wanted)
    return replace(finding, column=fault.start + 1, excerpt=shown)
