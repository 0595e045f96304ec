"""Without a solution, only a student who passes shows that a part of an assignment can be passed.

Until one does, a loss that points at the instructor's files is not final.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from grader.assignment.definition import Assignment
from grader.cpp.frameworks import is_framework
from grader.grading.authors_faults import CODE, Causes
from grader.grading.contract.check import Plan, Trial
from grader.grading.contract.verdict import Verdict
from grader.grading.stakes import stakes
from grader.model import CriterionResult, Finding, Result
from grader.text.shown import decode

Part = tuple[Literal["program", "case", "criterion"], str]
"""A part is a program to build, or a case, a test or a criterion to pass."""

_UNKNOWN_NAME = re.compile(r"declar|no member|not a member|does not name|unknown type")
_SEVERAL = 2
_A_CLASS = 5
"""Fewer students than this may all fail a sound case in the same way."""


@dataclass(frozen=True)
class Suspicion:
    """A suspicion is a reason to think that the assignment, and not the student, failed a part."""

    part: Part
    place: str
    """The place is the same for all who fail alike."""
    cause: str
    enough: int
    """It holds once this many fail there, while nobody passes the part."""
    reason: str = "it fails in the provided code"
    """This is what the student is told, if one failure is enough."""

    @property
    def message(self) -> str:
        kind = self.part[0]
        what = "built this program" if kind == "program" else f"passed a {kind} that this fails"
        how = "others fail where this does" if self.enough > 1 else self.reason
        return f"no submission has {what}, and {how}"


def has_unproven_code(given: Assignment) -> bool:
    """Say whether a program has code of the instructor's that may come under suspicion."""
    read = (file for target in given.targets.values() for file in target.files)
    return not (_is_trusted(given) or given.all_provided.keys().isdisjoint(read))


def _is_trusted(given: Assignment) -> bool:
    """Trust an assignment that has a solution, a student's self-check, and our own rubrics."""
    return bool(given.solution) or given.is_handout or given.is_bundled


def suspicions(trial: Trial, plan: Plan, explained: Verdict, builds: Causes) -> Iterator[Suspicion]:
    """Yield the suspicions about a judged trial."""
    given, provided = trial.assignment, trial.assignment.all_provided
    if trial.verdict.fault or _is_trusted(given):
        return
    at_stake = stakes(trial.verdict.criteria, trial)
    converted = {case.name: case.converted_input for case in given.cases}
    generated = {case.name for case, _ in trial.evidence.graded_runs if case.generated}
    for program, cause in builds.items():
        if cause and "build" in at_stake.criteria and not _is_left_undone(trial, program, cause):
            enough = 1 if _may_be_a_slip(trial, program, cause) else _SEVERAL
            yield Suspicion(("program", program), _place(cause), cause, enough)
    for check in plan.checks:
        if (cause := check.suspicion(trial)) and check.criteria[0].id in at_stake.criteria:
            part: Part = ("criterion", check.criteria[0].id)
            yield Suspicion(part, part[1], cause, 1, "nothing points at your code")
    for before, after in zip(trial.verdict.criteria, explained.criteria, strict=True):
        lost = (case.name for case in before.cases if case.share < 1)
        for case in filter(at_stake.lost_cases.__contains__, lost):
            # A result names only one of a generator's inputs, so its criterion is the witness.
            part = ("criterion", before.id) if case in generated else ("case", case)
            if name := converted.get(case):
                cause = f'in "{case}", {name} was given as UTF-8 with LF line ends, not as saved'
                yield Suspicion(part, name, cause, 1, "it may need its input's very bytes")
            found = _of_case(before, case)
            # A failed assertion has its line from the start: it is the provided code's verdict.
            known = {(each.file, each.line) for each in found}
            for each in _of_case(after, case):
                if each.file in provided and (each.file, each.line) not in known:
                    yield Suspicion(part, _where(each), _said(case, each), 1)
            for each in found[:1]:
                differs = each.code == "output-mismatch" or (each.line and not each.file)
                if not (each.file in provided or differs):
                    continue  # it is neither a failed assertion nor a difference in the output
                if before.extra_credit:
                    continue  # all who leave it undone fail alike
                way = ascii((part, each.message, each.line, each.excerpt, each.regions))
                yield Suspicion(part, way, _said(case, each), _A_CLASS)


