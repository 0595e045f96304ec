"""The contract between the engine and a kind of check. See docs/architecture.md."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from grader.assignment.case_files import CaseTable
from grader.assignment.definition import Assignment, Program
from grader.build.macros import shielded
from grader.build.sources import to_link, usable
from grader.cpp.language import Language, language_of
from grader.cpp.syntax import COMPILED
from grader.files.settings import Table
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.fixes import Fix
from grader.grading.contract.requests import Build, Request, Run
from grader.grading.contract.rubric import Criterion, read_criterion
from grader.grading.contract.verdict import Explanation, Verdict
from grader.model import Case, Finding, Mark, Miss, StepCount
from grader.sandbox.limits import Limits
from grader.sandbox.toolchain import Toolchain

if TYPE_CHECKING:
    from grader.grading.preparation import Preparation

T = TypeVar("T")


@dataclass(frozen=True)
class Trial:
    """One submission under one assignment, with the evidence so far."""

    assignment: Assignment
    files: Mapping[str, bytes]
    toolchain: Toolchain
    evidence: Evidence
    verdict: Verdict = field(default_factory=Verdict)
    """The verdict is empty until the trial has been judged."""
    prefaces: Mapping[str, bytes] = field(default_factory=dict)
    """These lines go above a file to fix it. Only builds see them, so no line's number changes."""
    marks: Mapping[str, Sequence[Marked]] = field(default_factory=dict)
    """A check that judges finds the earlier checks' marks here by kind. Each has its credit, and
    its criterion's points as its weight."""
    _answers: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def once(self, question: Callable[[Trial], T]) -> T:
        """Answer a question about all the cases once, though each case asks it.

        The answer must not depend on evidence that is yet to come.
        """
        if question not in self._answers:
            self._answers[question] = question(self)
        return cast(T, self._answers[question])

    @property
    def all_files(self) -> dict[str, bytes]:
        """Return the student's files and the shown provided ones, which win if names clash."""
        return {**self.files, **self.assignment.provided}

    @property
    def language(self) -> Language:
        """Return the language in which to advise: that of the student's own files."""
        own = self.files.keys() - self.assignment.all_provided.keys()
        return language_of(own if any(name.endswith(COMPILED) for name in own) else self.all_files)

    def files_of(self, program: str) -> dict[str, bytes]:
        """Return every file that a program is built from."""
        return {**self.all_files, **self.assignment.program_named(program).files}

    def build(self, name: str, program: str = "") -> Build:
        """Describe a build of a program, to ask for as it is or to vary with `replace`."""
        given, wanted = self.assignment, self.assignment.program_named(program)
        target, provided = given.target(wanted.target), {**given.provided, **wanted.files}
        own = usable(self.files, given, target)
        own |= {file: top + b"#line 1\n" + own[file] for file, top in self.prefaces.items()}
        own = {file: data for file, data in own.items() if file not in provided}
        provided |= shielded(provided, own, given.protected_names)
        return Build(
            name,
            target,
            given.makefile,
            {**dict.fromkeys(given.folders, b""), **own, **provided},
            given.build_limits,
            drop=wanted.drop,
            link_flags=(*to_link(own, given, target), *wanted.link_flags),
            arguments=given.build_arguments,
            program=wanted.name,
            executable=given.executable_in(),
        )

    def run(self, name: str, build: str, case: Case) -> Run:
        """Describe a run of a case, in the tree that its build left, less what it may not see."""
        given = self.assignment
        lent = given.hidden_data.keys() if case.hidden else given.watched
        hidden = {file: given.hidden_data[file] for file in lent if file in given.hidden_data}
        files = {**dict.fromkeys(given.folders, b""), **self.all_files, **hidden, **case.files}
        run = Run(name, build, case.arguments, case.stdin, files, self.limits(case))
        return replace(run, environment=case.environment, case=case)

    def limits(self, case: Case) -> Limits:
        limits = self.assignment.run_limits
        if case.cpu_seconds is None:
            return limits
        return replace(limits, cpu_seconds=case.cpu_seconds, wall_seconds=2 * case.cpu_seconds)

    def built(self, program: str) -> str | None:
        """Return the name of a program's graded build, if that succeeded."""
        name = self.evidence.builds.get(program or self.assignment.program)
        return name if name and self.evidence[name].succeeded else None

    def can_run(self, case: Case) -> bool:
        return all(map(self.built, case.needs))

    def each_program(self, case: Case, targets: Collection[str] = ()) -> list[Case]:
        """Return a case once for each of the student's programs that it runs, its own first.

        If any `targets` are named, only those are listed.
        """
        given, found = self.assignment, [case]
        for name in (name for name in case.programs if name != case.program):
            if any(map(given.is_students, given.target_of(name).units)):
                found.append(replace(case, program=name))
        return [
            each for each in found if not targets or given.target_of(each.program).name in targets
        ]

    @property
    def program(self) -> str | None:
        """Return the name of the graded build of the assignment's own program, if it was built."""
        return self.built("")


