"""Import the marks of any number of files, whole or not at all, for `grader import`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.course.marking.decide import signed
from grader.course.marking.importing.claims import Claim, ImportSummary, Problem, Remark
from grader.course.marking.importing.merging import Merger
from grader.course.marking.importing.pages import read_page
from grader.course.marking.importing.rows import read_rows
from grader.course.store.decisions import Log
from grader.course.store.documents import commentable
from grader.course.store.folder import OutFolder
from grader.errors import InputError
from grader.files.decoding import read_text
from grader.model import ClassResults

MOST_BYTES = 20_000_000
MOST_ENTRIES = 500
"""One import may say this many things about one student."""


class Refused(InputError):
    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("nothing was imported")
        self.problems = problems


def import_marks(
    folder: OutFolder,
    paths: Sequence[Path],
    author: str = "",
    prefer: Sequence[str] = (),
    set_aside: bool = False,
) -> tuple[ImportSummary, ClassResults]:
    """Import the files. With `set_aside`, the summary's problems are those that were got past."""
    outcome, importer = ImportSummary(), signed()
    preferred = {name.casefold() for name in prefer}

    def merged(results: ClassResults, log: Log) -> Log:
        claims: dict[str, list[Claim]] = {}
        for path in dict.fromkeys(paths):
            for each in _read(path, results, author):
                if isinstance(each, Problem):
                    outcome.problems.append(each)
                elif isinstance(each, Remark):
                    outcome.remarks.append(each)
                else:
                    claims.setdefault(each.student, []).append(each)
        changed = dict(log)
        for result in (each for each in results.submissions if each.id in claims):
            if (count := len({claim.thread for claim in claims[result.id]})) > MOST_ENTRIES:
                problem = (
                    f"there are {count:,} entries on {result.id}, and the most is {MOST_ENTRIES}"
                )
                outcome.problems.append(Problem(problem, "is the column of ids the right one?"))
                continue
            earlier, sources = list(log.get(result.id, ())), commentable(folder.path, result)
            merger = Merger(result, earlier, sources, importer, preferred, outcome)
            merger.merge(claims[result.id])
            changed[result.id] = merger.log
        if not all(set_aside and problem.can_wait for problem in outcome.problems):
            raise Refused(outcome.problems)
        return changed

    return outcome, folder.decide(merged)


def _read(path: Path, results: ClassResults, author: str) -> Iterator[Claim | Problem | Remark]:
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"{path} is over {MOST_BYTES // 10**6} MB: too large to hold marks")
        start = read_text(data[:400]).lstrip()
        if start.lower().startswith("<!doctype html"):
            hint = 'its marker must press "Save to a file" there, and send you the .json file'
            raise InputError(f"{path} is a web page, which holds no marks", hint)
        if start.startswith("{") or path.suffix.lower() == ".json":
            yield from read_page(str(path), read_text(data), results)
        else:
            yield from read_rows(str(path), data, results, author)
    except OSError as error:
        yield Problem(f"cannot read {path}: {error.strerror}")
    except InputError as error:
        yield Problem(str(error), error.hint)
