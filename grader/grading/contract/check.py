"""The contract between the engine and a kind of check. See docs/architecture.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import ClassVar

from grader.assignment.definition import Assignment, Program
from grader.files.settings import Table
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.fixes import Fix
from grader.grading.contract.requests import Build, Request, Run
from grader.grading.contract.rubric import Criterion, read_criterion
from grader.grading.contract.verdict import Explanation, Verdict
from grader.model import Case, Finding, Mark
from grader.sandbox.limits import Limits
from grader.sandbox.toolchain import Toolchain


@dataclass(frozen=True)
class Trial:
    """One submission under one assignment, with the evidence so far."""

    assignment: Assignment
    files: Mapping[str, bytes]
    toolchain: Toolchain
    evidence: Evidence
    verdict: Verdict = field(default_factory=Verdict)
    """Empty until it has been judged."""
    prefaces: Mapping[str, bytes] = field(default_factory=dict)
    """Lines that mending puts above a file. Only builds see them, so no line's number changes."""

    @property
    def all_files(self) -> dict[str, bytes]:
        """The student's and the provided ones, which win where the names are the same."""
        return {**self.files, **self.assignment.provided}

    def files_of(self, program: str) -> dict[str, bytes]:
        """All that it is built from."""
        return {**self.all_files, **self.assignment.program_named(program).files}

    def build(self, name: str, program: str = "") -> Build:
        """A build of the assignment's program, or another, to ask for or to vary with `replace`."""
        given, files = self.assignment, self.files_of(program)
        files |= {file: top + b"#line 1\n" + files[file] for file, top in self.prefaces.items()}
        wanted = given.program_named(program)
        return Build(
            name, wanted.target, given.makefile, files, given.build_limits, program=wanted.name
        )

    def run(self, name: str, build: str, case: Case) -> Run:
        files, limits = {**self.assignment.provided, **case.files}, self.limits(case)
        run = Run(name, build, case.arguments, case.stdin, files, limits)
        return replace(run, environment=case.environment, case=case)

    def limits(self, case: Case) -> Limits:
        limits = self.assignment.run_limits
        if case.cpu_seconds is None:
            return limits
        return replace(limits, cpu_seconds=case.cpu_seconds, wall_seconds=2 * case.cpu_seconds)

    def built(self, program: str) -> str | None:
        """The name of its graded build, if that succeeded."""
        name = self.evidence.builds.get(program or self.assignment.program)
        return name if name and self.evidence[name].succeeded else None

    @property
    def program(self) -> str | None:
        """`built`, for the assignment's own program."""
        return self.built("")


@dataclass(frozen=True)
class Marked:
    """A criterion with no marks is skipped, if a build has failed."""

    criterion: str
    mark: Mark
    case: str | None = None
    weight: Fraction | None = None
    """For a test, which reports then list apart. Marks without one count equally."""
    hidden: bool = False
    """Its words come of something hidden. Not needed where `case` names a hidden case."""


@dataclass(frozen=True)
class Remark:
    """A finding that costs nothing: a note, or an addition to a criterion."""

    finding: Finding
    criterion: str | None = None
    case: str | None = None


@dataclass(frozen=True)
class Check:
    """A kind overrides what it needs of the methods."""

    criteria: tuple[Criterion, ...]
    mends: bool = field(default=False, kw_only=True)
    """The other checks' criteria are graded with its `fixes`. Otherwise those only earn a note."""

    kind: ClassVar[str]
    """What a criterion writes as its `check`."""
    implied: ClassVar[bool] = False
    """Instead, the criterion that is called `kind` is of this kind."""
    case_keys: ClassVar[tuple[str, ...]] = ()
    """Its own keys under [[cases]]."""
    headroom_bytes: ClassVar[int] = 0
    """How much more memory than the assignment allows its runs may need."""

    @classmethod
    def read(cls, tables: Mapping[str, Table], assignment: Assignment) -> Iterable[Check]:
        """From the [criteria.NAME] tables of this kind, of which there may be none."""
        return (cls((read_criterion(name, table, None),)) for name, table in tables.items())

    def programs(self) -> Iterable[Program]:
        """What it needs built, besides the programs of the cases. `build` builds them all."""
        return ()

    def public_files(self) -> Mapping[str, bytes]:
        """Provided files as every other program, and students, get them: without what it hides."""
        return {}

    def gather(self, trial: Trial) -> Iterator[Request]:
        """Each request has been done, and is in `trial.evidence`, by the time that this resumes.

        Checks gather in their order, so it also holds what the earlier ones asked for.
        """
        return iter(())

    def judge(self, trial: Trial) -> Iterator[Marked | Remark]:
        """Pure: the same evidence gives the same marks."""
        return iter(())

    def fixes(self, trial: Trial) -> Sequence[Fix]:
        """Pure: changes that may mend a failed build. Asked again if that one fails too."""
        return ()


@dataclass(frozen=True)
class Explainer(Check):
    """Gathers once the trial has its verdict, in a sandbox of its own, and marks nothing."""

    criteria: tuple[Criterion, ...] = ()

    def first_build(self, trial: Trial) -> Build | None:
        """What `gather` is sure to begin with, if that is worth starting before the verdict."""
        return None

    def explain(self, trial: Trial) -> Iterator[Explanation]:
        return iter(())


@dataclass(frozen=True)
class Plan:
    assignment: Assignment
    checks: tuple[Check, ...]
    explainers: tuple[Explainer, ...] = ()

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """In the order of reports."""
        return tuple(criterion for check in self.checks for criterion in check.criteria)

    @property
    def has_hidden(self) -> bool:
        given = self.assignment
        return any(
            [each.hidden for each in self.criteria]
            + [case.hidden for case in given.cases]
            + [program.hidden for program in given.programs.values()]
        )

    @property
    def max_score(self) -> Fraction:
        return sum((criterion.points for criterion in self.criteria), Fraction())
