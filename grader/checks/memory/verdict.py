"""What the sanitized runs earn, together or one by one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.checks.memory.rule import CODES, MemoryRule, targets_of
from grader.checks.output import OutputCheck
from grader.checks.suite import SuiteCheck
from grader.checks.suite.definition import TestCase
from grader.cpp import sanitizers, syntax
from grader.cpp.sanitizers import kept
from grader.grading.contract.check import Marked, Trial
from grader.grading.contract.rubric import Criterion
from grader.model import Case, Finding, Mark
from grader.sandbox.execution import Execution
from grader.text.shown import clip, decode

Runs = Sequence[tuple[Case, Execution]]

_UNCHECKED = "memory-unchecked"
_MOST_FINDINGS = 5
_MEDDLING = re.compile(
    r"(?:__)?no_(?:sanitize|address_safety)\w*|__(?:[al]san|ubsan|(?i:sanitize))\w*"
)


def judge_together(
    trial: Trial, criterion: Criterion, rule: MemoryRule, cases: Sequence[Case], runs: Runs
) -> Marked:
    """Give one mark for all the runs. `cases` also has those whose programs did not build."""
    mark = meddled(trial) or _with_reasons(_mark(trial, criterion, rule, runs))
    if passes_nothing(trial, runs):
        message = "the memory points count only once a case or a test passes"
        message += f" in {' or '.join(rule.programs)}" if rule.programs else ""
        why = Finding(_UNCHECKED, message, "get one to pass first")
        mark = Mark((*(each for each in mark.findings if not each.review), why), Fraction())
    # Breaking a program must never pay. One that builds without its hidden tests has been checked.
    built = {target for case, _ in runs for target in targets_of(case, trial.assignment)}
    unbuilt = [case for case in cases if not built.issuperset(rule.covered(case, trial.assignment))]
    as_a_leak = criterion.share(Mark((*mark.findings, Finding("memory-leak", ""))))
    if unbuilt and as_a_leak < criterion.share(mark):
        mark = Mark((*mark.findings, _unbuilt(trial, unbuilt[0])), as_a_leak)
    return Marked(criterion.id, mark)


def judge_each(
    trial: Trial, criterion: Criterion, rule: MemoryRule, cases: Sequence[Case], runs: Runs
) -> Iterator[Marked]:
    """Give each case and test an equal share, which only a run that reaches its end can earn."""
    ran = {case.key: (case, run) for case, run in runs}
    names, unsound = Counter(case.name for case in cases), meddled(trial)
    for listed in cases:
        case, run = ran.get(listed.key, (listed, None))
        if run is None:
            mark = Mark((_unbuilt(trial, case),), Fraction())
        elif run.ending != "exited":
            mark = _stopped(trial, criterion, rule, case, run)
        else:
            mark = unsound or _with_reasons(_mark(trial, criterion, rule, [(case, run)]))
            mark = replace(mark, summary="")
        is_namesake = case.criterion and names[case.name] > 1
        name = f"{case.name} ({case.criterion})" if is_namesake else case.name
        yield Marked(criterion.id, mark, name, Fraction(1), case.hidden)


def passes_nothing(trial: Trial, runs: Runs) -> bool:
    """Tell whether answers were marked and none was right, as with a program that does nothing.

    Of a checker's criteria, the one that is worth most decides, so that layout costs only once.
    """
    covered = {(case.criterion, case.name) for case, _ in runs}
    cases, tests = (trial.marks.get(kind.kind, ()) for kind in (OutputCheck, SuiteCheck))
    in_order = sorted(cases, key=lambda each: (each.weight, each.mark.credit != 1))
    answers = [*{each.case: each for each in in_order if ("", each.case) in covered}.values()]
    answers += [each for each in tests if (each.criterion, each.case) in covered]
    return bool(answers) and all(each.mark.credit != 1 for each in answers)


def _mark(trial: Trial, criterion: Criterion, rule: MemoryRule, runs: Runs) -> Mark:
    found: dict[object, Finding] = {}
    clean, unfinished, masked = 0, [], []
    # How far a program gets before its time runs out depends on the machine.
    for case, run in (each for each in runs if not each[1].out_of_time):
        outcome = sanitizers.outcome(trial, case, rule.programs)
        # A test that stopped at a failed assertion has paid for that, and may have only that run.
        clean += outcome.clean or (rule.by_case and bool(outcome.findings))
        seen = (
            *outcome.findings,
            *(kept.findings(trial, case, rule.programs) if rule.all_leaks else ()),
        )
        for finding in (each for each in seen if not excused(trial, case, each)):
            review = finding.file not in trial.files
            finding = replace(finding, case=case.name, review=review, hidden=case.hidden)
            found.setdefault((finding.code, finding.file, finding.line), finding)
        if run.ending == "exited" and not (outcome.clean or outcome.findings):
            unfinished.append((case, outcome.misled_by))
        if outcome.cut_short and run.ending == "exited":
            masked.append(case)
    if found:
        ended = any(run.ending == "exited" for _, run in runs)
        mark = Mark(_fewer(list(found.values())))
        is_free = not any(each.review or criterion.cost(each.code) for each in mark.findings)
        if is_free and (masked or not ended) and any(map(criterion.cost, CODES)):
            reason = "an error that costs nothing stopped the checks before the program's end"
            why = _unclear(reason, *masked[:1])
            return replace(why, findings=(*mark.findings, *why.findings))
        return mark
    if unfinished:
        case, function = unfinished[0]
        if function:
            return _unclear(f"the checks cannot follow a program with its own `{function}`", case)
        return _unclear("under the checks, the program did not reach its end", case)
    if not clean:
        return _unclear("the program never ran to its end, so it could not be checked for leaks")
    return Mark(summary="no error or leak")


def _with_reasons(mark: Mark) -> Mark:
    """Say of each error or leak that goes to review why it does, and that it has cost nothing."""
    why = "as it is not in your files, it costs nothing for now, and an instructor will look"

    def explained(finding: Finding) -> Finding:
        hint = f"{finding.hint}; {why}" if finding.hint else why
        return replace(finding, hint=hint) if finding.review and finding.code in CODES else finding

    return replace(mark, findings=tuple(map(explained, mark.findings)))


def _stopped(
    trial: Trial, criterion: Criterion, rule: MemoryRule, case: Case, run: Execution
) -> Mark:
    """Mark a run that crashed or was stopped, with the error that the sanitizers saw, if any."""
    seen = _mark(trial, criterion, rule, [(case, run)]).findings
    errors = tuple(replace(each, review=False) for each in seen if each.file)
    message = "the program did not reach its end, so it could not be checked for leaks"
    return Mark(errors or (Finding(_UNCHECKED, message, "fix what stopped it first"),), Fraction())


def _unbuilt(trial: Trial, case: Case) -> Finding:
    name = next((name for name in case.needs if not trial.built(name)), case.program)
    program = trial.assignment.program_named(name)
    message = f"{program.target} does not build, so it could not be checked for errors and leaks"
    return Finding(_UNCHECKED, message, "fix the build first", hidden=program.hidden)


def excused(trial: Trial, case: Case, finding: Finding) -> bool:
    """Excuse a test that was left half way, and so never reached its own `delete`.

    Left by exit(), it can also make the framework itself go wrong, at no line of any file.
    """
    if not (isinstance(case, TestCase) and (finding.code == "memory-leak" or not finding.file)):
        return False
    from grader.checks.suite.driver import was_cut_short

    return was_cut_short(trial, case)


def _fewer(findings: list[Finding]) -> tuple[Finding, ...]:
    """Keep the first few findings, and the first of every kind that costs points."""
    firsts = {(each.code, each.review): each for each in reversed(findings)}.values()
    return tuple(each for n, each in enumerate(findings) if n < _MOST_FINDINGS or each in firsts)


def meddled(trial: Trial) -> Mark | None:
    """Ask for review if the source has a word that can switch the sanitizers off."""
    suspects = (text for text in map(decode, trial.files.values()) if _MEDDLING.search(text))
    words = (word for text in suspects for word in syntax.tokens(text))
    if word := next(filter(_MEDDLING.fullmatch, words), None):
        return _unclear(f"the source has `{clip(word)}`, which can switch the checks off")
    return None


def _unclear(reason: str, case: Case | None = None) -> Mark:
    hint = "the points stand for now, and an instructor will look"
    finding = Finding("memory-unclear", reason, hint, review=True)
    if case:
        finding = replace(finding, case=case.name, hidden=case.hidden)
    return Mark((finding,), Fraction(1), "could not be decided")
