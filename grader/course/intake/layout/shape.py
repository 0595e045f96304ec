"""Tell one student's folder from a class, where no LMS has named anything.

A folder that holds the assignment's sources is one student's, unless two of its sub-folders each
hold them too. Where no file is named like a source, the entries' names decide, and real doubt
means a class: a class that is read as one student leaves people ungraded.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from posixpath import basename

from grader.course.intake.files import contents, names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.tree import TreeNode
from grader.course.intake.files.walk import StudentFile, walk
from grader.cpp import syntax

_SEARCHED_ENTRIES = 500
_SURELY_A_CLASS = 5
"""Nobody keeps this many copies of one assignment's work, however they are named."""
_OF_A_REPOSITORY = frozenset({".git", ".gitignore"})


def stem(node: TreeNode) -> str:
    """Return what a student would be called, if this node were one."""
    return node.name if node.kind == "folder" else names.split(node.name)[0]


def is_container(node: TreeNode) -> bool:
    """Tell whether a node is a folder, an archive, or a link that may stand for a folder."""
    if node.kind == "link":
        return names.extension(node.name) not in names.CODE | names.DOCUMENTS | {"md", "csv"}
    return node.kind == "folder" or node.is_archive


def may_hold_source(node: TreeNode, sources: Sequence[str]) -> bool:
    """Tell whether a node holds a source, or cannot be seen into cheaply, as an archive cannot."""
    return node.kind == "link" or any(
        item.node.is_archive
        or (item.fault and item.node.kind == "folder")
        or _reads_as_source(item, sources)
        for item in walk([StudentFile((node.name,), node)], None, _SEARCHED_ENTRIES)
        if not item.node.ignored
    )


def held(node: TreeNode, sources: Sequence[str]) -> set[str]:
    """List the sources that a folder or an archive has a file for, at any depth."""
    with Allowance() as allowance:
        items = walk([StudentFile((node.name,), node)], allowance, _SEARCHED_ENTRIES)
        return _named([item.node for item in items if item.is_file], sources)


def head_count(folder: TreeNode, listing: Sequence[TreeNode], sources: Sequence[str]) -> int:
    """Estimate how many students the entries of `folder` are, or return 0 if it is not a class."""
    entries = _Entries.of(listing, sources)
    is_repository = any(node.name in _OF_A_REPOSITORY for node in listing)
    is_named = names.suggests_class(stem(folder)) and not (is_repository and entries.own)
    if is_named and (count := _as_named(entries, sources)):
        return count
    if not all(contents.does_nothing(contents.first_text(node)) for node in entries.own):
        here = _named(entries.own, sources)
        count = _holding(here, entries.people, sources) + _grown_from_starter(entries)
        return count if count > 1 else _copies(here, entries, sources)

    # The sources may lie further down. Any at the top are a starter that nobody has filled in.
    if is_repository and _count(node for node in entries.containers if held(node, sources)) == 1:
        return 0
    homes = (node for node in entries.containers if _is_source_folder(node, sources))
    here = {source for node in homes for source in held(node, sources)}
    if here and not _holding(here, entries.people, sources):
        return _copies(here, entries, sources)
    return _by_names(entries, sources)


@dataclass(frozen=True)
class _Entries:
    own: list[TreeNode]
    """These files are named like the assignment's sources."""
    others: list[TreeNode]
    programs: list[TreeNode]
    """Each of these `others` could be a student's source, named after that student."""
    containers: list[TreeNode]
    people: list[TreeNode]
    """These `containers` could be named after a student, unlike `backup` or `src`."""

    @staticmethod
    def of(listing: Sequence[TreeNode], sources: Sequence[str]) -> _Entries:
        entries = _Entries([], [], [], [], [])
        for node in (node for node in listing if not node.ignored):
            is_personal = not names.is_project_part(stem(node), sources)
            if is_container(node):
                entries.containers.append(node)
                if is_personal:
                    entries.people.append(node)
            elif _named([node], sources):
                entries.own.append(node)
            else:
                entries.others.append(node)
                if is_personal and _may_be_whole(node, sources):
                    entries.programs.append(node)
        return entries


def _named(files: Sequence[TreeNode], sources: Sequence[str]) -> set[str]:
    """List the sources that some files are named like, apart from `_`, `-` and spaces."""
    spelled = {names.spelling(node.name) for node in files}
    return {
        source
        for source in sources
        if names.spelling(basename(source)) in spelled
        or any(names.is_wanted(node.name, [source]) for node in files)
    }


