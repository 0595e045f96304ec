"""Print the outcome of `grader record`, and choose its exit code."""

from __future__ import annotations

import difflib
import sys
from collections.abc import Sequence

from grader.actions.record import Change, Recording
from grader.checks.output.comparison import shared_start
from grader.model import Finding
from grader.reports.findings import findings_text
from grader.terminal.console import ExitCode, complain, painter, say, tell, warn
from grader.text.shown import clip, decode, plural, visible

_DIFF_LINES = 8
_COMPARED_LINES = 2000


def describe(recording: Recording) -> ExitCode:
    for change in recording.changes:
        _describe_change(change)
    for each in recording.generated:
        state = f"{each.new_inputs:,} new" if each.new_inputs else "none new"
        say(f"{'recorded':<9}  {each.path}/  ({plural(each.inputs, 'input')}, {state})")
    if recording.doubts:
        warn("the solution may not be a sound one to record from")
        _explain(recording.doubts, "review")
    if recording.failures:
        complain("the solution failed, so nothing was written")
        _explain(recording.failures)
        return ExitCode.POINTS_LOST
    if recording.changes:
        written = sum(change.old != change.new for change in recording.changes)
        say(f"Wrote {written} of {plural(len(recording.changes), 'expected file')}.")
    elif not recording.generated:
        tell("No case has an `expected_file` or `expected_files`, so nothing was written.")
    if recording.disagreements:
        hint = "only expected files are recorded; fix the solution, or what else the case expects"
        warn("the solution and the assignment disagree", hint)
        _explain(recording.disagreements)
        return ExitCode.POINTS_LOST
    return ExitCode.OK


def _explain(findings: Sequence[Finding], style: str = "failed") -> None:
    say(f"\n{findings_text(findings, painter(sys.stderr), style)}\n\n", sys.stderr)


def _describe_change(change: Change) -> None:
    state = "new" if change.old is None else "unchanged" if change.old == change.new else "changed"
    size = plural(len(change.new.splitlines()), "line") if change.new else "empty"
    say(f"{state:<9}  {visible(change.name)}  ({size})")
    if change.old is not None and state == "changed":
        lines = _difference(change.old, change.new)
        for line in lines[:_DIFF_LINES]:
            say(f"  {line}")
        if lines[_DIFF_LINES:]:
            say("  and more")


def _difference(old: bytes, new: bytes) -> list[str]:
    before, after = (decode(data).split("\n") for data in (old, new))
    same = shared_start(before, after)
    before, after = (lines[same : same + _COMPARED_LINES] for lines in (before, after))
    shown = []
    for kind, start, end, first, last in difflib.SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":  # half each, so that a long removal leaves room for what replaces it
            shown += _numbered("-", before[start:end], same + start)
            shown += _numbered("+", after[first:last], same + first)
    return shown


def _numbered(sign: str, lines: Sequence[str], skipped: int) -> list[str]:
    shown = []
    for number, line in enumerate(lines[: _DIFF_LINES // 2], skipped + 1):
        text = line.rstrip(" ")
        shown.append(f"{sign} {number:>4} | {clip(text.ljust(len(line), '·'), 68)}")
    return [*shown, f"{sign}      | and more"] if len(lines) > len(shown) else shown
