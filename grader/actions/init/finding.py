"""Build each program with the solution, and find what there is to grade by."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.actions.init import packages
from grader.actions.init.commands import beside_commands
from grader.actions.init.drivers import driver_parts, is_driver, is_test
from grader.actions.init.grouping import case_parts, with_names
from grader.actions.init.matching import command_files, match_samples, record_inputs
from grader.actions.init.parts import Match, Part, Program, Sample, Survey, some_tests
from grader.actions.init.probing import PATIENT_SECONDS, Probe, Steps
from grader.actions.init.project import Project
from grader.actions.init.recipes import commands_for, testing_lines
from grader.actions.init.suites import framework_of, test_files
from grader.assignment.definition import Program as Built
from grader.build.inspection import Inspector
from grader.build.log import first_error
from grader.cpp import syntax
from grader.errors import InputError
from grader.grading.contract.check import Check, Trial
from grader.grading.contract.requests import Request
from grader.grading.preparation import Preparation
from grader.sandbox.base import Notify
from grader.sandbox.execution import Execution
from grader.sandbox.packages import lacking
from grader.text.shown import clip, decode


@dataclass
class Found:
    parts: list[Part] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    opened: set[str] = field(default_factory=set)
    """The parts' runs open these files of the project, beside the inputs that they are given."""
    builds: list[Execution] = field(default_factory=list)
    runs: list[Execution] = field(default_factory=list)


def find_parts(
    project: Project,
    survey: Survey,
    copies: Mapping[str, str],
    inspector: Inspector,
    notify: Notify,
) -> Found:
    finder = _Finder((), project, survey, copies, inspector.sandbox.name)
    draft = replace(survey.draft, watched=tuple(n for n in project.others if not syntax.is_code(n)))
    programs = [Built(each.target, each.target) for each in survey.programs]
    Preparation(draft, inspector, notify).collect(finder, project.solution, programs)
    return finder.found


@dataclass(frozen=True)
class _Finder(Check):
    project: Project
    survey: Survey
    copies: Mapping[str, str]
    sandbox: str
    found: Found = field(default_factory=Found)

    def gather(self, trial: Trial) -> Iterator[Request]:
        project, probe = self.project, Probe(trial, self.project, self.found.left_out)
        parts, plain = [], []
        for program in self.survey.programs:
            if program.is_unwanted and is_test(program, project):
                continue
            if not (yield from self._builds(probe, program)):
                continue
            if framework := framework_of(program, project):
                parts += yield from _suite(probe, program, framework)
            else:
                plain.append(program)
        commands = command_files(probe, plain)
        parts += [
            Part("", name, commands=(*runs,), size=len(runs)) for name, runs in commands.items()
        ]
        rest = [each for each in plain if each.target not in commands]
        matches = yield from match_samples(probe, rest, self.survey.has_other_programs)
        lines = (yield from testing_lines(probe, self.survey, self.sandbox)) if rest else []
        for program in rest:
            own = [each for each in matches if each.program == program.target]
            if own or not is_test(program, project):
                parts += yield from _cases(probe, program, own, lines)
        idle = [each for each in plain if all(each.target != part.program for part in parts)]
        for program in (each for each in idle if is_test(each, project)):
            parts += yield from driver_parts(probe, program)
        others = [each for each in idle if not is_test(each, project)]
        parts = parts or (yield from _recorded_parts(probe, others))
        ungraded = [each for each in others if all(each.target != part.program for part in parts)]
        for program in ungraded:
            if not any(each.startswith(f"{program.target}, ") for each in probe.left_out):
                why = yield from _why_ungraded(probe, program)
                probe.left_out.append(f"{program.target}, which {why}")
        runs = (run for p in plain if p not in idle or p in ungraded for run in p.samples)
        if bare := [run.name for run in runs if run.name and run.expected is None]:
            probe.left_out.append(f"{some_tests(bare)}, for which add_test expects no output")
        self.found.parts.extend(with_names(parts))
        for part in parts:
            inputs = {name for each in part.samples for name in (*each.arguments, each.read)}
            done = probe.runs_of(part.program, part.samples)
            self.found.opened.update({name for each in done for name in each.opened} - inputs)
            self.found.runs.extend(each for each in done if each.ending == "exited")

    def _builds(self, probe: Probe, program: Program) -> Steps[bool]:
        """Build a program. One that is no test may fail, unless the solution is to blame."""
        project, name = self.project, program.target
        if copy := next((file for file in program.code if file in self.copies), None):
            why = f"which is built from {copy}, and so would give away {self.copies[copy]}"
            probe.left_out.append(f"{name}, {why}")
            return False
        done = probe.trial.evidence[(yield from probe.build(program))]
        if done.succeeded:
            self.found.builds.append(done)
            return True
        last = " ".join(decode(done.stdout).splitlines()[-3:])
        file, said = first_error(done.stdout) or (
            "",
            last if done.ending == "exited" else done.ending,
        )
        if file in project.sources or is_test(program, project) or not self.survey.programs[1:]:
            needed = sorted(packages.of_code(program.code, project))
            lack = None if self.sandbox == "docker" else lacking(needed)
            problem = f"the solution does not build: {name}: {clip(said, 400)}"
            if lack:
                raise InputError(f"{lack[0]}; {problem}", lack[1])
            raise InputError(problem, _build_hint(said, project, self.survey))
        probe.left_out.append(f"{name}, which does not build: {clip(said, 200)}")
        return False


def _build_hint(error: str, project: Project, survey: Survey) -> str:
    if "undefined reference to `testing::" in error:
        if survey.draft.makefile is None:
            return "link GoogleTest: add GTest::gtest to the program's target_link_libraries"
        return "link GoogleTest: add -lgtest -pthread to LDLIBS, or to the end of your link command"
    unread = [each for each in project.skipped if "." in each and each in error]
    return f"archives and programs, such as {unread[0]}, are not copied" if unread else ""


def _cases(
    probe: Probe, program: Program, matches: Sequence[Match], lines: Sequence[Mapping[str, str]]
) -> Steps[list[Part]]:
    """Take a program's matches, and the project's own commands where those judge in another way."""
    commands = commands_for(program, lines, probe)
    parts, matches = yield from beside_commands(probe, program, commands, matches)
    return [*case_parts(matches, probe.project), *parts]


def _why_ungraded(probe: Probe, program: Program) -> Steps[str]:
    if program.samples:
        return "the build runs, but compares with no expected output"
    if any(map(probe.project.reads_arguments, program.code)):
        done = yield from probe.run(program.target, Sample(""), seconds=2)
        if not (done.succeeded or done.read_stdin):
            return "needs arguments that the build does not give"
    return "has no tests or expected output"


def _suite(probe: Probe, program: Program, framework: str) -> Steps[list[Part]]:
    if not test_files(program, probe.project):
        probe.left_out.append(f"{program.target}, which has no tests but those that students write")
        return []
    # This shows which files it opens, and how long it takes.
    yield from probe.run(program.target, Sample(""), seconds=PATIENT_SECONDS)
    return [Part("", program.target, framework, size=1)]


def _recorded_parts(probe: Probe, programs: Sequence[Program]) -> Steps[list[Part]]:
    """With nothing else to go by, expect what the solution prints for inputs and demonstrations."""
    remark = "The project has no expected output, so your solution's was recorded."
    parts: list[Part] = []
    for program in programs:
        matches = yield from record_inputs(probe, program)
        parts += (replace(each, remark=remark) for each in case_parts(matches, probe.project))
        if not matches and is_driver(program, probe.project):
            parts += yield from driver_parts(probe, program)
    return parts
