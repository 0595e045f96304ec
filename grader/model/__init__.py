"""Define the values that pass between the stages. All are frozen; points are exact fractions."""

from grader.model.attempts import Attempt, History
from grader.model.cases import Case, Output
from grader.model.decisions import Decision, Lateness, LatePolicy, Override, Signature, Signed
from grader.model.documents import (
    DOCUMENT_NOTES,
    Document,
    DocumentKind,
    DocumentReader,
    Documents,
    Sent,
)
from grader.model.findings import Diagram, Excerpt, Finding, Mark, Region, Rerun, Square
from grader.model.results import (
    Automatic,
    CaseResult,
    ClassResults,
    CriterionResult,
    CriterionStatus,
    GradedWith,
    Miss,
    Result,
    Status,
    StepCount,
)
from grader.model.students import Enrolment, SlipDays, Student, with_id
from grader.model.submissions import STAKES, Doubt, FileFate, Stake, Submission, Wanted, digest_of