def _is_left_undone(trial: Trial, program: str, error: str) -> bool:
    """Say whether a program is for extra credit, and fails to build as if that was not tried."""
    given = trial.assignment
    is_whole = trial.files.keys() >= {*given.sources_of(given.target_of(program))}
    is_ours = error.partition(":")[0] in given.all_provided
    is_suspect = is_whole and is_ours and _may_be_a_slip(trial, program, error)
    return given.program_named(program).extra_credit and not is_suspect


def _may_be_a_slip(trial: Trial, program: str, error: str) -> bool:
    """Say whether a small mistake in the instructor's code would explain a failed build."""
    given = trial.assignment
    if error.partition(":")[0] not in given.all_provided:
        # What a shown file declares and the linker misses, the student was asked to write.
        return given.program_named(program).hidden
    if not (_UNKNOWN_NAME.search(error) and (name := re.search(r"'(\w+)'", error))):
        return True
    own = (data for data in trial.files_of(program).values() if not is_framework(data))
    words = {word for data in own for word in re.findall(r"\w+", decode(data))} - {name[1]}
    is_written = any(name[1].encode() in data for data in trial.files.values())
    return is_written or bool(get_close_matches(name[1].lower(), {*map(str.lower, words)}, 1, 0.75))


class Witnesses:
    """The witnesses are the submissions graded so far, and the class's stored results."""

    def __init__(self, stored: Collection[Result], programs: Iterable[str]) -> None:
        self._passed = {part for result in stored for part in _passed(result.criteria)}
        if any(map(_built_all, stored)):
            self._passed |= {("program", program) for program in programs}
        notes = (note for result in stored for note in result.notes if note.code == CODE)
        self._earlier = {_place(note.private) for note in notes}
        self._failing: Counter[tuple[Part, str]] = Counter()

    def add(self, verdict: Verdict, builds: Causes, theirs: Iterable[Suspicion]) -> None:
        self._passed.update(_passed(verdict.criteria))
        self._passed.update(("program", name) for name in builds if builds[name] is None)
        self._failing.update({(each.part, each.place) for each in theirs})

    def clear(self, theirs: Iterable[Suspicion]) -> bool:
        """Say whether somebody has passed every part that is under suspicion."""
        return all(each.part in self._passed for each in theirs)

    def upheld(self, theirs: Iterable[Suspicion]) -> Suspicion | None:
        """Return the first suspicion that holds, now that the whole class is known."""
        for each in (each for each in theirs if each.part not in self._passed):
            is_shared = self._failing[each.part, each.place] >= each.enough
            if is_shared or _place(each.cause) in self._earlier:
                return each
        return None


def _passed(criteria: Collection[CriterionResult]) -> set[Part]:
    """List what is passed in every respect, since wrong work may not reach a driver's bug."""
    cases = [case for each in criteria for case in each.cases]
    failed = {case.name for case in cases if case.share < 1}
    whole: set[Part] = {("criterion", each.id) for each in criteria if each.status == "passed"}
    return whole | {("case", case.name) for case in cases if case.name not in failed}


def _built_all(result: Result) -> bool:
    build = result.criteria[0]
    return (build.automatic or build).status == "passed" and CODE not in result.codes


def _of_case(criterion: CriterionResult, case: str) -> list[Finding]:
    return [each for each in criterion.findings if each.case in (case, None)]


def _place(error: str) -> str:
    """Reduce an error to its file and line, if it has them, since its words vary with the work."""
    found = re.match(r"[^:]+:\d+", error)
    return found[0] if found else error


def _where(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}"


def _said(case: str, finding: Finding) -> str:
    return f'in "{case}", {f"{_where(finding)}: " if finding.file else ""}{finding.message}'
