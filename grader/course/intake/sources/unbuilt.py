"""Find the sources that a student handed in and we did not build, and whether that can matter."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal

from grader.course.intake.files import contents, names
from grader.course.intake.files.tree import CHUNK_BYTES
from grader.course.intake.files.walk import StudentFile
from grader.course.intake.sources import choice, includes
from grader.course.intake.sources.provided import brings_main
from grader.cpp import syntax
from grader.files.decoding import plain_source
from grader.model import STAKES, Doubt, Finding, Stake, Wanted
from grader.text.shown import clip, decode

_MOST_READ = 50
_MOST_SHOWN = 10


@dataclass(frozen=True)
class _Code:
    size: int
    role: Literal["tests", "program", "part"]
    is_blank: bool

    @staticmethod
    def of(text: str) -> _Code:
        size, is_blank = len(syntax.tokens(text)), contents.does_nothing(text)
        if contents.has_tests(text):
            return _Code(size, "tests", is_blank)
        return _Code(size, "program" if syntax.has_main(text) else "part", is_blank)


def find_unbuilt(
    wanted: Wanted,
    files: Mapping[str, includes.Placed],
    items: Sequence[StudentFile],
    earlier: Sequence[StudentFile],
) -> Doubt | None:
    """Note unbuilt sources among `items`, this attempt's files, and `earlier` attempts' files."""
    found = [*_beside(wanted, files, items), *_left_behind(wanted, files, items, earlier)]
    if not found:
        return None
    found.sort(key=lambda pair: -STAKES.index(pair[1]))
    first, *others = (message for message, _ in found)
    if len(others) > _MOST_SHOWN:
        others[_MOST_SHOWN:] = [f"and {len(others) - _MOST_SHOWN:,} more"]
    hint = (
        f"the program must be in {', '.join(wanted.sources)} and what is #included there; "
        "a test or draft of your own need not be built"
    )
    if wanted.patterns:
        hint = f"the program is {' and '.join(wanted.sources)}, with the other files beside it"
    note = Finding("source-not-built", first, hint, count=len(found), detail=tuple(others))
    return Doubt(note, found[0][1])


def _beside(
    wanted: Wanted, files: Mapping[str, includes.Placed], items: Sequence[StudentFile]
) -> Iterator[tuple[str, Stake]]:
    used = {file.item for file in files.values()}
    absent = {names.likeness(posixpath.basename(n))[0] for n in wanted.sources if n not in files}
    spare = [
        item
        for item in items
        if item not in used
        and (
            _may_be_work(item, wanted) or (item.is_file and names.likeness(item.name)[0] in absent)
        )
    ]
    if not spare:
        return
    known = {contents.first_text(item.node) for item in used}
    known |= {decode(plain_source(data[:CHUNK_BYTES])) for data in wanted.provided.values()}
    units = (
        file
        for name, file in files.items()
        if name in wanted.sources or name.endswith(syntax.COMPILED)
    )
    graded = [_Code.of(contents.first_text(file.item.node)) for file in units]
    for count, item in enumerate(spare):
        if item.fault or count >= _MOST_READ:
            why = f": it {item.fault}" if item.fault else ""
            yield f"{item.shown} was not built{why}", "if points are lost"
        elif (text := contents.first_text(item.node)) in known:
            continue
        elif item.node.ignored:  # a hidden file has its name
            yield f"{item.shown} was not built", "never"
        elif absent:
            yield f"{item.shown} was not built", "if points are lost"
        elif syntax.has_main(text) and _is_optional(item, wanted):
            # That may be under an #ifdef or in a class, and the rest of the file be needed.
            yield f"{item.shown} was not built: it has a `main` of its own", "if nothing runs"
        else:
            yield f"{item.shown} was not built", _stake(item, _Code.of(text), graded, wanted)


def _is_optional(item: StudentFile, wanted: Wanted) -> bool:
    allowed = any(fnmatchcase(item.name, posixpath.basename(glob)) for glob in wanted.optional)
    return allowed and not names.is_wanted(item.name, wanted.sources)


def _may_be_work(item: StudentFile, wanted: Wanted) -> bool:
    if item.fault:
        return item.node.kind in ("file", "folder") or names.is_source(item.name, wanted.sources)
    if names.is_debris(item.name):
        return False
    is_source = item.node.kind == "file" and names.is_source(item.name, wanted.sources)
    return is_source or (item.is_file and choice.is_misnamed(item))


def _stake(item: StudentFile, code: _Code, graded: Sequence[_Code], wanted: Wanted) -> Stake:
    """Judge whether a file could be the real program, in place of a graded one, or a part of it."""
    is_leftover = names.is_leftover(item.name)
    if is_leftover and code.role != "program":
        return "never"
    kept_aside = item.is_set_aside or names.is_set_aside(names.split(item.name)[0])
    least = 2 if kept_aside or is_leftover else 0.5
    alike = [own for own in graded if own.role == code.role]
    if not code.is_blank and any(code.size >= least * own.size for own in alike):
        return "if points are lost"
    # A student's own driver is no part of the program, unless their work may be in it.
    has_a_place = not brings_main(wanted.all_provided) or any(own.is_blank for own in graded)
    is_part = code.role == "part" or (code.role == "program" and not alike and has_a_place)
    return "if nothing runs" if is_part and code.size and not item.is_set_aside else "never"


def _left_behind(
    wanted: Wanted,
    files: Mapping[str, includes.Placed],
    items: Sequence[StudentFile],
    earlier: Sequence[StudentFile],
) -> Iterator[tuple[str, Stake]]:
    """Find files of earlier attempts, which a student may think that a later upload adds to."""
    seen = {
        names.likeness(name) for name in (*files, *wanted.all_provided, *(i.name for i in items))
    }
    named = set(map(names.likeness, _included(wanted, files))) if earlier else set()
    for item in earlier[:_MOST_READ]:
        key = names.likeness(item.name)
        if key in seen or not item.is_file or names.is_leftover(item.name):
            continue
        seen.add(key)
        message = f"{clip(item.name)} was not built: it is in an earlier attempt"
        if names.is_wanted(item.name, [name for name in wanted.sources if name not in files]):
            yield message, "if points are lost"
        elif key in named or (key[1] in names.UNITS and not contents.has_main(item.node)):
            yield message, "if nothing runs"


def _included(wanted: Wanted, files: Mapping[str, includes.Placed]) -> set[str]:
    texts = (*(file.data for file in files.values()), *wanted.provided.values())
    found = (include for data in texts for include in includes.included(decode(data)))
    return {posixpath.basename(include.name) for include in found}
