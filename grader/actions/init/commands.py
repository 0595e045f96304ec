"""Grade by a project's own commands, where they judge in a way that cases cannot."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Sequence

from grader.actions.init.parts import Match, Part, Program, Sample, path_of
from grader.actions.init.printing import by_output
from grader.actions.init.probing import PATIENT_SECONDS, Probe, Steps
from grader.actions.init.recipes import is_plain
from grader.actions.init.verdicts import Unproven, failure_in
from grader.sandbox.execution import Execution
from grader.text.shown import clip, decode

_REVERSING_OUTPUT = """mv {0} {0}.real; export REVERSED=$PWD/.reversed
printf '#!/bin/bash\\nset -o pipefail\\n: > "$REVERSED"\\n"$0.real" "$@" | tac' > {0}; chmod +x {0}
( {1}
) && test -e "$REVERSED"
"""
"""This fails if the command builds a program of its own, and so runs no reversed one."""
_REVERSING_ANSWERS = 'for f in {0}; do awk 1 "$f" | tac > .r && mv .r "$f"; done; {1}'


def beside_commands(
    probe: Probe, program: Program, commands: Sequence[Sample], matches: Sequence[Match]
) -> Steps[tuple[list[Part], Sequence[Match]]]:
    """Return the parts that a program's commands become, and the matches that none replaces."""
    if commands and matches and all(each.likeness == 1 for each in matches):
        printed = (each.sample.expected_file for each in matches if not each.sample.written)
        ordered = {n for n in printed if len({*probe.project.text(n).strip().splitlines()}) > 1}
        if not (ordered and (yield from _ignores_order(probe, program, commands[0], ordered))):
            answers = {each.sample.expected_file for each in matches} - {""}
            plain = (each for each in commands if is_plain(each.command, probe.project))
            more = [each for each in plain if not any(name in each.command for name in answers)]
            return (yield from _parts(probe, program, more)), matches
    parts = yield from _parts(probe, program, commands)
    runs = (done for part in parts for done in probe.runs_of(part.program, part.samples))
    read = {name for done in runs for name in done.opened}
    return parts, [each for each in matches if each.sample.expected_file not in read]


def _ignores_order(
    probe: Probe, program: Program, command: Sample, answers: Collection[str]
) -> Steps[bool]:
    """Say whether a command goes just the same if the output, or else each answer, is reversed."""
    first = yield from probe.run(program.target, command, seconds=PATIENT_SECONDS)
    path = path_of(program.target, probe.trial.assignment)
    lines = [_REVERSING_OUTPUT.format(path, command.command)]
    if read := [name for name in first.opened if name in answers]:
        lines.append(_REVERSING_ANSWERS.format(shlex.join(read), command.command))
    for line in lines if first.succeeded else ():
        second = yield from probe.run(program.target, Sample("", command=line), (), PATIENT_SECONDS)
        if second.succeeded and second.stdout == first.stdout:
            return True
    return False


def _parts(probe: Probe, program: Program, commands: Sequence[Sample]) -> Steps[list[Part]]:
    """Take each command that is seen to tell the solution from one that does nothing."""
    passed = yield from _passed(probe, program, commands)
    parts = []
    empty = (yield from probe.run_emptied(program, passed)) if passed else []
    for (sample, done), hollow in zip(passed.items(), empty, strict=False):
        if hollow.succeeded and hollow.stdout == done.stdout:
            continue
        is_sure = is_plain(sample.command, probe.project)
        found = [] if is_sure else (yield from by_output(probe, program, [sample], [done]))
        whole = Part(sample.name, program.target, samples=(sample,))
        parts += found or [whole]
    return parts


def _passed(
    probe: Probe, program: Program, commands: Sequence[Sample]
) -> Steps[dict[Sample, Execution]]:
    """Run some commands, and refuse a solution that surely fails one."""
    runs = {}
    for sample in commands:
        runs[sample] = yield from probe.run(program.target, sample, seconds=PATIENT_SECONDS)
    passed = {s: done for s, done in runs.items() if done.succeeded and not failure_in(done)}
    for sample, done in ((s, done) for s, done in runs.items() if s not in passed):
        last = decode(done.stdout + done.stderr).strip().rpartition("\n")[2]
        said = f": {clip(line, 200)}" if (line := failure_in(done) or last) else ""
        command = f"`{clip(sample.command, 200)}`"
        # Other statuses are those of a missing file or tool, which may stop a whole script too.
        if done.status <= 1 and (passed or is_plain(sample.command, probe.project)):
            raise Unproven(f"the solution does not pass {command}{said}")
        probe.left_out.append(f"{command}, which does not succeed with your solution{said}")
    return passed
