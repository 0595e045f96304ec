"""Grade by what a driver or a script prints, where its status does not tell of a failure."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from dataclasses import replace

from grader.actions.init.parts import Part, Program, Sample
from grader.actions.init.probing import PATIENT_SECONDS, Probe, Steps
from grader.sandbox.execution import Execution
from grader.text.shown import decode

_PASS = re.compile(r"(?m)^.*\bPASS(?:ED)?\b.*\n")
_VERDICT = "pass|fail|success|correct|wrong|error"
_ADDRESS = "0x[0-9a-f]+"
_CLOCK = re.compile(r"\bchrono\b|\b(?:clock|clock_gettime|gettimeofday|difftime)\s*\(")
_TIMED = r"(?im:^(?=.*\d).*(?:time|took|elapsed|sec|faster|slower|speed|\d ?[mnu]?s\b).*)"
_FULL_SCORE = re.compile(r"(?<![\d./])([1-9]\d*)[^\d.]*(?:/|\bof\b)[^\d.]*\1(?![./]?\d)")


def by_output(
    probe: Probe, program: Program, runs: Sequence[Sample], first: Sequence[Execution]
) -> Steps[list[Part]]:
    """Expect as much of each run's output as is the same when it is run again."""
    parts: list[Part] = []
    has_clock = any(_CLOCK.search(probe.project.text(name)) for name in program.code)
    varies = f"{_TIMED}|{_ADDRESS}" if has_clock else _ADDRESS
    time.sleep(1)  # or both runs would get the same from time(0), the usual seed
    for sample, done in zip(runs, first, strict=True):
        again = yield from probe.run(program.target, sample, seconds=PATIENT_SECONDS)
        score, printed = _full_score(done.stdout), decode(done.stdout).strip()
        passes = _PASS.findall(decode(done.stdout))
        steady = re.sub(varies, "", printed).strip()
        is_timed = has_clock and re.search(_TIMED, printed)
        if printed not in ("", score) and again.stdout == done.stdout and not is_timed:
            cases = [sample.recorded(done.stdout)]
            remark = "Its status may hide a failure, so it must print as with the solution."
        elif score and score == _full_score(again.stdout):
            cases, remark = [sample.containing(score)], "It must print its full score."
        elif passes and passes == _PASS.findall(decode(again.stdout)) == [*dict.fromkeys(passes)]:
            cases, remark = [*map(sample.containing, passes)], "It must print that it passed."
        elif steady and steady == re.sub(varies, "", decode(again.stdout)).strip():
            cases = [replace(sample.recorded(done.stdout), varies=varies)]
            remark = "It must print as with the solution, but for times and addresses."
        elif not sample.command and (verdicts := _verdicts(done)) == _verdicts(again) != b"":
            cases = [replace(sample, suffix=f"| grep -aiE '{_VERDICT}'").recorded(verdicts)]
            remark = "It must print the same verdicts as with the solution."
        else:
            how = "what it prints varies" if printed else "it prints nothing"
            why = f"which was not seen to report a failure by its status, and {how}"
            probe.left_out.append(f"{program.target}, {why}")
            continue
        size = 1 if cases[1:] else 0
        parts += (Part("", program.target, samples=(c,), remark=remark, size=size) for c in cases)
    return parts


def _verdicts(done: Execution) -> bytes:
    lines = done.stdout.split(b"\n")
    return b"".join(each + b"\n" for each in lines if re.search(_VERDICT.encode(), each.lower()))


def _full_score(output: bytes) -> str:
    """Return a last line such as "Passed 9 of 9", unless it is one test's among others like it."""
    *earlier, last = decode(output).strip().splitlines() or [""]
    shapes = {re.sub(r"\d+", "", line).strip() for line in earlier}
    is_total = re.sub(r"\d+", "", last).strip() not in shapes
    is_score = re.search(r"(?i)pass|point|score|test", last) and _FULL_SCORE.search(last[:200])
    return last.strip() if is_total and is_score else ""
