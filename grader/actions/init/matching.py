"""Match a project's inputs and expected outputs with the programs that really pass them."""

from __future__ import annotations

import difflib
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from grader.actions.init.endings import with_endings
from grader.actions.init.loose import loose_matches, option_matches
from grader.actions.init.pairs import (
    Pair,
    certainty,
    family,
    find_pairs,
    is_data,
    is_input,
    kind,
    natural,
)
from grader.actions.init.parts import Match, Program, Sample
from grader.actions.init.probing import (
    GUESS_SECONDS,
    MOST_STOPS,
    PATIENT_SECONDS,
    Probe,
    Steps,
    answer,
    strictest,
)
from grader.actions.init.project import Project
from grader.sandbox.execution import Execution
from grader.text.shown import decode, plural, some

_WAYS = ("stdin", "argument", "arguments", "fixed")
_OPENED = re.compile(r'(?:open|stream\s+\w+)\s*[({]\s*"(\w[\w.-]*)"')
_REOPENED = re.compile(r"freopen\s*\(\s*\w+\s*\[\s*2\s*\]")
_MOST_MISSES = 6
"""A folder is given up if none of this many pairs in it is passed."""


def match_samples(
    probe: Probe, programs: Sequence[Program], has_other_programs: bool
) -> Steps[list[Match]]:
    """Take the comparisons that the build makes, and then those that the files' names suggest."""
    files = probe.project.others
    pairs = find_pairs(files)
    paired = {name for pair in pairs for name in (pair.input, pair.output)}
    matches: list[Match] = []
    for program in programs:
        for sample in (s for s in program.samples if s.expected_file or s.expected is not None):
            if sample.comparison == "contains":
                done = yield from probe.run(program.target, sample, paired, PATIENT_SECONDS)
                matches += _containing(probe, program, sample, done)
                continue
            match, _ = yield from _compare(probe, program.target, sample, paired, PATIENT_SECONDS)
            # Only "tokens" passes over blank lines in the middle, as `diff -B` does.
            if (sample.comparison, match.sample.comparison) != ("trailing-whitespace", "tokens"):
                match = replace(match, sample=replace(match.sample, comparison=sample.comparison))
            matches.append(match)
    used = {name for each in matches for name in each.sample.files}
    pairs = [pair for pair in pairs if used.isdisjoint((pair.input, pair.output))]
    tried = yield from _try_pairs(probe, programs, pairs, paired)
    matches += _meant(probe, tried, has_other_programs, used)
    used = {name for each in matches for name in each.sample.files}
    idle = [each for each in programs if all(each.target != m.program for m in matches)]
    matches += yield from loose_matches(probe, idle, files.keys() - used)
    used |= {each.sample.expected_file for each in matches}
    matches += yield from option_matches(probe, programs, files.keys() - used)
    return (yield from with_endings(probe, matches, paired))


def _compare(
    probe: Probe, target: str, sample: Sample, paired: Collection[str], seconds: float
) -> Steps[tuple[Match, Execution]]:
    """Find how strictly a run gives its expected file, with or without stderr, or how nearly."""
    expected = probe.project.files.get(sample.expected_file, b"")
    done = first = yield from probe.run(target, sample, paired, seconds)
    taken, mode = sample, strictest(answer(done, sample), expected)
    if not (mode or sample.written) and done.stderr and done.ending == "exited":
        taken = replace(sample, suffix="2>&1 | cat")
        done = yield from probe.run(target, taken, paired, seconds)
        mode = strictest(done.stdout, expected)
    if mode and done.ending == "exited":
        return Match(target, replace(taken, comparison=mode)), done
    printed = answer(first, sample)
    near = difflib.SequenceMatcher(None, printed.split()[:500], expected.split()[:500])
    return Match(target, sample, min(near.quick_ratio(), 0.99)), first


def _containing(probe: Probe, program: Program, sample: Sample, done: Execution) -> list[Match]:
    """Expect the text of the solution's that a pattern of CTest's matches."""
    text = decode(sample.expected or b"")
    with suppress(re.error):
        lines = decode(done.stdout).splitlines() if sample.varies else []
        found = next(filter(None, (re.search(sample.varies, line) for line in lines)), None)
        if found and found[0] and not re.search(sample.varies, "") and "\n" not in sample.varies:
            start = found.string[found.start() - len(text) : found.start()]
            return [Match(program.target, replace(sample, expected=(start + found[0]).encode()))]
    if sample.varies or (text in decode(done.stderr) and text not in decode(done.stdout)):
        probe.left_out.append(f'"{sample.name}", since no line of stdout matches its pattern')
        return []
    return [Match(program.target, sample)]


def _fixed_names(program: Program, project: Project) -> tuple[str, str]:
    """Find the files, such as input.txt and output.txt, that a program's code opens by name."""
    names = [name for file in program.code for name in _OPENED.findall(project.text(file))]
    return next(filter(is_input, names), ""), next(filter(certainty, names), "")


def _sample(pair: Pair, way: str, names: tuple[str, str]) -> Sample:
    given = Sample("", stdin_file=pair.input, expected_file=pair.output)
    if way == "fixed" and any(names):
        return replace(given, read=names[0], written=names[1])
    if way == "fixed":
        return replace(given, written=posixpath.basename(pair.output))
    if way == "stdin":
        return given
    written = "output.txt" if way == "arguments" else ""
    return Sample("", (pair.input, *filter(None, [written])), "", "", pair.output, written)


