"""Comparing a program's output with the expected bytes, for assignments without a checker."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from grader.checks.output.compare.differences import Fault, Texts, faults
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


def compare(output: Output, expected: bytes, mode: Mode, tolerance: float = 0.0) -> Mark:
    """Each way in which `output` differs from `expected`, once, with its first place and count."""
    endings = (b"", b"\n", b"\r\n") if output.cut_off else (b"",)
    if any(output.data + ending == expected for ending in endings):
        return Mark()
    texts = Texts(
        decode(output.data).split("\n"), decode(expected).split("\n"), mode, output.cut_off
    )
    first: dict[str, Fault] = {}
    causes: Counter[str] = Counter()
    for fault in faults(texts, tolerance):
        first.setdefault(_CAUSES[fault.cause][0], fault)
        causes[fault.cause] += 1
    if output.cut_off and mode == "exact" and expected.startswith(output.data):
        # Also when all that it had left to print was blank.
        row = len(texts.got) - 1
        left = len(texts.want) - row - (not texts.want[-1])
        first = {"output-missing": Fault("stopped", row, len(texts.got[row]), 1, row)}
        causes = Counter(stopped=left)
    return Mark(tuple(_finding(first[code], causes, texts) for code in CODES if code in first))


def _finding(fault: Fault, causes: Counter[str], texts: Texts) -> Finding:
    code, words, hint = _CAUSES[fault.cause]
    count = sum(times for cause, times in causes.items() if _CAUSES[cause][0] == code)
    unit = "blank line" if code == "blank-line" else "line"
    if texts.mode == "tokens":
        unit = "item" if fault.cause in ("missing", "stopped", "extra") else "place"
    message = words.format(plural(causes[fault.cause], unit))
    if others := count - causes[fault.cause]:
        message += f", and {plural(others, 'other difference')}"
    finding = Finding(code, message, hint, fault.row + 1, count=count, detail=fault.detail)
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
