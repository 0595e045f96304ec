"""From one attempt's files to the sources to build, or to the reason why there are none."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from grader.intake import choice, includes, lms, names
from grader.intake.shape import is_wanted
from grader.intake.tree import TooLarge
from grader.intake.walk import Item, walk
from grader.intake.work import Work
from grader.model import Entry, Finding
from grader.text import clip, plural

OTHER_SOURCE = "another source was graded"

_NEVER_THEIRS = names.MAKEFILES | {"assignment.toml", "checker.py"}
_MOST_SHOWN = 20
_MOST_ENTRIES = 200


@dataclass(frozen=True)
class Program:
    origin: str
    entries: tuple[Entry, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)
    paths: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[Finding, ...] = ()
    problem: Finding | None = None


class _Problem(Exception):
    def __init__(self, code: str, message: str, hint: str, found: Sequence[Item]) -> None:
        super().__init__(message)
        self.finding = Finding(code, message, hint, detail=_listing(found), review=True)


def read_program(work: Work, sources: Sequence[str], provided: Collection[str]) -> Program:
    with ExitStack() as stack:
        items = list(walk(work.items, None))
        # With every source in plain sight, an archive beside them is not worth unpacking.
        in_sight = {"/".join(item.parts) for item in items if item.is_file}
        if not in_sight.issuperset(sources):
            items = list(walk(items, stack))
        supplied = _NEVER_THEIRS | {names.folded(posixpath.basename(name)) for name in provided}
        supplied -= {names.folded(name) for name in sources}
        items = [
            _as_supplied(item) if names.folded(item.name) in supplied else item for item in items
        ]
        try:
            chosen = _choose(work, items, sources)
            files = _assemble(work, items, chosen, provided)
        except _Problem as problem:
            entries = _entries(items, (), "left for review")
            return Program(names.printable(work.origin), entries, problem=problem.finding)
    return Program(
        names.printable(chosen[sources[0]].node.path),
        _entries(items, [file.item for file in files.values()], "not part of the program"),
        {name: file.text.encode() for name, file in files.items()},
        {
            name: names.printable(file.item.node.path)
            for name, file in files.items()
            if file.item.node.on_disk
        },
        _notes(work, chosen, files),
    )


def _as_supplied(item: Item) -> Item:
    return replace(item, node=replace(item.node, ignored="the assignment's own files are used"))


def _choose(work: Work, items: Sequence[Item], sources: Sequence[str]) -> dict[str, Item]:
    files = [item for item in items if item.is_file]
    canvas = work.attempt.lms == lms.CANVAS
    found = {}
    for wanted in sources:
        others = {posixpath.basename(name) for name in sources} - {posixpath.basename(wanted)}
        free = [item for item in files if item.name not in others]
        found[wanted] = choice.by_name(wanted, free, canvas=canvas)
        if others and not found[wanted]:
            alike = work.nearby().get(names.likeness(posixpath.basename(wanted)), ())
            beside = [item for item in alike if len(item.parts) <= len(items[0].parts)]
            found[wanted] = choice.by_name(wanted, beside, canvas=canvas)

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
            found[wanted] = choice.by_kind(wanted, spare, found[wanted])

    if missing := [wanted for wanted in sources if not found[wanted]]:
        raise _missing(missing, items, unopened)
    for wanted, candidates in found.items():
        if len(candidates) > 1:
            message = f"{plural(len(candidates), 'different file')} could be {wanted}"
            hint = f"keep only the one to be graded, and name it {wanted}"
            raise _Problem("source-ambiguous", message, hint, candidates)
    return {wanted: candidates[0] for wanted, candidates in found.items()}


def _missing(missing: Sequence[str], items: Sequence[Item], unopened: Sequence[Item]) -> _Problem:
    wanted = " and ".join(missing)
    message = f"{wanted} {'was' if len(missing) == 1 else 'were'} not found"
    hint = f"hand in {wanted} as plain text, alone or in a zip"
    if not unopened:
        return _Problem("source-missing", message, hint, items)
    first = unopened[0]
    code = "source-too-large" if isinstance(first.fault, TooLarge) else "source-missing"
    return _Problem(code, f"{message}: {_shown(first)} {first.fault}", hint, items)


def _assemble(
    work: Work, items: Sequence[Item], chosen: Mapping[str, Item], provided: Collection[str]
) -> dict[str, includes.Placed]:
    try:
        return includes.assemble(chosen, includes.Library(items, work.nearby), provided)
    except includes.Unusable as error:
        message = f"{_shown(error.item)} {error.fault}"
        if isinstance(error.fault, TooLarge):
            hint = "check that it holds only the program's text"
            raise _Problem("source-too-large", message, hint, items) from None
        hint = "hand in the program's text, saved from a code editor as an ordinary file"
        raise _Problem("source-missing", message, hint, items) from None


def _notes(
    work: Work, chosen: Mapping[str, Item], files: Mapping[str, includes.Placed]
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
        if work.attempt.lms == lms.CANVAS and all(counted):
            hint = "Canvas adds a number to a name that it has seen before; this costs nothing"
        notes.append(_note("source-renamed", renamed, hint))
    recoded = [
        f"{clip(file.item.name)} was saved as {file.encoding}, and converted"
        for file in files.values()
        if file.encoding
    ]
    if recoded:
        notes.append(_note("source-encoding", recoded, "set your editor to save as plain UTF-8"))
    return tuple(notes)


def _note(code: str, messages: Sequence[str], hint: str) -> Finding:
    return Finding(code, messages[0], hint, count=len(messages), detail=tuple(messages[1:]))


def _shown(item: Item) -> str:
    return clip("/".join(item.parts) or item.node.name, 120)


def _listing(items: Sequence[Item]) -> tuple[str, ...]:
    worth_showing = [
        item for item in items if (item.parts or item.fault) and not names.is_debris(item.name)
    ]
    lines = [
        f"found {_shown(item)}" + (f": {item.remark}" if item.remark else "")
        for item in worth_showing[:_MOST_SHOWN]
    ]
    if len(worth_showing) > _MOST_SHOWN:
        lines.append(f"and {len(worth_showing) - _MOST_SHOWN:,} more")
    return tuple(lines) or ("found no files",)


def _entries(items: Sequence[Item], used: Collection[Item], reason: str) -> tuple[Entry, ...]:
    entries = [Entry(names.printable(item.node.path), "graded") for item in used]
    rest = [item for item in items if item not in used]
    for item in rest[:_MOST_ENTRIES]:
        is_rival = used and names.extension(item.name) in names.SOURCES
        why = item.remark or (OTHER_SOURCE if is_rival else reason)
        entries.append(Entry(names.printable(item.node.path), "ignored", why))
    if beyond := [item.node.path for item in rest[_MOST_ENTRIES:]]:
        folder = posixpath.dirname(posixpath.commonprefix(beyond)) or "."
        counted = f"{plural(len(beyond), 'more file')}: {reason}"
        entries.append(Entry(names.printable(folder), "ignored", counted))
    return tuple(entries)
