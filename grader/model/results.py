"""Define grades, from one case to the whole class."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from grader.model.attempts import Attempt, History
from grader.model.decisions import Decision, Lateness, LatePolicy, Override, Signed
from grader.model.documents import Documents
from grader.model.findings import Finding
from grader.model.students import Enrolment, Student
from grader.model.submissions import FileFate, Stake

Status = Literal["passed", "failed", "review", "ungraded"]
CriterionStatus = Literal["passed", "failed", "review", "ungraded", "skipped"]


@dataclass(frozen=True, slots=True)
class CaseResult:
    """This is how one case did on one criterion. The criterion's findings name their cases."""

    name: str
    share: Fraction
    summary: str = ""
    max_score: Fraction | None = None
    """Only a unit test has points of its own, and reports list such cases apart."""
    hidden: bool = False
    milliseconds: int = field(default=0, compare=False)
    """This is the wall time of a unit test's run."""
    group: str = ""
    """If one entry of the assignment stands for this case and others, this is its name."""


@dataclass(frozen=True)
class Miss:
    """A program got this generated input wrong. Each text is cut to its first lines."""

    case: str
    input: str
    expected: str
    printed: str = ""
    answer: str = ""
    """This is a checksum of all the words printed. It is empty if the program did not end."""


@dataclass(frozen=True)
class StepCount:
    """A program took this many steps on an input of this size."""

    size: int
    steps: int
    solution: int
    """The instructor's solution took this many."""
    stopped: bool = False


@dataclass(frozen=True)
class Automatic:
    """This is what the grader made of a criterion, before a person's mark changed that."""

    status: CriterionStatus
    score: Fraction


@dataclass(frozen=True, slots=True)
class CriterionResult:
    id: str
    status: CriterionStatus
    score: Fraction | None
    """The score is None when the work is ungraded."""
    max_score: Fraction
    findings: tuple[Finding, ...] = ()
    summary: str = ""
    cases: tuple[CaseResult, ...] = ()
    hidden: bool = False
    """Students get only the name and the points of a hidden criterion."""
    manual: bool = False
    items: Mapping[str, Signed] = field(default_factory=dict)
    requires: tuple[str, ...] = ()
    automatic: Automatic | None = None
    doubt: str = ""
    """This says why people's marks have left the criterion in review."""
    milliseconds: int = field(default=0, compare=False)
    """This is the wall time of the criterion's builds and runs. It is no part of the grade."""
    extra_credit: bool = False
    """Its `max_score` is no part of the result's, and to miss it is no failure."""
    item_texts: Mapping[str, str] = field(default_factory=dict)
    """The student reads these sentences in place of the items' names."""
    misses: tuple[Miss, ...] = ()
    counts: tuple[StepCount, ...] = ()
    """The misses and the counts are for the class report, and no student gets them."""
    wrong_output: str = ""
    """Markers' groups rest on this digest of the output of all failed cases. No student gets it."""

    @property
    def is_met(self) -> bool:
        """Tell whether it satisfies criteria that require it, as full points in review do."""
        return self.status in ("passed", "review") and self.score == self.max_score

    @property
    def is_group(self) -> bool:
        """Tell whether it is one entry's many cases, which share its points."""
        return bool(self.cases) and self.cases[0].group == self.id

    def said_of(self, item: str) -> str:
        """Return what the student reads for one of a mark's items."""
        return self.item_texts.get(item, item)

    @property
    def is_unmarked(self) -> bool:
        return self.manual and self.status == "review" and not self.automatic

    @property
    def lost_points(self) -> bool:
        return self.score not in (None, self.max_score) and not self.is_unmarked