def _try_pairs(
    probe: Probe, programs: Sequence[Program], pairs: Sequence[Pair], paired: Collection[str]
) -> Steps[dict[Pair, Match]]:
    """Find for each pair the program, and the way to run it, that passes or comes closest."""
    files = probe.project.files
    ways = [(program.target, way) for way in _WAYS for program in programs]
    # With an argument too few, freopen gets a null path, and only by luck writes to stdout.
    two = {p.target for p in programs if _REOPENED.search("".join(map(probe.project.text, p.code)))}
    ways.sort(key=lambda each: not (each[0] in two and each[1] == "arguments"))
    names = {program.target: _fixed_names(program, probe.project) for program in programs}
    best: dict[Pair, Match] = {}
    proven: set[tuple[str, str]] = set()
    stops: Counter[tuple[str, str]] = Counter()
    outcomes: dict[str, list[bool]] = {}
    # Any way passes a pair that expects nothing, so those come once the right way is known.
    # So do large inputs, which may rightly take long.
    for pair in sorted(pairs, key=lambda p: (not files[p.output].strip(), len(files[p.input]))):
        earlier = outcomes.setdefault(posixpath.dirname(pair.input), [])
        for target, way in list(ways) if any(earlier) or len(earlier) < _MOST_MISSES else ():
            sample = _sample(pair, way, names[target])
            seconds = PATIENT_SECONDS if (target, way) in proven else GUESS_SECONDS
            match, done = yield from _compare(probe, target, sample, paired, seconds)
            best[pair] = max(best.get(pair, match), match, key=lambda each: each.likeness)
            if match.likeness == 1:
                ways.sort(key=lambda each: each != (target, way))
                proven.add((target, way))
                break
            stops[target, way] += done.was_stopped
            if stops[target, way] == MOST_STOPS and (target, way) not in proven:
                ways.remove((target, way))
        earlier.append(pair in best and best[pair].likeness == 1)
    return {pair: best[pair] for pair in pairs if pair in best}


def _meant(
    probe: Probe, tried: Mapping[Pair, Match], has_other_programs: bool, compared: Collection[str]
) -> list[Match]:
    """Keep what the solution passes, and what it fails though that is plainly a test of it."""
    passed = [pair for pair in tried if tried[pair].likeness == 1]
    chosen_from = {kind(name) for name in compared if name in probe.project.files}

    def is_meant(pair: Pair) -> bool:
        beside = [p for p in passed if kind(p.input) == kind(pair.input)]
        if pair in passed or any(each.output == pair.output for each in passed):
            return pair in passed
        if kind(pair.output) in chosen_from:
            return False  # The project's own tests take others in this folder, and not this one.
        if has_other_programs:
            return any(family(each.input) == family(pair.input) for each in beside)
        return bool(beside) or (not (compared or passed) and is_input(pair.input))

    meant = [pair for pair in tried if is_meant(pair)]
    if meant and not passed:  # One is enough to show why.
        meant = [max(meant, key=lambda pair: tried[pair].likeness)]
    elif stray := [p.input for p in tried if all(p.output != each.output for each in meant)]:
        inputs = f"{plural(len(stray), 'input')} ({some(stray, 3)})"
        probe.left_out.append(f"{inputs}, for which no program prints the output of a like name")
    return [tried[pair] for pair in meant]


def record_inputs(probe: Probe, program: Program) -> Steps[list[Match]]:
    """Run a program on the inputs that have no output, in the first way that it takes note of."""
    files = probe.project.others
    paired = {pair.input for pair in find_pairs(files)}
    names = sorted(
        (n for n in files if is_data(n) and is_input(n) and n not in paired), key=natural
    )
    given = [each for each in program.samples if each.stdin or any(map(files.get, each.files))]
    bare = yield from probe.run(program.target, Sample(""), seconds=GUESS_SECONDS)
    redirected = [Sample("", stdin_file=name) for name in names] if bare.read_stdin else []
    for samples in (given, redirected, [Sample("", (name,)) for name in names]):
        matches: list[Match] = []
        for sample in samples:
            done = yield from probe.run(program.target, sample)
            is_read = sample.stdin or sample.stdin_file or {*done.opened} & {*sample.arguments}
            if done.succeeded and is_read and done.stdout.strip() and done.stdout != bare.stdout:
                matches.append(Match(program.target, sample.recorded(done.stdout)))
            elif not matches and (done.out_of_time or samples.index(sample) >= _MOST_MISSES):
                break
        if matches:
            return matches
    return []


def command_files(probe: Probe, programs: Sequence[Program]) -> dict[str, list[str]]:
    """List, for each program, the `.run` files that name it and have an output beside them."""
    project, found = probe.project, dict[str, list[str]]()
    for name in (name for name in project.files if name.endswith(".run")):
        if any(name[:-4] + ending in project.files for ending in (".out", ".ans", ".expected")):
            words = set(re.findall(r"[\w.+-]+", project.text(name)))
            targets = (probe.trial.assignment.target(program.target) for program in programs)
            named = [each.name for each in targets if posixpath.basename(each.output) in words]
            if named or len(programs) == 1:
                found.setdefault([*named, programs[0].target][0], []).append(name)
    return found
