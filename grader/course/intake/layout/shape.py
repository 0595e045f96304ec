"""Tell one student's folder from a class, where no LMS has named anything.

In real doubt this says "class": a student who is read as a class sees an odd table, but a class
that is read as one student leaves people ungraded.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.course.intake.files import contents, names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.tree import TreeNode
from grader.course.intake.files.walk import StudentFile, walk

_SEARCHED_ENTRIES = 500
_SURELY_A_CLASS = 5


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


def head_count(folder: TreeNode, nodes: Sequence[TreeNode], sources: Sequence[str]) -> int:
    """Estimate how many students the entries of `folder` are, or return 0 if it is not a class."""
    loose = [
        node for node in nodes if node.kind != "folder" and names.is_source(node.name, sources)
    ]
    containers = [node for node in nodes if is_container(node)]
    survey = _Survey(
        loose,
        containers,
        programs=[node for node in loose if not names.is_project_part(stem(node), sources)],
        people=[node for node in containers if not names.is_project_part(stem(node), sources)],
        headers={stem(node) for node in nodes if names.extension(node.name) in names.HEADERS},
        builds_here=_builds_here(nodes, sources),
        named_as_class=names.suggests_class(stem(folder)),
    )
    if any(names.is_wanted(node.name, sources) for node in loose):
        return _beside_the_source(survey, sources)
    return _without_the_source(survey, sources)


@dataclass(frozen=True)
class _Survey:
    loose: list[TreeNode]
    containers: list[TreeNode]
    programs: list[TreeNode]
    """These `loose` sources could be named after a student."""
    people: list[TreeNode]
    """These `containers` could be named after a student."""
    headers: set[str]
    builds_here: bool
    named_as_class: bool


def _beside_the_source(survey: _Survey, sources: Sequence[str]) -> int:
    """Count students beside a wanted source, which is a student's own unless it seems a starter."""
    programs = _first(node for node in survey.programs if contents.has_main(node))
    count = len(programs) + _count(node for node in survey.people if may_hold_source(node, sources))
    if count >= _SURELY_A_CLASS or survey.named_as_class:
        return count
    own = tuple(names.likeness(source)[0] for source in sources)
    count = _count(node for node in survey.people if _holds_wanted(node, sources))
    if not survey.builds_here:
        count += _count(node for node in programs if not names.folded(node.name).startswith(own))
    return count if count > 1 else 0


def _without_the_source(survey: _Survey, sources: Sequence[str]) -> int:
    if survey.named_as_class:
        return _count(survey.containers + survey.loose)
    holders = _first(node for node in survey.people if may_hold_source(node, sources))
    programs = _first(
        node for node in survey.programs if stem(node) not in survey.headers or _stands_alone(node)
    )
    count = len({stem(node) for node in holders + programs})
    if count > 1 and (holders or not survey.builds_here):
        return count
    # However they are named, nobody keeps this many whole programs for one assignment.
    whole = _count(node for node in survey.containers if _holds_wanted(node, sources))
    whole += _count(node for node in survey.loose if contents.has_main(node))
    if whole >= _SURELY_A_CLASS:
        return whole
    if holders:
        is_project = len(survey.people) == 1 and (survey.builds_here or survey.loose)
        return 0 if is_project else _count(survey.people)
    only_essays = not whole and len(survey.people) > 1 and all(map(_holds_document, survey.people))
    return _count(survey.people) if only_essays else 0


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


def _holds_wanted(node: TreeNode, sources: Sequence[str]) -> bool:
    with Allowance() as allowance:
        items = walk([StudentFile((node.name,), node)], allowance, _SEARCHED_ENTRIES)
        return any(item.is_file and names.is_wanted(item.name, sources) for item in items)


def _holds_document(node: TreeNode) -> bool:
    return any(
        len(item.parts) == 1 and names.extension(item.name) in names.DOCUMENTS
        for item in walk([StudentFile((), node)], None, 0)
    )


def _first(candidates: Iterable[TreeNode]) -> list[TreeNode]:
    return list(itertools.islice(candidates, _SURELY_A_CLASS))


def _count(candidates: Iterable[TreeNode]) -> int:
    return len(_first(candidates))
