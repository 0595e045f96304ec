"""Grading many submissions: in parallel, from the cache, and in spite of our own faults."""

from __future__ import annotations

import contextlib
import functools
import queue
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from grader.assignment.definition import Files
from grader.build.prebuilt import Prebuilt
from grader.build.precompiled import Precompiled
from grader.errors import GraderFault, as_fault
from grader.files.cache import Cache
from grader.grading.authors_faults import against_hiding, against_solution, causes, in_review
from grader.grading.bench import Bench, Shortcut
from grader.grading.blame import Blame, trouble
from grader.grading.collect import collect, recall, store
from grader.grading.contract.check import Plan, Trial
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.verdict import Verdict
from grader.grading.doubts import weighed
from grader.grading.explain_stage import benches_for, explained, start_early
from grader.grading.fixing import with_fixes
from grader.grading.preparation import RETRY_PAUSE_SECONDS, prepare
from grader.grading.score import judge, nothing_to_build, ungraded
from grader.grading.unproven import Witnesses, has_unproven_code, suspicions
from grader.grading.verdicts import Judged, Verdicts, verdicts_for
from grader.model import CriterionResult, Result, Student, Submission
from grader.model.sharing import shared
from grader.sandbox.base import Notify, Sandbox
from grader.sandbox.execution import Execution
from grader.text.shown import clip

STOP_SECONDS = 1.5
"""An interruption waits this long for sandboxes to be cleared away."""

_HOW_TO_SETTLE = "if the fault is yours, fix it. Your solution under [[examples]] would tell"

Twins = list[Submission]
"""Submissions with identical sources, which are built once."""


def grade_all(
    submissions: Sequence[Submission],
    plan: Plan,
    sandbox: Sandbox | GraderFault,
    cache: Cache,
    *,
    jobs: int | None = None,
    read_cache: bool = True,
    keep_verdicts: bool = False,
    stored: Collection[Result] = (),
    has_examples: bool = False,
    on_result: Callable[[Result], None] = lambda result: None,
    on_unexplained: Callable[[GraderFault], None] = lambda fault: None,
    on_suspect: Callable[[GraderFault], None] = lambda fault: None,
    notify: Notify = lambda text: None,
) -> tuple[list[Result], list[GraderFault]]:
    """Return a result for every submission, in the order of ids, and our own distinct faults.

    `sandbox` may be the reason why there is none. `on_result` is called on this thread.
    `on_unexplained` hears, on any thread, why a grade lacks its explanation, and `notify` of
    slow work. `on_suspect` hears of a failure that may be the author's, unless the class's `stored`
    results show otherwise. If it `has_examples`, their losses are taken as they are.
    """
    try:
        if isinstance(sandbox, Sandbox):
            plan, sandbox = prepare(plan, sandbox, cache, notify, read_cache)
    except GraderFault as fault:
        sandbox = fault
    if not plan.tells_causes and (has_examples or not has_unproven_code(plan.assignment)):
        plan = replace(plan, explainers=())
    if plan.assignment.checker:
        plan.assignment.checker.confine()
    results: list[Result] = []
    faults: dict[str, GraderFault] = {}
    earlier = {result.id: result.criteria for result in stored}

    def record(twins: Twins, verdict: Verdict) -> None:
        if verdict.fault:
            faults.setdefault(str(verdict.fault), verdict.fault)
        for submission in twins:
            results.append(_result(submission, verdict, plan, earlier.get(submission.id, ())))
            on_result(results[-1])

    by_digest: dict[str, Twins] = {}
    for submission in submissions:
        if submission.problem:
            written = bool(submission.documents.files or submission.documents.unread)
            record([submission], nothing_to_build(submission.problem, plan, has_documents=written))
        elif isinstance(sandbox, GraderFault):
            record([submission], ungraded(sandbox, plan))
        else:
            by_digest.setdefault(submission.code_digest, []).append(submission)

    if isinstance(sandbox, Sandbox):
        shortcuts = (
            Precompiled(plan.assignment, sandbox, [twins[0].files for twins in by_digest.values()]),
            Prebuilt(plan.assignment, sandbox, cache, notify),
        )
        kept = verdicts_for(plan, sandbox, cache) if keep_verdicts and by_digest else None
        new_pass = partial(_Pass, plan, sandbox, cache, kept, shortcuts, read_cache, on_unexplained)
        solution = Submission(Student("solution"), plan.assignment.solution)

        @functools.cache
        def solved() -> Judged | GraderFault:
            alone = replace(plan, explainers=())
            return _Pass(alone, sandbox, cache, None, shortcuts, True, on_unexplained, True).grade(
                solution
            )

        witnesses, waiting = Witnesses(stored, plan.assignment.programs), []
        for twins, judged in _two_passes(new_pass, [*by_digest.values()], jobs, sandbox, plan):
            verdict = against_hiding(judged.verdict, twins[0].files, plan.assignment)
            witnesses.add(verdict, judged.causes, judged.suspicions)
            if not (has_examples or witnesses.clear(judged.suspicions)):
                waiting.append((twins, verdict, judged.suspicions))
                continue
            lost = solution.files and any(each.lost_points for each in verdict.criteria)
            if lost and not has_examples and isinstance(its := solved(), Judged):
                verdict = against_solution(verdict, judged.causes, its.verdict, its.causes, plan)
            record(twins, verdict)
        places: dict[str, str] = {}
        for twins, verdict, theirs in waiting:
            if found := witnesses.upheld(theirs):
                verdict = in_review(verdict, found.message, found.cause)
                places.setdefault(found.place, found.cause)
            record(twins, verdict)
        for cause in places.values():
            on_suspect(GraderFault(clip(cause, 2000), _HOW_TO_SETTLE))
    return sorted(results, key=lambda result: result.id), list(faults.values())