@dataclass(frozen=True)
class Marked:
    """One mark on one criterion. A criterion with none is skipped, if a build has failed."""

    criterion: str
    mark: Mark
    case: str | None = None
    weight: Fraction | None = None
    """A test has a weight, and reports list it apart. Marks without one count equally."""
    hidden: bool = False
    """Whether its words come of something hidden. That is implied for a hidden case."""
    extra_credit: bool = False
    """Whether it is about work that only extra credit needs. That is implied for such a case."""
    misses: tuple[Miss, ...] = ()
    counts: tuple[StepCount, ...] = ()
    """The class report draws the misses and the counts."""
    wrong_output: str = ""
    """This is a digest of all that the program wrote, in every case that it got wrong."""


@dataclass(frozen=True)
class Remark:
    """A finding that costs nothing: a note, or an addition to a criterion."""

    finding: Finding
    criterion: str | None = None
    case: str | None = None
    about: str | None = None
    """A note that asks for review does so only if points hang on this criterion."""


@dataclass(frozen=True)
class Check:
    """The base of every kind of check, each of which overrides the methods that it needs."""

    criteria: tuple[Criterion, ...]
    applies_fixes: bool = field(default=False, kw_only=True)
    """Whether the other criteria are graded with its `fixes`, which otherwise only earn a note."""

    kind: ClassVar[str]
    """A criterion is of this kind if it gives this name as its `check`."""
    implied: ClassVar[bool] = False
    """Whether the criterion that is called `kind` is of this kind, with no `check` key."""
    named: ClassVar[bool] = True
    """Whether it has criteria at all, so that `check` may name it."""
    any_name: ClassVar[bool] = False
    """Whether an implied kind may also be given as the `check` of other criteria."""
    keys: ClassVar[tuple[str, ...]] = ()
    """Its criteria have these keys, beside the usual ones."""
    case_keys: ClassVar[tuple[str, ...]] = ()
    """It adds these keys to each [[cases]] entry."""
    headroom_bytes: ClassVar[int] = 0
    """Its runs may need this much more memory than the assignment allows."""

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        """Make checks from the [criteria.NAME] tables of this kind, of which there may be none."""
        return (cls((read_criterion(name, table, None),)) for name, table in tables.items())

    def prepare(self, preparation: Preparation) -> Check:
        """Return this check with whatever it works out once for the whole class."""
        return self

    def for_handout(self, name: str, table: Table, plan: Plan) -> Mapping[str, Any] | None:
        """Return a criterion's keys for the students' handout, or None to leave it out."""
        return table.values

    def programs(self) -> Iterable[Program]:
        """List the programs that it needs, beside those of the cases. `build` builds them all."""
        return ()

    def own_cases(self) -> Iterable[tuple[Case, CaseTable]]:
        """List the cases that it alone runs. `record` writes their files, for the handout too."""
        return ()

    def recorded(self, solution: Trial) -> Mapping[str, bytes]:
        """Return more files for `record` to write, from what it has gathered of the solution."""
        return {}

    def decisive_files(self) -> Mapping[str, bytes]:
        """Return the files that decide its marks, other than provided ones, for the digest."""
        return {}

    def secret_files(self) -> Collection[str]:
        """List the files that it keeps from students, even if a provided folder holds them."""
        return ()

    def public_files(self) -> Mapping[str, bytes]:
        """Return the provided files from which it cuts hidden parts, as students get them."""
        return {}

    def named_files(self) -> Collection[str]:
        """List the provided files that it needs. One that only hidden checks name is hidden."""
        return ()

    def longest_steps(self) -> Iterable[Limits]:
        """List the limits of its graded steps, beside the builds and the cases."""
        return ()

    def gather(self, trial: Trial) -> Iterator[Request]:
        """Yield requests, each of which is in `trial.evidence` by the time that this resumes.

        Checks gather in their order, so it also holds what the earlier ones asked for.
        """
        return iter(())

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        """Yield marks and remarks. The same evidence must always give the same ones."""
        return iter(())

    def combine(self, marks: dict[str, list[Marked]], trial: Trial, plan: Plan) -> None:
        """Replace several of a criterion's marks by one, once every check has judged."""

    def suspicion(self, trial: Trial) -> str:
        """Say why its criterion's loss may be the author's fault, which holds until one passes."""
        return ""

    def fixes(self, trial: Trial) -> Sequence[Fix]:
        """Propose changes that may fix a failed build. It is asked again if that fails too."""
        return ()


