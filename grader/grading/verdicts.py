"""Each source's last verdict, so that a regrade with no change judges nothing again.

Entries are pickled: the cache also holds the runtime's programs, so it is already trusted as code.
"""

from __future__ import annotations

import hashlib
import pickle
from dataclasses import replace
from typing import NamedTuple

from grader.assignment.bundled import own_digest
from grader.files.cache import Cache
from grader.grading.authors_faults import Causes
from grader.grading.contract.check import Plan
from grader.grading.contract.verdict import Verdict
from grader.grading.unproven import Suspicion
from grader.model import digest_of
from grader.sandbox.base import Sandbox


class Judged(NamedTuple):
    verdict: Verdict
    faultless: bool
    """Whether its sources built and ran, and so can vouch for the toolchain."""
    causes: Causes
    suspicions: tuple[Suspicion, ...] = ()


class Verdicts:
    """A cache with one verdict for each source, which a later grading replaces."""

    def __init__(self, plan: Plan, sandbox: Sandbox, cache: Cache) -> None:
        given = replace(plan.assignment, checker=None, late=None)
        saved = [(case.as_saved, case.not_unicode, case.converted_input) for case in given.cases]
        rules = ascii((replace(plan, assignment=given), saved, sandbox.toolchain.identity))
        self._grounds = digest_of({own_digest(): rules.encode()}).encode()
        self._cache, self._sandbox = cache, sandbox.name

    def recall(self, digest: str) -> Judged | None:
        entry = self._cache.read(self._key(digest)) or b""
        if not entry.startswith(self._grounds):
            return None
        judged: Judged = pickle.loads(entry.removeprefix(self._grounds))
        return judged

    def keep(self, digest: str, judged: Judged | None) -> None:
        """Store the verdict for a source, or forget the last one if there is none to keep."""
        self._cache.write(self._key(digest), self._grounds + pickle.dumps(judged))

    def _key(self, digest: str) -> str:
        return hashlib.sha256(f"verdict {self._sandbox} {digest}".encode()).hexdigest()


def verdicts_for(plan: Plan, sandbox: Sandbox, cache: Cache) -> Verdicts | None:
    """Open the stored verdicts, unless an instructor's own checker could read any file."""
    given = plan.assignment
    if given.checker and not given.checker.is_bundled:
        return None
    return Verdicts(plan, sandbox, cache)
