"""Choose the sources to build from one attempt's files, or say why there are none."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.course.intake.documents.carrying import with_documents
from grader.course.intake.documents.finding import find_documents
from grader.course.intake.documents.spool import DocumentSpool
from grader.course.intake.files import contents, names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.names import is_wanted
from grader.course.intake.files.tree import TooLarge
from grader.course.intake.files.walk import StudentFile, walk
from grader.course.intake.hand_in import HandIn
from grader.course.intake.lms import canvas
from grader.course.intake.sources import choice, includes
from grader.course.intake.sources.ignoring import IGNORED, ignored_among
from grader.course.intake.sources.provided import brings_main, find_edits
from grader.course.intake.sources.unbuilt import find_unbuilt
from grader.files.decoding import is_utf8
from grader.model import Attempt, FileFate, Finding, Student, Submission, Wanted
from grader.text.shown import clip, plural

OTHER_SOURCE = "another source was graded"

DOCUMENT = "a document, kept for the markers"

_SUPPLIED = "the assignment's own files are used"
_NEVER_THEIRS = names.MAKEFILES | {"assignment.toml", "checker.py"}
_MOST_SHOWN = 20
_MOST_ENTRIES = 200


class _Problem(Exception):
    def __init__(self, code: str, message: str, hint: str, found: Sequence[StudentFile]) -> None:
        super().__init__(message)
        self.finding = Finding(code, message, hint, detail=_listing(found), review=True)


def choose_sources(
    work: HandIn, wanted: Wanted, earlier: Sequence[StudentFile], spool: DocumentSpool
) -> tuple[Submission, list[FileFate]]:
    """Make a submission that is nobody's yet, and say what became of each of the attempt's files.

    `earlier` holds the files of the student's earlier attempts.
    """
    with Allowance() as allowance:
        sent = list(walk(work.items, allowance))
        documents, taken = find_documents(work, sent, ignored_among(sent, wanted), wanted, spool)
        supplied = _supplied(work, sent, wanted, (*_NEVER_THEIRS, *wanted.all_provided))
        own = [_unused(item, _SUPPLIED) if item in supplied else item for item in sent]
        ignored = {item: _unused(item, IGNORED) for item in ignored_among(own, wanted)}
        for item, marked in zip(sent, own, strict=True):
            if item in taken:
                ignored[marked] = _unused(item, taken[item] or DOCUMENT)
        items = [ignored.get(item, item) for item in own]
        earlier = _without_ignored(earlier, wanted)
        try:
            chosen = _choose(work, items, wanted)
            whole = chosen | _further(work, items, wanted, chosen)
            files = _assemble(work, own, whole, wanted)
        except _Problem as problem:
            attempt = Attempt(names.printable(work.origin))
            empty = Submission(Student(""), {}, attempt, problem=problem.finding)
            return with_documents(empty, documents), _entries(items, (), "left for review", wanted)
        copies = {*_supplied(work, items, wanted, wanted.provided), *ignored.values()}
        doubts = (
            find_unbuilt(wanted, files, [item for item in items if item not in copies], earlier),
            find_edits(wanted, files, work, _without_ignored(sent, wanted), earlier),
        )
    submission = Submission(
        Student(""),
        {name: file.data for name, file in files.items()},
        Attempt(next(iter(chosen.values())).path),
        notes=_notes(work, chosen, {n: f for n, f in files.items() if f.item not in ignored}),
        paths={name: file.item.path for name, file in files.items() if file.item.node.on_disk},
        doubts=tuple(filter(None, doubts)),
    )
    used = [file.item for file in files.values()]
    items = [item if item in used else ignored.get(item, item) for item in own]
    return with_documents(submission, documents), _entries(
        items, used, "not part of the program", wanted
    )


def _supplied(
    work: HandIn, items: Sequence[StudentFile], wanted: Wanted, given: Collection[str]
) -> set[StudentFile]:
    """Select the files that bear a `given` name, or did until Canvas numbered them."""
    theirs = {names.folded(posixpath.basename(name)) for name in wanted.sources}
    ours = {names.folded(posixpath.basename(name)) for name in given} - theirs

    def is_ours(item: StudentFile) -> bool:
        name = names.folded(item.name)
        is_counted = work.upload.lms == canvas.LAYOUT and len(item.parts) == 1
        return name in ours or (
            is_counted and name not in theirs and names.without_canvas_counter(name) in ours
        )

    return set(filter(is_ours, items))


def _unused(item: StudentFile, reason: str) -> StudentFile:
    return replace(item, node=replace(item.node, ignored=reason))


def _without_ignored(items: Sequence[StudentFile], wanted: Wanted) -> list[StudentFile]:
    ignored = ignored_among(items, wanted)
    return [item for item in items if item not in ignored]


def _choose(work: HandIn, items: Sequence[StudentFile], asked: Wanted) -> dict[str, StudentFile]:
    sources = asked.sources
    files = [item for item in items if item.is_file]
    counted = work.upload.lms == canvas.LAYOUT
    found = {}
    for wanted in sources:
        others = {posixpath.basename(name) for name in sources} - {posixpath.basename(wanted)}
        # List_2.cpp is no copy of list.cpp where list_2.cpp is asked for too.
        longer = [name for name in others if names.resembles(name, posixpath.basename(wanted))]
        longer = [name for name in longer if len(name) > len(posixpath.basename(wanted))]
        free = [item for item in files if not (item.name in others or is_wanted(item.name, longer))]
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
    if unopened:
        found = {wanted: choice.current(named) for wanted, named in found.items()}
    else:
        _widen(found, [item for item in files if not is_wanted(item.name, sources)], asked)

    missing = [wanted for wanted in sources if not found[wanted]]
    if missing and (len(asked.programs) < 2 or len(missing) == len(sources)):
        raise _missing(missing, items, unopened)
    for wanted, candidates in found.items():
        if len(candidates) > 1:
            message = f"{plural(len(candidates), 'different file')} could be {wanted}"
            hint = f"keep only the one to be graded, and name it {wanted}"
            raise _Problem("source-ambiguous", message, hint, candidates)
    return {wanted: candidates[0] for wanted, candidates in found.items() if candidates}


def _widen(
    found: dict[str, list[StudentFile]], files: Sequence[StudentFile], asked: Wanted
) -> None:
    """Add files of other names. Spelling decides among sources of a kind, until one is left."""

    def rivals(wanted: str) -> list[str]:
        kind = names.likeness(wanted)[1]
        return [name for name in found if name != wanted and names.likeness(name)[1] == kind]

    def spare(wanted: str) -> tuple[list[StudentFile], bool]:
        taken = {item for name in rivals(wanted) for item in found[name]}
        free = [item for item in files if item not in taken]
        main = names.likeness(wanted)[1] in names.UNITS and _needs_main(wanted, asked, found)
        if main and len(asked.programs) > 1:  # it may well have been left undone
            free = [item for item in free if contents.has_main(item.node)]
        return free, main

    missing = {wanted for wanted in found if not found[wanted]}
    contested = [name for name in found if name in missing and missing.intersection(rivals(name))]
    for wanted in contested:
        free, main = spare(wanted)
        near = choice.by_spelling(wanted, asked.sources, free)
        found[wanted] = [item for item in near if main or not contents.has_main(item.node)]
    for wanted in found:
        if all(found[name] for name in rivals(wanted)) and not (
            wanted in contested and found[wanted]
        ):
            free, main = spare(wanted)
            found[wanted] = choice.by_kind(wanted, free, found[wanted], main)


def _needs_main(source: str, wanted: Wanted, found: Mapping[str, Sequence[StudentFile]]) -> bool:
    """Tell whether a source must hold `main`, because no other file of its programs does."""
    fellows = {*wanted.sources, *wanted.all_provided}
    if len(wanted.programs) > 1:
        fellows = {name for each in wanted.programs if source in each for name in each} or fellows
    provided = {name: data for name, data in wanted.all_provided.items() if name in fellows}
    return _lacks_main(provided, [i for name in fellows - {source} for i in found.get(name, ())])


def _lacks_main(provided: Mapping[str, bytes], items: Collection[StudentFile]) -> bool:
    return not (brings_main(provided) or any(contents.has_main(item.node) for item in items))


def _further(
    work: HandIn, items: Sequence[StudentFile], wanted: Wanted, chosen: Mapping[str, StudentFile]
) -> dict[str, StudentFile]:
    if not wanted.patterns:
        return {}
    own = {os.path.abspath(item.node.path) for item in items}
    provided = {names.folded(posixpath.basename(name)) for name in wanted.all_provided}
    files = [item for item in items if item.is_file]
    nearby = {} if work.named_after_student else work.nearby()
    for item in (item for alike in nearby.values() for item in alike):
        if os.path.abspath(item.node.path) not in own and names.folded(item.name) not in provided:
            files.append(item)
    main = _lacks_main(wanted.all_provided, chosen.values())
    return choice.further(wanted.patterns, _without_ignored(files, wanted), chosen, main)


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
    """Add what the chosen files include, even if that is ignored: the program needs it."""
    try:
        return includes.assemble(chosen, includes.Resolver(items, work.nearby), wanted)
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
    items: Sequence[StudentFile], used: Collection[StudentFile], reason: str, wanted: Wanted
) -> list[FileFate]:
    entries = [FileFate(item.path, "graded") for item in used]
    rest = [item for item in items if item not in used]
    for item in rest[:_MOST_ENTRIES]:
        is_rival = used and names.is_source(item.name, wanted.sources)
        why = item.remark or (OTHER_SOURCE if is_rival else reason)
        entries.append(FileFate(item.path, "ignored", why))
    if beyond := [item.node.path for item in rest[_MOST_ENTRIES:]]:
        folder = posixpath.dirname(posixpath.commonprefix(beyond)) or "."
        counted = f"{plural(len(beyond), 'more file')}: {reason}"
        entries.append(FileFate(names.printable(folder), "ignored", counted))
    return entries
