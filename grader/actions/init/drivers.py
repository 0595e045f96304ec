"""Find how to grade by a program whose `main` is the instructor's, with no known framework."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.actions.init.commands import is_plain
from grader.actions.init.hollow import Body, bodies, emptied
from grader.actions.init.parts import Part, Program, Sample
from grader.actions.init.printing import by_output
from grader.actions.init.probing import PATIENT_SECONDS, Probe, Steps
from grader.actions.init.project import Project
from grader.actions.init.selecting import listed_tests, selected_runs
from grader.cpp import syntax
from grader.errors import InputError
from grader.sandbox.execution import Execution
from grader.sandbox.limits import RUN_LIMITS
from grader.text.shown import clip, decode

_TEST = re.compile(r"test|check|spec\b|grade|driver|unit", re.IGNORECASE)
_ASSERTION = re.compile(r"\b(?!static_|_Static)\w*(?i:assert)\w* \(|\babort \(")
_FAILURE = re.compile(
    r"(?m)^(?!.*(?:\b0 \w* ?(?i:fail)|(?i:fail\w*\W+0\b|expect))).*\bFAIL(ED)?\b.*"
)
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
    closed = [name for name in mains if "argv [" not in syntax.spaced_code(project.text(name))]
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
    if listed := (yield from listed_tests(probe, program)):
        return [listed]
    runs = list(dict.fromkeys(replace(each, name="") for each in program.samples))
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
    empty = yield from _with_nothing(probe, program, dict(zip(runs, done, strict=True)))
    given = [name for name in program.code if name not in probe.project.sources]
    has_verdict = any(each.ending == "exited" and each.status for each in empty)
    notices = not empty or not all(each.succeeded for each in empty)
    asserts = _asserts(given, probe.project) and not _only_prints(given, probe.project)
    if has_verdict or (notices and asserts):
        return _by_status(program, runs)
    return (yield from by_output(probe, program, runs, done))


def command_parts(probe: Probe, program: Program, commands: Sequence[Sample]) -> Steps[list[Part]]:
    """Grade by the project's own commands, that the solution passes, and an empty one fails."""
    passed = {}
    for sample in commands:
        done = yield from probe.run(program.target, sample, seconds=PATIENT_SECONDS)
        if done.succeeded and not _FAILURE.search(decode(done.stdout + done.stderr)):
            passed[sample] = done
        else:
            last = " ".join(decode(done.stdout + done.stderr).strip().splitlines()[-1:])
            said = f": {clip(last, 200)}" if last else ""
            line = f"`{clip(sample.command, 200)}`"
            # Other statuses are those of a missing file or tool.
            if is_plain(sample.command, probe.project) and done.status == 1:
                raise InputError(f"the solution does not pass {line}{said}")
            probe.left_out.append(f"{line}, which does not succeed with your solution{said}")
    parts: list[Part] = []
    empty = yield from _with_nothing(probe, program, passed) if passed else ()
    for (sample, done), hollow in zip(passed.items(), empty or (), strict=False):
        if not is_plain(sample.command, probe.project) and hollow.stdout != done.stdout:
            found = yield from by_output(probe, program, [sample], [done])
        else:
            found = []
        if not (found or hollow.succeeded):
            found = [Part("", program.target, samples=(sample,), size=1)]
        parts += (replace(each, name=sample.name) for each in found)
    return parts


def _lacking(done: Execution, sample: Sample) -> str:
    if done.read_stdin and not (sample.stdin or sample.stdin_file):
        return "reads input, and has no file of input and output"
    if not done.succeeded and re.search(r"(?i)\busage\b", decode(done.stdout + done.stderr)):
        return "needs arguments that the build does not give"
    return ""


def _failing(done: Execution, sample: Sample, must_pass: bool, target: str) -> str:
    said = decode((done.stdout + done.stderr).strip())
    failure = _FAILURE.search(said)
    if done.succeeded and not failure:
        return ""
    how = {"exited": f"ends with status {done.status}", "signalled": "crashes"}
    why = "reports a failure" if done.succeeded else how.get(done.ending, "is stopped at a limit")
    if must_pass:
        last = failure[0] if failure else " ".join(said.splitlines()[-3:])
        problem = f"the solution does not pass: {' '.join((target, *sample.arguments))} {why}"
        raise InputError(f"{problem}: {clip(last, 400)}" if last else problem)
    return why


def _with_nothing(
    probe: Probe, program: Program, runs: Mapping[Sample, Execution]
) -> Steps[list[Execution]]:
    """Run a driver with a solution that does nothing, if one can be built."""
    done: list[Execution] = []
    for files in emptied(probe.project.solution):
        build = yield from probe.build(program, files)
        if probe.trial.evidence[build].succeeded:
            for sample, solved in runs.items():
                done.append((yield from probe.run(build, sample, seconds=2 + 2 * solved.seconds)))
            break
    return done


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