@dataclass(frozen=True)
class Explainer(Check):
    """A check that gathers after the verdict, in a sandbox of its own, and marks nothing."""

    criteria: tuple[Criterion, ...] = ()

    def first_build(self, trial: Trial) -> Build | None:
        """Return the build that `gather` is sure to begin with, if it is worth starting early."""
        return None

    def explain(self, trial: Trial) -> Iterator[Explanation]:
        return iter(())


@dataclass(frozen=True)
class Plan:
    assignment: Assignment
    checks: tuple[Check, ...]
    explainers: tuple[Explainer, ...] = ()
    tells_causes: bool = True
    """If this is off, explainers only serve to find a fault in the instructor's own code."""

    def with_programs(self, assignment: Assignment) -> Plan:
        """Return the plan for an assignment, with the programs that its cases and checks run."""
        extra_credit = frozenset(each.id for each in self.criteria if each.extra_credit)
        assignment = replace(assignment, extra_credit=extra_credit)
        programs: dict[str, Program] = {}
        of_checks = [program for check in self.checks for program in check.programs()]
        required = {program.target for program in of_checks if not program.extra_credit}
        for case in sorted(assignment.cases, key=lambda case: case.hidden):
            for target in (name or assignment.program for name in case.needs):
                programs.setdefault(target, Program(target, target, hidden=case.hidden))
                if not assignment.is_extra_credit(case):
                    required.add(target)
        for program in of_checks:
            if program.name not in programs or not program.hidden:
                programs[program.name] = program
        ordered = sorted(programs.values(), key=lambda program: program.hidden)
        by_name = {
            each.name: replace(each, extra_credit=bool(required) and each.target not in required)
            for each in ordered or [assignment.program_named("")]
        }
        return replace(self, assignment=replace(assignment, programs=by_name))

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """List the criteria in the order in which reports give them."""
        return tuple(criterion for check in self.checks for criterion in check.criteria)

    @property
    def has_hidden(self) -> bool:
        given = self.assignment
        return any(
            [bool(given.secret)]
            + [each.hidden for each in self.criteria]
            + [case.hidden for case in given.cases]
            + [program.hidden for program in given.programs.values()]
        )

    @property
    def max_score(self) -> Fraction:
        return sum((each.points for each in self.criteria if not each.extra_credit), Fraction())

    @property
    def automatic_score(self) -> Fraction:
        """Return the maximum without the criteria that staff mark by hand."""
        counted = (each for each in self.criteria if not (each.extra_credit or each.manual))
        return sum((each.points for each in counted), Fraction())

    @property
    def attainable(self) -> Fraction:
        """Return the maximum with all the extra credit."""
        return sum((criterion.points for criterion in self.criteria), Fraction())
