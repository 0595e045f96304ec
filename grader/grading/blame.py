"""Whether a failure may be laid at the student's door. Messages alone never decide it."""

from __future__ import annotations

import re
import threading
from posixpath import basename, splitext

from grader.assignment.makefile import globs
from grader.build.smoke_test import UnprovenFault, lacking_in, prove_toolchain
from grader.cpp.syntax import COMPILED
from grader.errors import GraderFault
from grader.grading.collect import Files, collect
from grader.grading.contract.check import Plan
from grader.grading.contract.evidence import Evidence
from grader.sandbox.base import Sandbox
from grader.sandbox.packages import missing_packages
from grader.text.shown import clip

# A source can print any of these, so they only call for another try and a fresh proof.
_TROUBLE = re.compile(
    rb"^(?:make(?:\[\d+\])?: (?:\*\*\* \[[^]\n]*\] Error 12[67]"
    rb"|[^\n]*Resource temporarily unavailable)|Makefile:\d+: \*\*\* |CMake Error"
    rb"|(?:g\+\+|collect2): fatal error: (?:cannot execute|cannot find|Killed|v?fork"
    rb"|ld terminated with signal 9))[^\n]*",
    re.MULTILINE,
)
_NOT_FOUND = re.compile(rb"No such file or directory|file not found|: not found")
_INCLUDED = re.compile(rb'#[ \t]*include[ \t]*"(?:[^"\n]{0,200}/)?([^"/\n]{1,200})"')


def trouble(evidence: Evidence) -> str | None:
    """What the failed build said that suggests a fault of the machine's."""
    found = _TROUBLE.search(_log(evidence))
    return clip(found[0], 200) if found else None


def _log(evidence: Evidence) -> bytes:
    return b"\n".join(build.stdout for build in evidence.failed_builds)


class Blame:
    """Shares one proof among the threads of a pass over the class.

    A `witness` is a submission that has built and run. It vouches for the toolchain where the
    makefile asks for more than the known-good program can give.
    """

    def __init__(self, plan: Plan, sandbox: Sandbox, witness: Files | None) -> None:
        self._plan, self._sandbox, self._witness = plan, sandbox, witness
        self._lock = threading.Lock()
        self._proof: list[str] | GraderFault | None = None
        self._vouched = False

    def refuse_if_dead(self) -> None:
        """So that a hung engine is not waited for once per student."""
        if isinstance(self._proof, GraderFault) and not isinstance(self._proof, UnprovenFault):
            raise GraderFault(str(self._proof), self._proof.hint)

    def prove(self, afresh: bool) -> list[str]:
        """Raise unless the toolchain works. Returns the sources that the makefile leaves out."""
        with self._lock:
            self.refuse_if_dead()
            if self._proof is None or afresh:
                self._vouched = False
                try:
                    self._proof = self._run_proof()
                except GraderFault as fault:
                    self._proof = fault
            if isinstance(self._proof, GraderFault):
                raise GraderFault(str(self._proof), self._proof.hint)
            return self._proof

    def doubt(self, evidence: Evidence, files: Files) -> str:
        """Raise if a failure is ours. Otherwise, say why a person should still look, if so."""
        said = trouble(evidence)
        left_out = self.prove(afresh=bool(said))
        if not evidence.failed_builds:
            return ""
        assignment, log = self._plan.assignment, _log(evidence)
        if _NOT_FOUND.search(log) and (lack := lacking_in(self._sandbox, assignment)):
            if missing_packages(assignment.packages):
                raise GraderFault(*lack)
            return lack[0]
        if said:
            return f"the build twice reported a fault of the machine, which works: {said}"
        if self._vouched:
            return "other submissions build, but the Makefile could not be checked by itself"
        if b"undefined" in log.lower():
            texts = (*files.values(), *assignment.all_provided.values())
            included = {name for text in texts for name in _INCLUDED.findall(text)}
            added = sorted(files.keys() - set(assignment.sources))
            unseen = [n for n in added if n.endswith(COMPILED) and n.encode() not in log]
            for name in (*left_out, *(() if globs(assignment.rules) else unseen)):
                # The proof cannot see into a static library, whose unused parts are not linked.
                stem = re.escape(splitext(basename(name))[0]).encode()
                archived = re.search(rb"^\S*\bar .*\b%b\." % stem, log, re.MULTILINE)
                if name in files and not archived and basename(name).encode() not in included:
                    return f"the Makefile does not build {name}, and no file includes it"
        return ""

    def _run_proof(self) -> list[str]:
        try:
            return prove_toolchain(self._plan.assignment, self._sandbox)
        except UnprovenFault:
            if self._witness and collect(self._witness, self._plan, self._sandbox).faultless:
                self._vouched = True
                return []
            raise
