"""Grades, from one case to the class."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from grader.model.decisions import Decision, Lateness, LatePolicy, Override, Signed
from grader.model.findings import Finding
from grader.model.submissions import FileFate, Stake

Status = Literal["passed", "failed", "review", "ungraded"]
CriterionStatus = Literal["passed", "failed", "review", "ungraded", "skipped"]


@dataclass(frozen=True)
class CaseResult:
    """How one case did on one criterion. Its findings are those of the criterion that name it."""

    name: str
    share: Fraction
    summary: str = ""
    max_score: Fraction | None = None
    """Its own points, if it is a test, which reports list apart."""
    hidden: bool = False
    milliseconds: int = field(default=0, compare=False)
    """Of a test's run."""


@dataclass(frozen=True)
class Automatic:
    """What the grader made of a criterion, before a person's mark changed that."""

    status: CriterionStatus
    score: Fraction


@dataclass(frozen=True)
class CriterionResult:
    id: str
    status: CriterionStatus
    score: Fraction | None
    """None when ungraded."""
    max_score: Fraction
    findings: tuple[Finding, ...] = ()
    summary: str = ""
    cases: tuple[CaseResult, ...] = ()
    hidden: bool = False
    """Students get its name and points alone."""
    manual: bool = False
    items: Mapping[str, Signed] = field(default_factory=dict)
    requires: tuple[str, ...] = ()
    automatic: Automatic | None = None
    doubt: str = ""
    """Why marks have left it in review."""
    milliseconds: int = field(default=0, compare=False)
    """Of its builds and runs, by the clock. It is no part of the grade."""

    @property
    def is_met(self) -> bool:
        """As a requirement. One that is only in review has its points for now."""
        return self.status in ("passed", "review") and self.score == self.max_score

    @property
    def is_unmarked(self) -> bool:
        return self.manual and self.status == "review" and not self.automatic

    @property
    def lost_points(self) -> bool:
        return self.score not in (None, self.max_score) and not self.is_unmarked


@dataclass(frozen=True)
class Result:
    """One student's grade. `score` and `status` take people's decisions into account."""

    id: str
    criteria: tuple[CriterionResult, ...]
    name: str | None = None
    late: bool = False
    notes: tuple[Finding, ...] = ()
    error: str | None = None
    """Why we could not grade it."""
    override: Override | None = None
    origin: str = ""
    attempt: str | None = None
    aliases: tuple[str, ...] = ()
    source_digest: str = ""
    replaced_digests: tuple[str, ...] = ()
    """The sources that this student had in earlier runs."""
    former_digest: str | None = ""
    """The digest that an earlier release gave these sources, and which decisions may still name.

    It is None while `source_digest` is itself such a digest.
    """
    order: str = ""
    unbuilt_matters: Stake = "never"
    """When its `source-not-built` note asks for review, in case it is regraded from sources/."""
    by_hand: bool = False
    """A person gave this attempt with --id, or alone and undated."""
    passed_over: tuple[str, ...] = ()
    """Marks of this student's other attempts that have been seen, and do not count."""
    assignment_digest: str = ""
    file_stem: str = ""
    """Names its feedback file and its folder of sources: the id, wherever that is safe."""
    has_hidden: bool = False
    """The assignment hides something, which the words of an `error` might give away."""
    decisions: tuple[Decision, ...] = ()
    """Those in force. Its marks are already part of `criteria`."""
    lateness: Lateness | None = None
    download_time: str = ""
    given_time: str = ""
    """What --times said of this attempt."""
    replaced_time: str = ""
    """That of an attempt which this one replaced."""
    replaced_late: bool = False
    """This one replaced an attempt that was marked late and had no time."""

    @property
    def is_from_canvas(self) -> bool:
        """No other download marks late work, or numbers its uploads."""
        return self.late or self.order.isdigit()

    @cached_property
    def max_score(self) -> Fraction:
        return sum((criterion.max_score for criterion in self.criteria), Fraction())

    @cached_property
    def rubric_score(self) -> Fraction | None:
        """With its marks, but before adjustments, the late penalty or an override."""
        if self.error is not None:
            return None
        return sum((criterion.score or Fraction() for criterion in self.criteria), Fraction())

    def sum_of(self, kind: Literal["adjust", "extend"]) -> Fraction:
        amounts = (each.points for each in self.decisions if each.kind == kind)
        return sum(filter(None, amounts), Fraction())

    @property
    def before_penalty(self) -> Fraction | None:
        return None if self.rubric_score is None else self.rubric_score + self.sum_of("adjust")

    @cached_property
    def score(self) -> Fraction | None:
        if self.override:
            return self.override.score
        if (earned := self.before_penalty) is None:
            return None
        return max(earned - (self.lateness or Lateness()).penalty, Fraction())

    def is_about(self, decision: Decision) -> bool:
        """Whether it was made for these very sources."""
        return decision.source_digest in ("", self.source_digest, self.former_digest)

    @property
    def accepted(self) -> set[str]:
        """The codes of the notes that a person has settled."""
        return {d.criterion for d in self.decisions if d.kind == "accept" and self.is_about(d)}

    @property
    def doubts(self) -> list[str]:
        """The codes that `accept` can settle, whether or not it has."""
        codes = [note.code for note in self.notes if note.review]
        if self.lateness and self.lateness.doubt:
            codes.append("late-unclear")
        return list(dict.fromkeys(codes))

    @property
    def open_questions(self) -> list[str]:
        """The criteria and the codes of notes that wait for a person, an override aside."""
        criteria = [criterion.id for criterion in self.criteria if criterion.status == "review"]
        return [*criteria, *(code for code in self.doubts if code not in self.accepted)]

    @property
    def without_unmarked(self) -> Result:
        """All that a self-check can tell."""
        return replace(self, criteria=tuple(c for c in self.criteria if not c.is_unmarked))

    @property
    def override_is_stale(self) -> bool:
        """The sources, or the total, have changed since a person decided."""
        if self.override is None:
            return False
        same_sources = self.override.source_digest in ("", self.source_digest, self.former_digest)
        return not (same_sources and self.override.out_of in (None, self.max_score))

    @cached_property
    def status(self) -> Status:
        score = self.score
        if score is None:
            return "ungraded"
        if self.override_is_stale or (self.open_questions and not self.override):
            return "review"
        return "passed" if score >= self.max_score else "failed"

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The findings of every criterion, without the notes."""
        return tuple(finding for criterion in self.criteria for finding in criterion.findings)

    @property
    def codes(self) -> tuple[str, ...]:
        """The distinct codes of `findings` and of notes that ask for review, in order."""
        doubts = (note for note in self.notes if note.review)
        return tuple(dict.fromkeys(finding.code for finding in (*self.findings, *doubts)))


@dataclass(frozen=True)
class ClassResults:
    """Everything that results.json holds."""

    assignment: str
    sandbox: str
    compiler: str
    submissions: tuple[Result, ...]
    """Sorted by id."""
    title: str = ""
    entries: tuple[FileFate, ...] = ()
    late: LatePolicy | None = None
