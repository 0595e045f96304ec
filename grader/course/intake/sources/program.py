"""Choose the sources to build from one attempt's files, or say why there are none."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.course.intake.files import contents, names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.names import is_wanted
from grader.course.intake.files.tree import TooLarge
from grader.course.intake.files.walk import StudentFile, walk
from grader.course.intake.hand_in import HandIn
from grader.course.intake.lms import canvas
from grader.course.intake.sources import choice, includes
from grader.course.intake.sources.unbuilt import find_unbuilt
from grader.cpp import syntax
from grader.files.decoding import is_utf8
from grader.model import Attempt, FileFate, Finding, Student, Submission, Wanted
from grader.text.shown import clip, decode, plural

OTHER_SOURCE = "another source was graded"

_NEVER_THEIRS = names.MAKEFILES | {"assignment.toml", "checker.py"}
_TESTS = re.compile(r"^\s*(TEST\w*|SCENARIO) *\(", re.M)  # their framework has a `main`
_MOST_SHOWN = 20
_MOST_ENTRIES = 200


class _Problem(Exception):
    def __init__(self, code: str, message: str, hint: str, found: Sequence[StudentFile]) -> None:
        super().__init__(message)
        self.finding = Finding(code, message, hint, detail=_listing(found), review=True)


def choose_sources(
    work: HandIn, wanted: Wanted, earlier: Sequence[StudentFile] = ()
) -> tuple[Submission, list[FileFate]]:
    """Make a submission that is nobody's yet, and say what became of each of the attempt's files.

    `earlier` holds the files of the student's earlier attempts.
    """
    with Allowance() as allowance:
        supplied = _NEVER_THEIRS | {names.folded(posixpath.basename(n)) for n in wanted.provided}
        supplied -= {names.folded(posixpath.basename(name)) for name in wanted.sources}
        items = [
            _as_supplied(item) if names.folded(item.name) in supplied else item
            for item in walk(work.items, allowance)
        ]
        try:
            chosen = _choose(work, items, wanted)
            whole = chosen | _further(work, items, wanted, chosen)
            files = _assemble(work, items, whole, wanted)
        except _Problem as problem:
            attempt = Attempt(names.printable(work.origin))
            empty = Submission(Student(""), {}, attempt, problem=problem.finding)
            return empty, _entries(items, (), "left for review")
        unbuilt = find_unbuilt(wanted, files, items, earlier)
    submission = Submission(
        Student(""),
        {name: file.data for name, file in files.items()},
        Attempt(next(iter(chosen.values())).path),
        notes=_notes(work, chosen, files),
        paths={name: file.item.path for name, file in files.items() if file.item.node.on_disk},
        doubts=(unbuilt,) if unbuilt else (),
    )
    used = [file.item for file in files.values()]
    return submission, _entries(items, used, "not part of the program")


def _as_supplied(item: StudentFile) -> StudentFile:
    return replace(item, node=replace(item.node, ignored="the assignment's own files are used"))


def _choose(work: HandIn, items: Sequence[StudentFile], asked: Wanted) -> dict[str, StudentFile]:
    sources = asked.sources
    files = [item for item in items if item.is_file]
    counted = work.upload.lms == canvas.LAYOUT
    found = {}
    for wanted in sources:
        others = {posixpath.basename(name) for name in sources} - {posixpath.basename(wanted)}
        free = [item for item in files if item.name not in others]
        found[wanted] = choice.by_name(wanted, free, canvas=counted)
        if others and not found[wanted]:
            alike = work.nearby().get(names.likeness(posixpath.basename(wanted)), ())
            beside = [item for item in alike if len(item.parts) <= len(items[0].parts)]
            found[wanted] = choice.by_name(wanted, beside, canvas=counted)

    # A file of another name is only a safe guess when it can stand for one thing, and when
    # nothing that we failed to open might hold the real one.
    unopened = [
        item
        for item in items
        if item.fault
        and (
            item.node.kind in ("file", "folder") or len(items) == 1 or is_wanted(item.name, sources)
        )
    ]
    for wanted in sources:
        kind = names.likeness(wanted)[1]
        rivals = [name for name in sources if name != wanted and names.likeness(name)[1] == kind]
        if unopened:
            found[wanted] = choice.current(found[wanted])
        elif all(found[name] for name in rivals):
            taken = {item for name in rivals for item in found[name]}
            spare = [item for item in files if not (item in taken or is_wanted(item.name, sources))]
            main = kind in names.UNITS and _needs_main(wanted, asked, found)
            if main and len(asked.programs) > 1:  # it may well have been left undone
                spare = [item for item in spare if contents.has_main(item.node)]
            found[wanted] = choice.by_kind(wanted, spare, found[wanted], main)

    missing = [wanted for wanted in sources if not found[wanted]]
    if missing and (len(asked.programs) < 2 or len(missing) == len(sources)):
        raise _missing(missing, items, unopened)
    for wanted, candidates in found.items():
        if len(candidates) > 1:
            message = f"{plural(len(candidates), 'different file')} could be {wanted}"
            hint = f"keep only the one to be graded, and name it {wanted}"
            raise _Problem("source-ambiguous", message, hint, candidates)
    return {wanted: candidates[0] for wanted, candidates in found.items() if candidates}


def _needs_main(source: str, wanted: Wanted, found: Mapping[str, Sequence[StudentFile]]) -> bool:
    """Tell whether a source must hold `main`, because no other file of its programs does."""
    fellows = {*wanted.sources, *wanted.provided}
    if len(wanted.programs) > 1:
        fellows = {name for each in wanted.programs if source in each for name in each} or fellows
    provided = {name: data for name, data in wanted.provided.items() if name in fellows}
    return _lacks_main(provided, [i for name in fellows - {source} for i in found.get(name, ())])


def _lacks_main(provided: Mapping[str, bytes], items: Collection[StudentFile]) -> bool:
    given = [decode(data) for name, data in provided.items() if syntax.is_code(name)]
    texts = (*given, *(contents.first_text(item.node) for item in items))
    return not (any(map(_TESTS.search, given)) or any(map(syntax.has_main, texts)))


def _further(
    work: HandIn, items: Sequence[StudentFile], wanted: Wanted, chosen: Mapping[str, StudentFile]
) -> dict[str, StudentFile]:
    if not wanted.patterns:
        return {}
    own = {os.path.abspath(item.node.path) for item in items}
    provided = {names.folded(posixpath.basename(name)) for name in wanted.provided}
    files = [item for item in items if item.is_file]
    for item in (item for alike in work.nearby().values() for item in alike):
        if os.path.abspath(item.node.path) not in own and names.folded(item.name) not in provided:
            files.append(item)
    main = _lacks_main(wanted.provided, chosen.values())
    return choice.further(wanted.patterns, files, chosen, main)


def _missing(
    missing: Sequence[str], items: Sequence[StudentFile], unopened: Sequence[StudentFile]
) -> _Problem:
    wanted = " and ".join(missing)
    message = f"{wanted} {'was' if len(missing) == 1 else 'were'} not found"
    hint = f"hand in {wanted} as plain text, alone or in a zip"
    if not unopened:
        return _Problem("source-missing", message, hint, items)
    first = unopened[0]
    code = "source-too-large" if isinstance(first.fault, TooLarge) else "source-missing"
    return _Problem(code, f"{message}: {first.shown} {first.fault}", hint, items)


def _assemble(
    work: HandIn, items: Sequence[StudentFile], chosen: Mapping[str, StudentFile], wanted: Wanted
) -> dict[str, includes.Placed]:
    try:
        return includes.assemble(chosen, includes.Resolver(items, work.nearby), wanted.provided)
    except includes.Unusable as error:
        message = f"{error.item.shown} {error.fault}"
        if isinstance(error.fault, TooLarge):
            hint = "check that it holds only the program's text"
            raise _Problem("source-too-large", message, hint, items) from None
        hint = "hand in the program's text, saved from a code editor as an ordinary file"
        raise _Problem("source-missing", message, hint, items) from None


def _notes(
    work: HandIn, chosen: Mapping[str, StudentFile], files: Mapping[str, includes.Placed]
) -> tuple[Finding, ...]:
    notes = []
    renamed = [
        f"{clip(file.item.name)} was graded as {name}"
        for name, file in files.items()
        if file.item.name != posixpath.basename(name)
        and not (work.named_after_student and name in chosen)
    ]
    if renamed:
        hint = "use the exact name, capitals included; this time it cost nothing"
        counted = (names.without_canvas_counter(f.item.name) == name for name, f in files.items())
        if work.upload.lms == canvas.LAYOUT and all(counted):
            hint = "Canvas adds a number to a name that it has seen before; this costs nothing"
        notes.append(_note("source-renamed", renamed, hint))
    recoded = [
        f"{clip(file.item.name)} was saved as UTF-16 or with a byte order mark, and converted"
        if is_utf8(file.data)
        else f"{clip(file.item.name)} is not UTF-8, and was built as it is"
        for file in files.values()
        if file.converted or not is_utf8(file.data)
    ]
    if recoded:
        notes.append(_note("source-encoding", recoded, "set your editor to save as plain UTF-8"))
    return tuple(notes)


def _note(code: str, messages: Sequence[str], hint: str) -> Finding:
    return Finding(code, messages[0], hint, count=len(messages), detail=tuple(messages[1:]))


def _listing(items: Sequence[StudentFile]) -> tuple[str, ...]:
    worth_showing = [
        item for item in items if (item.parts or item.fault) and not names.is_debris(item.name)
    ]
    lines = [
        f"found {item.shown}" + (f": {item.remark}" if item.remark else "")
        for item in worth_showing[:_MOST_SHOWN]
    ]
    if len(worth_showing) > _MOST_SHOWN:
        lines.append(f"and {len(worth_showing) - _MOST_SHOWN:,} more")
    return tuple(lines) or ("found no files",)


def _entries(
    items: Sequence[StudentFile], used: Collection[StudentFile], reason: str
) -> list[FileFate]:
    entries = [FileFate(item.path, "graded") for item in used]
    rest = [item for item in items if item not in used]
    for item in rest[:_MOST_ENTRIES]:
        is_rival = used and names.extension(item.name) in names.SOURCES
        why = item.remark or (OTHER_SOURCE if is_rival else reason)
        entries.append(FileFate(item.path, "ignored", why))
    if beyond := [item.node.path for item in rest[_MOST_ENTRIES:]]:
        folder = posixpath.dirname(posixpath.commonprefix(beyond)) or "."
        counted = f"{plural(len(beyond), 'more file')}: {reason}"
        entries.append(FileFate(names.printable(folder), "ignored", counted))
    return entries
