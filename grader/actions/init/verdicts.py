"""Read what a project's own tests print about passing and failing."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grader.errors import InputError
from grader.model import Finding
from grader.sandbox.execution import Execution
from grader.text.shown import decode

WORDS = "pass|fail|success|correct|wrong|error"

_PASS = re.compile(r"(?m)^.*\bPASS(?:ED)?\b.*\n")
_FAILURE = re.compile(r"\bFAIL(ED)?\b|^\d+(,\d+)?[acd]\d+(,\d+)?$|^\S+ .* differ(:|$)")
"""A harness, `diff` or `cmp` prints such a line."""
_HARMLESS = re.compile(r"(?i)\b0 \w* ?fail|fail\w*\W+0\b|(expect\w*|should)( to)? fail|as expected")
_SCORE = re.compile(r"(?<![\d./])(\d+)[^\d.]*(?:/|\bof\b)[^\d.]*([1-9]\d*)(?![./]?\d)")


class Unproven(InputError):
    """The solution does not pass, as any findings show."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = findings


def failure_in(done: Execution) -> str:
    """Return the line by which a run reports a failure, if it has one."""
    lines = decode(done.stdout + b"\n" + done.stderr).splitlines()
    failures = (line for line in lines if _FAILURE.search(line) and not _HARMLESS.search(line))
    total, earned, most = _total(done)
    return next(failures, total if earned < most else "")


def full_score(done: Execution) -> str:
    """Return a run's last line if that is such as "Passed 9 of 9"."""
    total, earned, most = _total(done)
    return total if earned == most else ""


def _total(done: Execution) -> tuple[str, int, int]:
    """Read the score in a last line, unless that is one test's among others like it."""
    *earlier, last = decode(done.stdout).strip().splitlines() or [""]
    shapes = {re.sub(r"\d+", "", line).strip() for line in earlier}
    is_total = re.sub(r"\d+", "", last).strip() not in shapes
    score = re.search(r"(?i)pass|point|score|correct", last) and _SCORE.search(last[:200])
    return (last.strip(), int(score[1]), int(score[2])) if is_total and score else ("", 0, 0)


def passes(done: Execution) -> list[str]:
    """List the lines that say PASS, if none of them can be found within another."""
    lines = _PASS.findall(decode(done.stdout))
    joined = "".join(lines)
    return lines if all(joined.count(line) == 1 for line in lines) else []


def verdict_lines(done: Execution) -> bytes:
    lines = done.stdout.split(b"\n")
    return b"".join(each + b"\n" for each in lines if re.search(WORDS.encode(), each.lower()))
