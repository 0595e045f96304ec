"""Build and run the solution, in steps that can depend on what the earlier ones showed."""

from __future__ import annotations

from collections.abc import Collection, Generator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from grader.actions.init.hollow import emptied
from grader.actions.init.parts import Program, Sample, path_of
from grader.actions.init.project import Project
from grader.api import Output
from grader.assignment.definition import Files
from grader.build.step import WERROR
from grader.checks.output.compare import compare
from grader.checks.output.comparison import Comparison, Mode
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request
from grader.model import Case
from grader.sandbox.execution import Execution
from grader.sandbox.limits import MIB, RUN_LIMITS

T = TypeVar("T")
Steps = Generator[Request, None, T]
"""A function of this type yields builds and runs, and returns what it has learnt from them."""

MODES: tuple[Mode, ...] = ("exact", "trailing-whitespace", "tokens")
PATIENT_SECONDS = 60.0
"""A run that is surely one of the project's tests gets this long."""
GUESS_SECONDS = 4.0
"""A program that is run in the wrong way may never end."""
MOST_STOPS = 2
"""A way to run a program is given up once it has been stopped at a limit this often."""
_MEMORY_BYTES = 2048 * MIB


@dataclass
class Probe:
    trial: Trial
    project: Project
    left_out: list[str] = field(default_factory=list)
    """Each entry names something that earns no points, and says why."""
    builds: dict[str, tuple[str, Trial]] = field(default_factory=dict)
    """Each build's name maps to its target, and to a trial with the sources that it was given."""
    runs: dict[tuple[str, Sample], Execution] = field(default_factory=dict)

    def build(self, program: Program, other: Files | None = None) -> Steps[str]:
        """Build with the solution, or with `other` files in its place. Return the build's name."""
        name = f"{program.target} {len(self.trial.evidence.requests)}" if other else program.target
        trial = replace(self.trial, files=other or self.trial.files)
        yield replace(trial.build(name, program.target), drop=WERROR)
        self.builds[name] = program.target, trial
        return name

    def run(
        self,
        build: str,
        sample: Sample,
        without: Collection[str] = (),
        seconds: float = RUN_LIMITS.cpu_seconds,
    ) -> Steps[Execution]:
        """Run a program beside the project's files, but for some that are none of its business."""
        stdin = self.project.files.get(sample.stdin_file, sample.stdin.encode(errors="replace"))
        case = Case("", sample.arguments, stdin, stdin_file=sample.stdin_file, cpu_seconds=seconds)
        target, trial = self.builds[build]
        if sample.command or sample.suffix:
            path = path_of(target, trial.assignment)
            case = replace(case, arguments=(), command=sample.line(path))
        run = trial.run(f"run {len(self.trial.evidence.requests)}", build, case)
        run = replace(run, limits=replace(run.limits, memory_bytes=_MEMORY_BYTES))
        absent = {*without, sample.expected_file, sample.written}
        absent -= {sample.stdin_file, *sample.arguments} - {sample.written}
        files = {name: data for name, data in run.files.items() if name not in absent}
        files |= {sample.read: stdin} if sample.read else {}
        wanted = (sample.written,) if sample.written else ()
        yield replace(run, files=files, wanted_files=wanted, graded=False)
        done = self.runs[build, _as_run(sample)] = self.trial.evidence[run.id]
        return done

    def run_emptied(
        self, program: Program, runs: Mapping[Sample, Execution]
    ) -> Steps[list[Execution]]:
        """Repeat some runs with a solution that does nothing, if one can be built."""
        done: list[Execution] = []
        for files in emptied(self.project.solution):
            build = yield from self.build(program, files)
            if self.trial.evidence[build].succeeded:
                for sample, solved in runs.items():
                    done.append((yield from self.run(build, sample, (), 2 + 2 * solved.seconds)))
                break
        return done

    def runs_of(self, target: str, samples: Collection[Sample]) -> list[Execution]:
        """List how some runs of a program went, or all of its runs if none is given."""
        wanted = set(map(_as_run, samples))
        own = ((run, done) for (build, run), done in self.runs.items() if build == target)
        return [done for run, done in own if run in wanted or not wanted]


def _as_run(sample: Sample) -> Sample:
    return Sample("", sample.arguments, sample.stdin_file, sample.stdin, command=sample.command)


def answer(done: Execution, sample: Sample) -> bytes:
    return done.fetched.get(sample.written, b"") if sample.written else done.stdout


def strictest(printed: bytes, expected: bytes) -> Mode | None:
    """Return the strictest comparison under which some output is right, if there is one."""
    if printed == expected:
        return "exact"
    if len(printed.split()) != len(expected.split()):
        return None
    return next((m for m in MODES if not compare(Output(printed), expected, Comparison(m))), None)
