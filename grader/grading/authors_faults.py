"""Builds that fail where the assignment's author, and not the student, may be at fault."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from grader.assignment.definition import Assignment
from grader.build.log import first_error
from grader.errors import GraderFault
from grader.files.cache import Cache
from grader.grading.collect import collect, recall
from grader.grading.contract.check import Plan
from grader.grading.contract.evidence import Evidence
from grader.grading.contract.verdict import Verdict
from grader.grading.score import ungraded
from grader.model import Finding
from grader.sandbox.base import Notify, Sandbox
from grader.text.shown import clip

Causes = Mapping[str, str | None]
"""For each program: None if it was built, or else its first error if that may be the author's."""

_MISSING_HEADER = re.compile(r"error: (.*(?:No such file or directory|file not found))")


def causes(evidence: Evidence, assignment: Assignment) -> Causes:
    """Keep each first error, unless it lies in a student's own file and is no missing header."""
    found: dict[str, str | None] = dict.fromkeys(evidence.builds)
    for program, build in evidence.builds.items():
        if not evidence[build].succeeded:
            file, words = first_error(evidence[build].stdout) or ("", "")
            if file and file not in assignment.all_provided and not file.startswith("/"):
                words = "".join(_MISSING_HEADER.findall(words))
            found[program] = words
    return found


class AuthorsFaults:
    """Looks at a whole class for an error that is the assignment's.

    The author's solution settles it, by building or not. Without one, it is suspected where
    several submissions fail in the same way at a program that nobody builds.
    """

    def __init__(
        self,
        everyone: Collection[Causes],
        plan: Plan,
        sandbox: Sandbox,
        cache: Cache,
        notify: Notify,
    ) -> None:
        self._plan, given = plan, plan.assignment
        unbuilt = {name for each in everyone for name, cause in each.items() if cause}
        self._unsolved = _of_solution(plan, sandbox, cache) if given.solution and unbuilt else {}
        self._shared = [] if given.solution else list(_shared(everyone, sorted(unbuilt)))
        for program, cause in self._shared:
            said = "" if given.program_named(program).hidden else f": {clip(cause, 2000)}"
            notify(f"No submission builds {program}, and several fail in the same way{said}")

    def applied(self, verdict: Verdict, theirs: Causes) -> Verdict:
        """Return one submission's verdict, ungraded or in review if it met such an error."""
        for program, cause in self._unsolved.items():
            if cause and theirs.get(program):
                problem = f"the example with full marks does not build either: {clip(cause, 2000)}"
                hint = "fix the assignment, and try it with `grader selftest`"
                return ungraded(GraderFault(problem, hint), self._plan)
        for program, cause in self._shared:
            if theirs.get(program) == cause:
                message = "no submission builds, and others fail in the same way as this one"
                hint = "the assignment itself may be at fault, so an instructor will look"
                hidden = self._plan.assignment.program_named(program).hidden
                note = Finding(
                    "build-unclear", message, hint, review=True, private=cause, hidden=hidden
                )
                return replace(verdict, notes=(*verdict.notes, note))
        return verdict


def _of_solution(plan: Plan, sandbox: Sandbox, cache: Cache) -> Causes:
    given, entries = plan.assignment, dict[str, bytes]()
    asked = (given.solution, Plan(given, plan.checks[:1]), sandbox)  # the first check builds
    try:
        evidence = recall(*asked, cache) or collect(*asked, entries)
    except GraderFault as fault:
        return dict.fromkeys(given.programs, str(fault))
    for key, data in entries.items() if evidence.repeatable else ():
        cache.write(key, data)
    return causes(evidence, given)


def _shared(everyone: Collection[Causes], programs: list[str]) -> Iterator[tuple[str, str]]:
    for program in programs:
        counts = Counter(each.get(program, "") for each in everyone)
        if None not in counts:
            yield from ((program, cause) for cause, count in counts.items() if cause and count > 1)