def _is_source_folder(node: TreeNode, sources: Sequence[str]) -> bool:
    """Tell whether a node is like `src` or `hw2`, or is where the assignment puts a source."""
    is_asked_for = any(source.startswith(f"{node.name}/") for source in sources)
    return node.kind == "folder" and (is_asked_for or names.is_generic(node.name, sources))


def _holding(wanted: set[str], containers: Iterable[TreeNode], sources: Sequence[str]) -> int:
    return _count(node for node in containers if wanted <= held(node, sources))


def _grown_from_starter(entries: _Entries) -> int:
    """Count the files that hold a source's code and as much again, as if it were their starter."""
    starter = " ".join(contents.first_text(node) for node in entries.own[:_SURELY_A_CLASS])
    words, has_main = syntax.tokens(starter), syntax.has_main(starter)

    def has_grown(node: TreeNode) -> bool:
        theirs = syntax.tokens(contents.first_text(node))
        is_larger = len(theirs) >= 2 * len(words) and set(words) <= set(theirs)
        return is_larger and contents.has_main(node) == has_main

    return _count(filter(has_grown, entries.programs))


def _copies(wanted: set[str], entries: _Entries, sources: Sequence[str]) -> int:
    """Count the sub-folders that hold the sources, if they are too many to be one student's."""
    count = _holding(wanted, entries.containers, sources)
    return count if count == _SURELY_A_CLASS else 0


def _as_named(entries: _Entries, sources: Sequence[str]) -> int:
    """Count the students in a folder that is named like a class, apart from a starter."""
    if not entries.own:
        loose = [node for node in entries.others if names.is_source(node.name, sources)]
        return _count(entries.containers + loose)
    has_main = any(map(contents.has_main, entries.own))
    count = _count(node for node in entries.programs if contents.has_main(node) == has_main)
    return count + _count(node for node in entries.people if may_hold_source(node, sources))


def _by_names(entries: _Entries, sources: Sequence[str]) -> int:
    """Count the students in a folder that has no source of its own."""
    files, people = entries.others, entries.people
    loose = [node for node in files if names.is_source(node.name, sources)]
    headers = {stem(node) for node in files if names.extension(node.name) in names.HEADERS}
    holders = _first(node for node in people if may_hold_source(node, sources))
    programs = _first(
        node for node in entries.programs if stem(node) not in headers or _stands_alone(node)
    )
    builds_here = _builds_here(files, sources)
    count = len({stem(node) for node in holders + programs})
    if count > 1 and (holders or not builds_here):
        return count
    whole = _count(node for node in entries.containers if held(node, sources))
    whole += _count(n for n in loose if _may_be_whole(n, sources) and contents.has_main(n))
    if whole >= _SURELY_A_CLASS:
        return whole
    if holders:
        is_project = len(people) == 1 and (builds_here or loose)
        return 0 if is_project else _count(people)
    only_essays = not whole and len(people) > 1 and all(map(_holds_document, people))
    return _count(people) if only_essays else 0


def _may_be_whole(node: TreeNode, sources: Sequence[str]) -> bool:
    """Tell whether a file could be a student's work: ada.cpp can, with ada.h, but not as two."""
    kinds = {names.likeness(source)[1] for source in sources}
    return len(kinds) == len(sources) and names.is_source(node.name, sources)


def _stands_alone(node: TreeNode) -> bool:
    return names.extension(node.name) in names.HEADERS or contents.has_main(node)


def _builds_here(nodes: Sequence[TreeNode], sources: Sequence[str]) -> bool:
    built = {names.split(source)[0] + ending for source in sources for ending in ("", ".exe", ".o")}
    signs = names.MAKEFILES | built | {"a.out"}
    return any(node.kind == "file" and node.name.lower() in signs for node in nodes)


def _reads_as_source(item: StudentFile, sources: Sequence[str]) -> bool:
    if names.is_source(item.name, sources) or names.is_wanted(item.name, sources):
        return True
    stems = (names.likeness(source)[0] for source in sources)
    return item.is_file and names.likeness(item.name)[0] in stems and contents.is_program(item.node)


def _holds_document(node: TreeNode) -> bool:
    return any(
        len(item.parts) == 1 and names.extension(item.name) in names.DOCUMENTS
        for item in walk([StudentFile((), node)], None, 0)
    )


def _first(candidates: Iterable[TreeNode]) -> list[TreeNode]:
    return list(itertools.islice(candidates, _SURELY_A_CLASS))


def _count(candidates: Iterable[TreeNode]) -> int:
    return len(_first(candidates))
