"""Find the decisions that need another look."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from grader.course.store import backup, overrides
from grader.course.store.applying import marks_unused
from grader.files.settings import suggestion
from grader.model import ClassResults
from grader.text.shown import plural

_MOST_NAMED = 10


def doubtful_decisions(results: ClassResults, overrides_path: Path) -> Iterator[backup.Notice]:
    ids = [result.id for result in results.submissions]
    unknown = sorted(overrides.read_overrides(overrides_path).keys() - set(ids))
    for student in unknown[:_MOST_NAMED]:
        problem = f"{overrides_path} has an entry for {student}, who is not in the results"
        yield problem, suggestion(student, ids, "ids")
    if more := unknown[_MOST_NAMED:]:
        yield (
            f"{len(more):,} more of its ids are not there either",
            "is it another class's file?",
        )
    for result in results.submissions:
        if result.override_is_stale:
            problem = f"the source or total of {result.id} has changed since its override"
            yield problem, "give the override again to confirm it, or --remove it"
    unused = Counter(m.criterion for result in results.submissions for m in marks_unused(result))
    for name, count in unused.items():
        problem = f"{name} has left the rubric, with {plural(count, 'mark')} on it"
        yield problem, "marks count again if that name returns; or `grader withdraw` them"