def _two_passes(
    new_pass: Callable[..., _Pass],
    work: list[Twins],
    jobs: int | None,
    sandbox: Sandbox,
    plan: Plan,
) -> Iterator[tuple[Twins, Judged]]:
    """Grade in parallel, and then try again alone, so that our other jobs cannot cause a fault."""
    first, again = new_pass(final=False), []
    with sandbox.reusing():
        for twins, outcome in first.run(work, jobs or sandbox.default_jobs):
            if isinstance(outcome, Judged):
                yield twins, outcome
            else:
                again.append(twins)
    if again:
        time.sleep(RETRY_PAUSE_SECONDS)
        for twins, outcome in new_pass(final=True, known_good=first.known_good).run(again, 1):
            if isinstance(outcome, GraderFault):
                outcome = Judged(ungraded(outcome, plan), False, {})
            yield twins, outcome


def _result(
    submission: Submission, verdict: Verdict, plan: Plan, earlier: Sequence[CriterionResult]
) -> Result:
    return Result(
        submission.student,
        shared(verdict.criteria, earlier),
        submission.attempt,
        submission.history,
        notes=(*submission.notes, *weighed(submission.doubts, verdict.criteria), *verdict.notes),
        stakes={doubt.note.code: doubt.matters for doubt in submission.doubts},
        error=str(verdict.fault) if verdict.fault else None,
        source_digest=submission.digest,
        assignment_digest=plan.assignment.digest,
        has_hidden=plan.has_hidden,
        documents=submission.documents,
        code_digest=submission.code_digest if submission.documents.files else "",
    )


