"""Digest a program's wrong output, so that markers can be told whose is the same."""

from __future__ import annotations

from collections.abc import Mapping

from grader.checks.run.endings import was_cut_off
from grader.grading.contract.check import Trial
from grader.model import digest_of
from grader.sandbox.execution import Execution


def wrong_output(trial: Trial, failed: Mapping[str, Execution]) -> str:
    """Digest which cases failed, and every byte that their runs wrote.

    The digest is empty if none failed, or if the whole of what one would write is not known.
    """
    parts: dict[str, bytes] = {}
    for case in trial.assignment.cases if failed else ():
        if not trial.can_run(case):
            parts[case.name] = b"not built"
        elif run := failed.get(case.name):
            names = [name for name in case.expected_files if name in run.fetched]
            written = {f"file {name}": run.fetched[name] for name in names}
            is_clipped = any(
                len(data) > trial.limits(case).output_bytes for data in written.values()
            )
            is_unread = not run.unfetched.keys().isdisjoint(case.expected_files)
            if is_clipped or is_unread or was_cut_off(trial, case, run):
                return ""
            written |= {"stdout": run.stdout, "stderr": run.stderr, "status": b"%d" % run.status}
            parts[case.name] = digest_of(written).encode()
    return digest_of(parts) if parts else ""