@dataclass(frozen=True)
class Result:
    """A result is one student's grade. `score` and `status` include people's decisions."""

    student: Student
    criteria: tuple[CriterionResult, ...]
    attempt: Attempt = field(default_factory=Attempt)
    history: History = field(default_factory=History)
    notes: tuple[Finding, ...] = ()
    stakes: Mapping[str, Stake] = field(default_factory=dict)
    """This says, by code, when a note about the files asks for review, for a later regrade."""
    error: str | None = None
    """This says why we could not grade the work."""
    source_digest: str = ""
    source_names: tuple[str, ...] = ()
    """These name the graded files among whatever else lies in the student's sources' folder."""
    former_digest: str | None = ""
    """An earlier release gave these sources this digest, which decisions may still name.

    It is None while `source_digest` is itself such a digest.
    """
    assignment_digest: str = ""
    file_stem: str = ""
    """This names the student's feedback file and sources' folder. It is the id, if that is safe."""
    has_hidden: bool = False
    """The assignment hides something, which the words of an `error` might give away."""
    override: Override | None = None
    decisions: tuple[Decision, ...] = ()
    """These are the decisions in force. The marks among them are already part of `criteria`."""
    own_due: str = ""
    """This is the due date that the LMS has for this student, in ISO form."""
    lateness: Lateness | None = None
    """This is None if there is no late policy, or if nothing suggests that the work is late."""
    documents: Documents = field(default_factory=Documents)
    code_digest: str = ""
    """This identifies the sources alone, where `source_digest` stands for documents too."""
    enrolment: Enrolment | None = None
    """This is None if there is no roster. With one, `student` includes what the roster adds."""

    @property
    def id(self) -> str:
        return self.student.id

    @property
    def is_late(self) -> bool:
        """Tell whether the work is late by the policy, or else by Canvas's mark."""
        if self.lateness and (self.lateness.days or not self.lateness.doubt):
            return self.lateness.days > 0
        return self.attempt.is_marked_late

    @cached_property
    def max_score(self) -> Fraction:
        required = (criterion for criterion in self.criteria if not criterion.extra_credit)
        return sum((criterion.max_score for criterion in required), Fraction())

    @property
    def attainable(self) -> Fraction:
        """Return the maximum with all the extra credit."""
        return sum((criterion.max_score for criterion in self.criteria), Fraction())

    @cached_property
    def rubric_score(self) -> Fraction | None:
        """Total the criteria with their marks, before adjustments, lateness or an override."""
        if self.error is not None:
            return None
        return sum((criterion.score or Fraction() for criterion in self.criteria), Fraction())

    def sum_of(self, kind: Literal["adjust", "extend"]) -> Fraction:
        amounts = (each.points for each in self.decisions if each.kind == kind)
        return sum(filter(None, amounts), Fraction())

    @property
    def before_penalty(self) -> Fraction | None:
        return None if self.rubric_score is None else self.rubric_score + self.sum_of("adjust")

    @property
    def late_penalty(self) -> Fraction:
        return self.lateness.penalty if self.lateness else Fraction()

    @cached_property
    def score(self) -> Fraction | None:
        if self.override:
            return self.override.score
        if (earned := self.before_penalty) is None:
            return None
        return max(earned - self.late_penalty, Fraction())

    def is_about(self, decision: Decision | Override) -> bool:
        """Tell whether a decision was made for the very sources that this result grades."""
        return decision.source_digest in ("", self.source_digest, self.former_digest)

    @property
    def accepted(self) -> set[str]:
        """Return the codes of the notes that a person has settled."""
        accepts = (each for each in self.decisions if each.kind == "accept" and not each.settles)
        return {each.criterion for each in accepts if self.is_about(each)}

    @property
    def doubts(self) -> list[str]:
        """List the codes that `--accept` can settle, whether or not it has."""
        codes = [note.code for note in self.notes if note.review]
        if self.lateness and self.lateness.doubt:
            codes.append("late-unclear")
        return list(dict.fromkeys(codes))

    @property
    def open_questions(self) -> list[str]:
        """List the criteria and the codes of notes that wait for a person, ignoring overrides."""
        criteria = [criterion.id for criterion in self.criteria if criterion.status == "review"]
        return [*criteria, *(code for code in self.doubts if code not in self.accepted)]

    @property
    def is_lateness_unclear(self) -> bool:
        """Tell whether a person has yet to settle how late the work is."""
        return "late-unclear" in self.open_questions and not self.override

    @property
    def without_unmarked(self) -> Result:
        """Leave out the criteria that staff have yet to mark, as a self-check must."""
        return replace(self, criteria=tuple(c for c in self.criteria if not c.is_unmarked))

    @property
    def override_is_stale(self) -> bool:
        """Tell whether the sources or the total have changed since the override was made."""
        if self.override is None:
            return False
        return not (self.is_about(self.override) and self.override.out_of in (None, self.max_score))

    @cached_property
    def status(self) -> Status:
        score = self.score
        if score is None:
            return "ungraded"
        if self.override_is_stale or (self.open_questions and not self.override):
            return "review"
        if not self.override:  # extra credit does not make up for a failure
            score -= sum(each.score or 0 for each in self.criteria if each.extra_credit)
        return "passed" if score >= self.max_score else "failed"

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Return the findings of every criterion, without the notes."""
        return tuple(finding for criterion in self.criteria for finding in criterion.findings)

    @property
    def codes(self) -> tuple[str, ...]:
        """Return the distinct codes of `findings` and of notes that ask for review, in order."""
        doubts = (note for note in self.notes if note.review)
        return tuple(dict.fromkeys(finding.code for finding in (*self.findings, *doubts)))


@dataclass(frozen=True)
class GradedWith:
    """This says where a class's assignment is to be found again."""

    sources: tuple[str, ...]
    folder: str = ""
    """This is the assignment's real path. It is empty for a bundled one."""
    from_results: str = ""
    """This is the same folder as seen from the results, which holds if the two move together."""


@dataclass(frozen=True)
class ClassResults:
    """A class's results are everything that results.json holds."""

    assignment: str
    sandbox: str
    compiler: str
    submissions: tuple[Result, ...]
    """The results are sorted by id."""
    title: str = ""
    entries: tuple[FileFate, ...] = ()
    late: LatePolicy | None = None
    graded_with: GradedWith | None = None
    """This is None in results that a release stored without saying."""
    time_limit: float | None = None
    """This is the --time-limit that was last given."""
    revision: int = 0
    """This rises with each run that changes the results, so that an older file can be told."""
    course: str = ""
    """This is the title of the course that the results belong to."""
    roster: tuple[str, ...] = ()
    """These are the paths of the file that --roster named: from the results, and in full."""
    absent: tuple[Student, ...] = ()
    """These students of the roster have no work here."""

    @property
    def students(self) -> list[Student]:
        return [result.student for result in self.submissions]

    @property
    def members(self) -> list[Student]:
        """List the roster's students, if there is one."""
        enrolments = (result.enrolment for result in self.submissions)
        return [*(each.member for each in enrolments if each and each.member), *self.absent]

    @property
    def counted(self) -> list[Result]:
        """List the results, less any that the roster passes over for other work of a student's."""
        return [each for each in self.submissions if not each.enrolment or each.enrolment.counts]