class _Pass:
    """One pass over some submissions. Each ends in a verdict, or in a fault that may pass."""

    def __init__(
        self,
        plan: Plan,
        sandbox: Sandbox,
        cache: Cache,
        verdicts: Verdicts | None,
        shortcuts: Sequence[Shortcut],
        read_cache: bool,
        on_unexplained: Callable[[GraderFault], None],
        final: bool,
        known_good: Files | None = None,
    ) -> None:
        self._plan, self._sandbox, self._cache = plan, sandbox, cache
        self._verdicts, self._read_cache, self._final = verdicts, read_cache, final
        self._shortcuts, self._on_unexplained = shortcuts, on_unexplained
        self._blame = Blame(plan, sandbox, known_good)
        self.known_good = known_good
        """The files of a submission that has built and run."""

    def run(self, work: list[Twins], jobs: int) -> Iterator[tuple[Twins, Judged | GraderFault]]:
        waiting = work[::-1]
        done: queue.SimpleQueue[tuple[Twins, Judged | GraderFault]] = queue.SimpleQueue()

        def serve() -> None:
            while True:
                try:
                    twins = waiting.pop()
                except IndexError:
                    return
                done.put((twins, self.grade(twins[0])))

        # Daemons, so that an engine that has hung cannot keep an interrupted grader alive.
        workers = [threading.Thread(target=serve, daemon=True) for _ in work[:jobs]]
        try:
            for worker in workers:
                worker.start()
            for _ in work:
                yield done.get()
        except BaseException:
            waiting.clear()
            self._sandbox.stop()
            deadline = time.monotonic() + STOP_SECONDS
            for worker in filter(threading.Thread.is_alive, workers):
                worker.join(max(0, deadline - time.monotonic()))
            raise

    def grade(self, submission: Submission) -> Judged | GraderFault:
        try:
            if self._verdicts and self._read_cache:
                judged = self._verdicts.recall(submission.code_digest)
                if judged:
                    self.known_good = submission.files if judged.faultless else self.known_good
                    return judged
            return self._afresh(submission)
        except Exception as error:
            return as_fault(error)

    def _afresh(self, submission: Submission) -> Judged:
        toolchain = self._sandbox.toolchain
        trial = Trial(self._plan.assignment, submission.files, toolchain, Evidence({}, {}))
        steady: list[bool] = []

        def unexplained(fault: GraderFault) -> None:
            steady.append(False)
            self._on_unexplained(fault)

        def told(trial: Trial, explanation: Verdict) -> Trial:
            return replace(trial, verdict=explanation) if self._plan.tells_causes else trial

        graded = partial(self._graded, unexplained, steady)
        trial, explanation = graded(trial)
        builds = causes(trial.evidence, trial.assignment)
        suspected = tuple(suspicions(trial, self._plan, explanation, builds))
        verdict = with_fixes(
            told(trial, explanation), self._plan, lambda fixed: told(*graded(fixed)), unexplained
        )
        judged = Judged(verdict, trial.evidence.faultless, builds, suspected)
        if self._verdicts:
            lasts = all(steady) and not verdict.fault
            self._verdicts.keep(submission.code_digest, judged if lasts else None)
        return judged

    def _graded(
        self, unexplained: Callable[[GraderFault], None], steady: list[bool], trial: Trial
    ) -> tuple[Trial, Verdict]:
        """Return the trial with its evidence and its verdict, and that verdict as explained.

        `steady` gains whether all of that evidence is repeatable.
        """
        plan, sandbox, cache = self._plan, self._sandbox, self._cache
        stored = recall(trial.files, plan, sandbox, cache, trial) if self._read_cache else None
        benches = benches_for(plan, sandbox, self._shortcuts)
        if not stored:
            start_early(trial, benches)
        with contextlib.ExitStack() as opened:
            for bench in benches.values():
                opened.push(bench)
            trial = replace(trial, evidence=stored or self._evidence(trial))
            if trial.evidence.faultless and not trial.prefaces:
                self.known_good = trial.files
            try:
                trial = replace(trial, verdict=judge(trial, plan))
            except Exception as error:  # judging is pure, so trying again would not help
                verdict = ungraded(as_fault(error), plan)
                return replace(trial, verdict=verdict), verdict
            after = explained(trial, plan, sandbox, cache, self._read_cache, benches, unexplained)
        steady.append(trial.evidence.repeatable and after.evidence.repeatable)
        return trial, after.verdict

    def _evidence(self, trial: Trial) -> Evidence:
        entries: dict[str, Execution] = {}
        self._blame.refuse_if_dead()
        bench = Bench(self._plan, self._sandbox, self._shortcuts)
        try:
            evidence = collect(trial.files, self._plan, self._sandbox, entries, trial, bench)
        except GraderFault:
            self._blame.smoke_test(afresh=True)
            raise
        executions = evidence.executions.values()
        if any(execution.ending == "starved" for execution in executions):
            hint = "run the same command again when it is quieter"
            raise GraderFault("this machine was too busy to give the program its time", hint)
        if not self._final and any(execution.disturbed for execution in executions):
            raise GraderFault("the program was killed")
        if not self._final and (said := trouble(evidence)):
            raise GraderFault(f"the build could not run: {said}")
        if not evidence.faultless:
            evidence = replace(evidence, doubt=self._blame.doubt(evidence, trial.files))
        if evidence.repeatable:
            store(entries, self._cache)
        return evidence
