"""Find how to grade by a program whose `main` is the instructor's, with no known framework."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.actions.init.hollow import Body, bodies
from grader.actions.init.parts import Part, Program, Sample
from grader.actions.init.printing import by_output
from grader.actions.init.probing import PATIENT_SECONDS, Probe, Steps
from grader.actions.init.project import Project
from grader.actions.init.selecting import listed_tests, selected_runs
from grader.actions.init.verdicts import Unproven, failure_in
from grader.cpp import syntax
from grader.sandbox.execution import Execution
from grader.sandbox.limits import RUN_LIMITS
from grader.text.shown import clip, decode

_TEST = re.compile(r"test|check|spec\b|grade|driver|unit", re.IGNORECASE)
_ASSERTION = re.compile(r"\b(?!static_|_Static)\w*(?i:assert)\w* \(|\babort \(")
_STOP = re.compile(r"\b(?:assert|abort|_?[Ee]xit|raise|terminate) \(|\bthrow\b")


def is_driver(program: Program, project: Project) -> bool:
    """Say whether `main` is the instructor's. A student's may be switched off by a macro."""
    mains = {name for name in program.code if syntax.has_main(project.text(name))}
    return not (mains and mains.issubset(project.sources))


def is_test(program: Program, project: Project) -> bool:
    """Tell a driver that tests from a demonstration, by its names or its assertions."""
    given = [name for name in program.code if name not in project.sources]
    mains = [name for name in given if syntax.has_main(project.text(name))]
    is_named = any(map(_TEST.search, (program.target, *(mains or given))))
    # A program that reads its arguments may assert only that it has them.
    closed = [name for name in mains if not project.reads_arguments(name)]
    return is_driver(program, project) and (is_named or _asserts(closed, project))


def _asserts(names: Sequence[str], project: Project) -> bool:
    return any(_ASSERTION.search(syntax.spaced_code(project.text(name))) for name in names)


def _only_prints(names: Sequence[str], project: Project) -> bool:
    """Say whether a harness has a word for failure, but no way to end with it as its status."""
    sources = [project.text(name) for name in names]
    mains = (text[body.opening : body.end] for text in sources for body in _mains(text))
    return (
        any(re.search(r'(?i)".*\bfail', text) for text in sources)
        and not any(_STOP.search(syntax.spaced_code(text)) for text in sources)
        and not any(re.search(r"\breturn (?!\d+ ;|EXIT_)", syntax.spaced_code(m)) for m in mains)
    )


def _mains(source: str) -> list[Body]:
    found = bodies(source) if syntax.has_main(source) else ()
    return [each for each in found if re.search(r"\bmain\b", source[each.start : each.opening])]


def driver_parts(probe: Probe, program: Program) -> Steps[list[Part]]:
    """Grade by the tests that a driver lists, or else by its status, or else by its output."""
    given = [name for name in program.code if name not in probe.project.sources]
    only_prints = _only_prints(given, probe.project)
    option, names = yield from listed_tests(probe, program)
    if names and not only_prints:
        return [Part("", program.target, "custom", {"list_arguments": [option]}, size=1)]
    runs = [Sample(name, (name,)) for name in names]
    runs = runs or list(dict.fromkeys(replace(each, name="") for each in program.samples))
    if not any(each.arguments or each.stdin or each.stdin_file for each in runs):
        runs = (yield from selected_runs(probe, program)) or [Sample("")]
    done, must_pass = [], is_test(program, probe.project)
    seconds = PATIENT_SECONDS if must_pass else RUN_LIMITS.cpu_seconds
    for sample in runs:
        done.append((yield from probe.run(program.target, sample, seconds=seconds)))
        if not (why := _lacking(done[-1], sample)) and must_pass and done[-1].ending != "exited":
            return _by_status(program, runs)  # Grading the solution finds the cause, and its line.
        if why := why or _failing(done[-1], sample, must_pass, program.target):
            probe.left_out.append(f"{program.target}, which {why}")
            return []
    if only_prints and (parts := (yield from by_output(probe, program, runs, done))):
        return parts
    empty = yield from probe.run_emptied(program, dict(zip(runs, done, strict=True)))
    has_verdict = any(each.ending == "exited" and each.status for each in empty)
    notices = not empty or not all(each.succeeded for each in empty)
    if has_verdict or (notices and _asserts(given, probe.project) and not only_prints):
        return _by_status(program, runs)
    parts = [] if only_prints else (yield from by_output(probe, program, runs, done))
    if not parts:
        how = "what it prints varies" if done[0].stdout.strip() else "it prints nothing"
        why = f"which was not seen to report a failure by its status, and {how}"
        probe.left_out.append(f"{program.target}, {why}")
    return parts


def _lacking(done: Execution, sample: Sample) -> str:
    if done.read_stdin and not (sample.stdin or sample.stdin_file):
        return "reads input, and has no file of input and output"
    if not done.succeeded and re.search(r"(?i)\busage\b", decode(done.stdout + done.stderr)):
        return "needs arguments that the build does not give"
    return ""


def _failing(done: Execution, sample: Sample, must_pass: bool, target: str) -> str:
    said = decode((done.stdout + done.stderr).strip())
    failure = failure_in(done)
    if done.succeeded and not failure:
        return ""
    how = {"exited": f"ends with status {done.status}", "signalled": "crashes"}
    why = "reports a failure" if done.succeeded else how.get(done.ending, "is stopped at a limit")
    if must_pass:
        last = failure or " ".join(said.splitlines()[-3:])
        problem = f"the solution does not pass: {' '.join((target, *sample.arguments))} {why}"
        raise Unproven(f"{problem}: {clip(last, 400)}" if last else problem)
    return why


def _by_status(program: Program, runs: Sequence[Sample]) -> list[Part]:
    if any(each.stdin or each.stdin_file for each in runs) or (
        runs[1:] and any(len(each.arguments) != 1 for each in runs)
    ):
        return [Part("", program.target, samples=(each,), size=1) for each in runs]
    if runs[1:]:
        keys = {"tests": [each.arguments[0] for each in runs]}
        return [Part("", program.target, "custom", keys, size=len(runs))]
    keys = {"test_arguments": list(runs[0].arguments)}
    return [Part("", program.target, "custom", keys, remark="It passes or fails as a whole.")]
