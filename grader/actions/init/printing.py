"""Grade by what a driver or a script prints, where its status does not tell of a failure."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from dataclasses import replace

from grader.actions.init import verdicts
from grader.actions.init.parts import Part, Program, Sample
from grader.actions.init.probing import PATIENT_SECONDS, Probe, Steps
from grader.sandbox.execution import Execution
from grader.text.shown import decode

_ADDRESS = "0x[0-9a-f]+"
_CLOCK = re.compile(r"\bchrono\b|\b(?:clock|clock_gettime|gettimeofday|difftime)\s*\(")
_TIME_WORDS = r"\b(?:time|took|elapsed|\w*seconds|secs?|faster|slower|speedup)\b|\d ?[mnu]s\b"
_TIMED = rf"(?im:^(?=.*\d).*(?:{_TIME_WORDS}).*)"
_TO_STDERR = re.compile(r"(?im)^(?!.*usage).*\b(?:cerr|stderr)\b")


def by_output(
    probe: Probe, program: Program, runs: Sequence[Sample], first: Sequence[Execution]
) -> Steps[list[Part]]:
    """Expect as much of each run's output as repeats. If nothing of one does, return no parts."""
    parts: list[Part] = []
    has_clock = any(_CLOCK.search(probe.project.text(name)) for name in program.code)
    varies = f"{_TIMED}|{_ADDRESS}" if has_clock else _ADDRESS
    given = (probe.project.text(name) for name in program.code if name in probe.project.others)
    complains = any(_TO_STDERR.search(text) for text in given)
    time.sleep(1)  # or both runs would get the same from time(0), the usual seed
    for sample, done in zip(runs, first, strict=True):
        again = yield from probe.run(program.target, sample, seconds=PATIENT_SECONDS)
        score, passes = verdicts.full_score(done), verdicts.passes(done)
        printed, lines = decode(done.stdout).strip(), verdicts.verdict_lines(done)
        steady = re.sub(varies, "", printed).strip()
        is_timed = has_clock and re.search(_TIMED, printed)
        if printed not in ("", score) and again.stdout == done.stdout and not is_timed:
            cases = [sample.recorded(done.stdout)]
            remark = "Its status may hide a failure, so it must print as with the solution."
        elif score and score == verdicts.full_score(again):
            cases, remark = [sample.containing(score)], "It must print its full score."
        elif passes and passes == verdicts.passes(again):
            cases, remark = [*map(sample.containing, passes)], "It must print that it passed."
        elif steady and steady == re.sub(varies, "", decode(again.stdout)).strip():
            cases = [replace(sample.recorded(done.stdout), varies=varies)]
            remark = "It must print as with the solution, but for times and addresses."
        elif not sample.command and lines and lines == verdicts.verdict_lines(again):
            cases = [replace(sample, suffix=f"| grep -aiE '{verdicts.WORDS}'").recorded(lines)]
            remark = "It must print the same verdicts as with the solution."
        else:
            return []
        if not (cases[1:] or cases[0].suffix):
            is_steady = complains and done.stderr == again.stderr
            cases = [replace(cases[0], status=0, stderr=done.stderr if is_steady else None)]
        size = 1 if cases[1:] else 0
        parts += (
            Part(c.name, program.target, samples=(c,), remark=remark, size=size) for c in cases
        )
    return parts
