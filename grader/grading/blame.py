"""Whether a failure may be laid at the student's door. Messages alone never decide it."""

from __future__ import annotations

import re
import threading
from posixpath import basename

from grader.assignment.definition import Assignment, Files
from grader.build.log import first_error
from grader.build.smoke_test import SmokeTestFailed, lacking_in, smoke_test
from grader.build.sources import to_link, unbuilt
from grader.cpp import syntax
from grader.errors import GraderFault
from grader.grading.collect import collect
from grader.grading.contract.check import Plan
from grader.grading.contract.evidence import Evidence
from grader.sandbox.base import Sandbox
from grader.sandbox.packages import missing_packages
from grader.text.shown import clip, decode

# A source can print any of these, so they only call for another try and a fresh smoke test.
_TROUBLE = re.compile(
    rb"^(?:make(?:\[\d+\])?: (?:\*\*\* \[[^]\n]*\] Error 12[67]"
    rb"|[^\n]*Resource temporarily unavailable)|Makefile:\d+: \*\*\* |CMake Error"
    rb"|\S*(?:\.sh|sh): \d+: Cannot fork"
    rb"|(?:g\+\+|collect2): fatal error: (?:cannot execute|cannot find|Killed|v?fork"
    rb"|ld terminated with signal 9))[^\n]*",
    re.MULTILINE,
)
_NOT_FOUND = re.compile(rb"No such file or directory|file not found|: not found")


def trouble(evidence: Evidence) -> str | None:
    """Return what a failed build said that suggests a fault of the machine's."""
    found = _TROUBLE.search(_log(evidence))
    return clip(found[0], 200) if found else None


class Blame:
    """Shares one smoke test among the threads of a pass over the class.

    `known_good` is a submission that has built and run. It vouches for the toolchain where the
    build asks for more than the smoke test's stubs can give.
    """

    def __init__(self, plan: Plan, sandbox: Sandbox, known_good: Files | None) -> None:
        self._plan, self._sandbox = plan, sandbox
        self._known_good = known_good or plan.assignment.solution
        self._lock = threading.Lock()
        self._fault: GraderFault | None = None
        self._tested = self._vouched = False

    def refuse_if_dead(self) -> None:
        """Raise the sandbox's own fault again, so that a hung engine is waited for only once."""
        if self._fault and not isinstance(self._fault, SmokeTestFailed):
            raise GraderFault(str(self._fault), self._fault.hint)

    def smoke_test(self, afresh: bool) -> None:
        """Raise a `GraderFault` unless the toolchain works."""
        with self._lock:
            self.refuse_if_dead()
            if afresh or not self._tested:
                self._tested, self._vouched, self._fault = True, False, None
                try:
                    self._run_smoke_test()
                except GraderFault as fault:
                    self._fault = fault
            if self._fault:
                raise GraderFault(str(self._fault), self._fault.hint)

    def doubt(self, evidence: Evidence, files: Files) -> str:
        """Raise if a failure is ours or the author's. Otherwise give any reason for a review."""
        said = trouble(evidence)
        self.smoke_test(afresh=bool(said))
        if not evidence.failed_builds:
            return ""
        assignment, log = self._plan.assignment, _log(evidence)
        if _NOT_FOUND.search(log) and (lack := lacking_in(self._sandbox, assignment)):
            if missing_packages(assignment.packages):
                raise GraderFault(*lack)
            return lack[0]
        if said:
            return f"the build twice reported a fault of the machine, which works: {said}"
        if self._vouched and not first_error(log):
            return "other submissions build, but the Makefile could not be checked by itself"
        return _left_out(evidence, files, assignment)

    def _run_smoke_test(self) -> None:
        try:
            smoke_test(self._plan.assignment, self._sandbox)
        except SmokeTestFailed:
            good = self._known_good
            self._vouched = bool(good and collect(good, self._plan, self._sandbox).faultless)
            if not self._vouched:
                raise


def _log(evidence: Evidence) -> bytes:
    return b"\n".join(build.stdout for build in evidence.failed_builds)


def _left_out(evidence: Evidence, files: Files, given: Assignment) -> str:
    """Name a file that a failed build was not given, though the student counted on it."""
    withheld = {basename(name) for name in given.hidden if not given.provided.get(name)}
    if withheld and (needed := withheld & syntax.included_names(files.values())):
        return f"it includes {clip(min(needed))}, which the assignment keeps hidden"
    built = {name: evidence[build].succeeded for name, build in evidence.builds.items()}
    for program in (each for each in given.programs.values() if each.hidden and built[each.name]):
        if built.get(program.target) is False:
            return "it builds with the hidden tests, and fails only once they have been cut out"
    if b"undefined" not in _log(evidence).lower():
        return ""
    # A provided unit with a `main` of its own is some other program.
    units = (item for item in given.hidden.items() if item[0].endswith(syntax.COMPILED))
    files = {**files, **{name: data for name, data in units if not syntax.has_main(decode(data))}}
    missed = [
        {*unbuilt(files, given, target)} - {*to_link(files, given, target)}
        for target in given.targets.values()
    ]
    names = sorted(set.intersection(*missed))
    return f"the Makefile does not build {names[0]}, and no file includes it" if names else ""
