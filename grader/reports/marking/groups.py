"""Find the students whose wrong output is the same."""

from __future__ import annotations

from collections.abc import Iterable

from grader.model import Result


def groups_of(results: Iterable[Result]) -> list[list[Result]]:
    """List each group of two or more, the largest first. Each was graded by the same rules."""
    alike: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        if digest := max(criterion.wrong_output for criterion in result.criteria):
            alike.setdefault((result.assignment_digest, digest), []).append(result)
    return sorted((group for group in alike.values() if group[1:]), key=len, reverse=True)
