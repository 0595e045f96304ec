"""Find the runs that give expected outputs whose names pair them with no input."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from grader.actions.init.pairs import certainty, is_data, is_input, telling_words
from grader.actions.init.parts import Match, Program, Sample
from grader.actions.init.probing import GUESS_SECONDS, MOST_STOPS, Probe, Steps, strictest

_MOST_INPUTS = 20
_MOST_GUESSES = 400
_TAKES_OPTIONS = re.compile(r'\bgetopt|"--?[A-Za-z][\w-]*"')


def loose_matches(
    probe: Probe, programs: Sequence[Program], names: Collection[str]
) -> Steps[list[Match]]:
    """Look for a program's output in any file, as infix.in may give postfix.key."""
    files = probe.project.files
    data = sorted(filter(is_data, names), key=lambda name: (-certainty(name), name))
    outputs = [name for name in data if files[name].strip() and not is_input(name)]
    inputs = [name for name in data if is_input(name)][:_MOST_INPUTS]
    matches = []
    for program in programs:
        runs = [Sample(""), *program.samples, *(Sample("", stdin_file=name) for name in inputs)]
        runs += [Sample("", (name,)) for name in inputs]
        matches += yield from _giving(probe, program, runs, outputs)
    return matches


def option_matches(
    probe: Probe, programs: Sequence[Program], names: Collection[str]
) -> Steps[list[Match]]:
    """Take options from an output's name, as `-v` with spec-in.txt may give spec-v-out.txt."""
    project = probe.project
    outputs = [n for n in sorted(names) if is_data(n) and certainty(n) and project.files[n].strip()]
    inputs = [name for name in project.others if is_data(name) and not certainty(name)]
    matches = []
    for program in programs:
        if _TAKES_OPTIONS.search("".join(map(project.text, program.code))):
            runs = dict.fromkeys(run for name in outputs for run in _guesses(name, inputs))
            matches += yield from _giving(probe, program, [*runs][:_MOST_GUESSES], outputs)
    return matches


def _guesses(output: str, inputs: Sequence[str]) -> Iterator[Sample]:
    words = telling_words(output)
    for name in inputs:
        own = telling_words(name)
        options = [word for word in words if word not in own]
        if own[:1] == words[:1] and options and all(map(str.isalpha, options)):
            for dashes in ("-", "--"):
                arguments = tuple(dashes + word for word in options)
                yield Sample("", arguments, stdin_file=name)
                yield Sample("", (*arguments, name))


def _giving(
    probe: Probe, program: Program, runs: Sequence[Sample], outputs: list[str]
) -> Steps[list[Match]]:
    """List the runs that print one of the `outputs`, and take each of those off that list."""
    files, matches, stops = probe.project.files, [], 0
    for sample in runs:
        if not outputs or stops > MOST_STOPS:
            break
        done = yield from probe.run(program.target, sample, seconds=GUESS_SECONDS)
        stops += done.was_stopped
        # A program that echoes a file has not been checked against it.
        read = (*done.opened, *sample.files)
        modes = ((name, strictest(done.stdout, files[name])) for name in outputs)
        found = next(((name, mode) for name, mode in modes if mode and name not in read), None)
        if found and done.ending == "exited":
            outputs.remove(found[0])
            sample = replace(sample, expected_file=found[0], comparison=found[1])
            matches.append(Match(program.target, sample))
    return matches
