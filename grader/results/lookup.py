"""Finding the student whom a person means."""

from __future__ import annotations

from grader.errors import InputError
from grader.files.settings import suggestion
from grader.model import ClassResults, Result


def find_result(results: ClassResults, wanted: str) -> Result:
    """By id, or else by a name or alias that only one student has."""
    for result in results.submissions:
        if result.id == wanted:
            return result
    matches = [
        result
        for result in results.submissions
        if wanted.casefold()
        in (key.casefold() for key in (result.id, result.name or result.id, *result.aliases))
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        ids = ", ".join(result.id for result in matches)
        raise InputError(
            f"{wanted} could be more than one student", f"give one of these ids: {ids}"
        )
    hint = suggestion(wanted, (result.id for result in results.submissions), "ids")
    raise InputError(f"no student has the id {wanted}", hint)
