"""From the checks' marks to points."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from graphlib import TopologicalSorter
from operator import mul

from grader.errors import GraderFault
from grader.grading.contract.check import Marked, Plan, Remark, Trial
from grader.grading.contract.rubric import Criterion
from grader.grading.contract.verdict import Verdict
from grader.grading.extra_credit import excusing_extra_credit
from grader.grading.stakes import stakes
from grader.grading.timing import timed
from grader.model import CaseResult, CriterionResult, CriterionStatus, Finding, Mark
from grader.sandbox.refusals import refusal
from grader.text.shown import clip, plural

UNMET = "requirement-unmet"


def judge(trial: Trial, plan: Plan) -> Verdict:
    """Score what the checks say, and ask for review only where that could change the score."""
    criteria = {criterion.id: criterion for criterion in plan.criteria}
    heard = [*excusing_extra_credit([*_hear(trial, plan, criteria), *_refusals(trial)], trial)]
    verdict = _verdict(heard, trial, plan)
    hang_on = stakes(verdict.criteria, trial).hang_on
    settled = [said if hang_on(said) else _undoubted(said, criteria) for said in heard]
    return verdict if settled == heard else _verdict(settled, trial, plan)


def _hear(trial: Trial, plan: Plan, criteria: Mapping[str, Criterion]) -> Iterator[Marked | Remark]:
    """Yield what each check says, with the marks of those before it to go by."""
    marks: dict[str, list[Marked]] = {}
    for check in plan.checks:
        for said in check.judge(replace(trial, marks=marks)):
            if isinstance(said, Marked) and (criterion := criteria.get(said.criterion)):
                earned = replace(said.mark, credit=criterion.share(said.mark))
                known = replace(said, mark=earned, weight=criterion.points)
                marks.setdefault(check.kind, []).append(known)
            yield said


def _undoubted(said: Marked | Remark, criteria: Mapping[str, Criterion]) -> Marked | Remark:
    """Turn each request for review into a plain finding, which still costs nothing."""

    def plain(finding: Finding) -> Finding:
        hint = "no points depend on this"
        return replace(finding, review=False, hint=hint) if finding.review else finding

    if isinstance(said, Remark):
        return replace(said, finding=plain(said.finding))
    findings = tuple(map(plain, said.mark.findings))
    if findings == said.mark.findings or said.criterion not in criteria:
        return said
    credit = criteria[said.criterion].share(said.mark)
    return replace(said, mark=replace(said.mark, findings=findings, credit=credit))


def _verdict(heard: Sequence[Marked | Remark], trial: Trial, plan: Plan) -> Verdict:
    cases = [case.name for case in plan.assignment.cases]
    exposed = {case.name for case, _ in trial.evidence.opened if not case.hidden}
    hidden_cases = {case.name for case in plan.assignment.cases if case.hidden} | exposed
    hidden_criteria = {criterion.id for criterion in plan.criteria if criterion.hidden}

    def placed(finding: Finding, said: Marked | Remark, hidden: bool) -> Finding:
        """Give a finding its case, unless there is only one, and hide it if need be."""
        case = said.case or finding.case
        hidden = hidden or finding.hidden or case in hidden_cases
        extra = finding.extra_credit or said.criterion in plan.assignment.extra_credit
        case = None if [case] == cases else case
        return replace(finding, case=case, hidden=hidden, extra_credit=extra)

    marks: dict[str, list[Marked]] = {}
    remarks: dict[str | None, dict[object, Finding]] = {}
    for said in heard:
        hidden = said.criterion in hidden_criteria
        if isinstance(said, Remark):  # one of each code, however many cases show it
            found = placed(said.finding, said, hidden)
            kind = (found.code, found.hidden, found.review, found.extra_credit)
            remarks.setdefault(said.criterion, {}).setdefault(kind, found)
        else:
            hidden = hidden or said.hidden or said.case in hidden_cases
            findings = tuple(placed(found, said, hidden) for found in said.mark.findings)
            said = replace(said, mark=replace(said.mark, findings=findings), hidden=hidden)
            marks.setdefault(said.criterion, []).append(said)
    _add_unbuilt(trial, marks)
    for check in plan.checks:
        check.combine(marks, trial, plan)
    groups = {case.name: case.group for case in plan.assignment.cases}
    criteria = {
        each.id: _score(each, marks.get(each.id, []), [*remarks.get(each.id, {}).values()], groups)
        if each.id in marks or not trial.evidence.failed_builds
        else _unscored(each, "skipped")
        for each in plan.criteria
    }
    notes = tuple(remarks.get(None, {}).values())
    if exposed:
        notes += (_about_exposed(exposed, trial.assignment.is_handout),)
    return Verdict(timed(_as_required(plan, criteria), trial), notes)


def _refusals(trial: Trial) -> Iterator[Remark]:
    for case, run in trial.evidence.graded_runs:
        if run.refused:
            found = replace(refusal(run, trial.limits(case)), hidden=case.hidden)
            yield Remark(found, case=case.name)


def _about_exposed(cases: Collection[str], is_handout: bool) -> Finding:
    message = f"a file that is kept hidden was opened in {clip(', '.join(sorted(cases)), 200)}"
    hint = "so what the program did there is not shown"
    hint = "this handout lacks it, so only staff can check that part" if is_handout else hint
    return Finding("hidden-data", message, hint, review=is_handout)


def _add_unbuilt(trial: Trial, marks: dict[str, list[Marked]]) -> None:
    """A case whose program did not build earns nothing of the criteria that cases share."""
    assignment = trial.assignment
    cases = {case.name: case for case in assignment.cases if not assignment.is_extra_credit(case)}
    owners = {case.owner for case in cases.values()}
    for name, given in marks.items():
        if name not in owners and given[0].case in cases and given[0].weight is None:
            nothing = Mark(credit=Fraction(), summary="its program did not build")
            unbuilt = (case for case in cases.values() if not trial.can_run(case))
            given += [Marked(name, nothing, case.name, hidden=case.hidden) for case in unbuilt]


def _as_required(plan: Plan, results: dict[str, CriterionResult]) -> tuple[CriterionResult, ...]:
    criteria = {criterion.id: criterion for criterion in plan.criteria}
    for name in TopologicalSorter(
        {id: each.requires for id, each in criteria.items()}
    ).static_order():
        unmet = [each for each in criteria[name].requires if not results[each].is_met]
        if unmet and results[name].status != "skipped":
            message = (
                f"{name} counts only when {' and '.join(unmet)} {'pass' if unmet[1:] else 'passes'}"
            )
            why = Finding(
                UNMET, message, f"fix {unmet[0]} first", extra_credit=criteria[name].extra_credit
            )
            results[name] = replace(_unscored(criteria[name], "skipped"), findings=(why,))
    return tuple(results.values())


def nothing_to_build(problem: Finding, plan: Plan, *, has_documents: bool) -> Verdict:
    """Give a total of 0 for work that cannot be built, whatever the deductions say.

    If it has written answers, what people mark still waits for them.
    """

    def unbuilt(criterion: Criterion) -> CriterionResult:
        is_open = has_documents and criterion.manual and not criterion.requires
        return _unscored(criterion, "review" if is_open and criterion.points else "skipped")

    first, *others = plan.criteria
    failed = _score(first, [Marked(first.id, Mark((problem,), Fraction()))], [], {})
    return Verdict((failed, *map(unbuilt, others)))


def ungraded(fault: GraderFault, plan: Plan) -> Verdict:
    return Verdict(tuple(_unscored(each, "ungraded") for each in plan.criteria), fault=fault)


def _unscored(criterion: Criterion, status: CriterionStatus) -> CriterionResult:
    score = None if status == "ungraded" else Fraction()
    return CriterionResult(
        criterion.id,
        status,
        score,
        criterion.points,
        hidden=criterion.hidden,
        manual=criterion.manual,
        items=criterion.items,
        requires=criterion.requires,
        extra_credit=criterion.extra_credit,
        item_texts=criterion.item_texts,
    )


def _score(
    criterion: Criterion,
    marks: Sequence[Marked],
    remarks: Sequence[Finding],
    groups: Mapping[str, str],
) -> CriterionResult:
    if not marks:
        raise GraderFault(
            f"nothing marked the criterion {criterion.id}",
            "return it from the checker, or remove it from assignment.toml",
        )
    shares = [criterion.share(each.mark) for each in marks]
    weights = [Fraction(1) if each.weight is None else each.weight for each in marks]
    total = sum(weights)
    parts = [weight / total for weight in weights]
    share = sum(map(mul, shares, parts), Fraction())
    findings = (*(finding for each in marks for finding in each.mark.findings), *remarks)
    status: CriterionStatus = "passed" if share == 1 or criterion.manual else "failed"
    cases = tuple(
        CaseResult(
            each.case,
            earned,
            each.mark.summary,
            None if each.weight is None else criterion.points * part,
            each.hidden,
            group=groups.get(each.case, ""),
        )
        for each, earned, part in zip(marks, shares, parts, strict=True)
        if each.case is not None
    )
    summary = marks[0].mark.summary if len(marks) == 1 else ""
    if marks[0].weight is not None:
        summary = f"{shares.count(Fraction(1))} of {plural(len(marks), 'test')}"
    elif cases and cases[0].group == criterion.id and not summary:
        summary = f"{shares.count(Fraction(1)):,} of {plural(len(marks), 'case')}"
    doubtful = (criterion.manual and criterion.points) or any(
        finding.review for finding in findings
    )
    return replace(
        _unscored(criterion, "review" if doubtful else status),
        score=criterion.points * share,
        findings=findings,
        summary=summary,
        cases=cases,
        misses=marks[0].misses,
        counts=marks[0].counts,
        wrong_output=max(each.wrong_output for each in marks),
        hidden=criterion.hidden or all(each.hidden for each in marks),
    )
