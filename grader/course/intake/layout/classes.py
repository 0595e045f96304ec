"""Find the class in a folder or archive, and divide its entries among the students."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grader.course.intake import lms
from grader.course.intake.files import names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.archives import open_archive
from grader.course.intake.files.tree import TreeNode, Unreadable
from grader.course.intake.files.walk import StudentFile, indexed
from grader.course.intake.hand_in import HandIn, LmsLabel, Submitter, Upload
from grader.course.intake.layout import shape
from grader.course.intake.layout.papers import Papers
from grader.course.intake.lms import canvas, gradescope
from grader.errors import InputError
from grader.model import FileFate

FOLDERS = "folder per student"
ARCHIVES = "archive per student"
FILES = "file per student"

_PLAIN = frozenset({FOLDERS, ARCHIVES, FILES})
MOST_WRAPPERS = 4
_MOST_DOWNLOADS = 20


@dataclass(frozen=True)
class PathContents:
    """These are the hand-ins and other files that one path on the command line holds."""

    layouts: tuple[str, ...]
    works: Sequence[HandIn]
    strays: Sequence[FileFate] = ()
    head_count: int = 0
    """This counts the students who showed it to be a class, and is 0 for one student's work."""


def combined(parts: Sequence[PathContents], strays: Iterable[FileFate] = ()) -> PathContents:
    return PathContents(
        tuple(dict.fromkeys(layout for part in parts for layout in part.layouts)),
        [work for part in parts for work in part.works],
        [*strays, *(entry for part in parts for entry in part.strays)],
        sum(part.head_count for part in parts),
    )


def stray(node: TreeNode, reason: str = "no student's work") -> FileFate:
    return FileFate(names.printable(node.path), "ignored", node.ignored or reason)


def find_class(
    folder: TreeNode, sources: Sequence[str], allowance: Allowance, wrappers: int = 0
) -> PathContents | None:
    """Find a class in `folder`. Return None if it looks like one student's, or like nobody's."""
    listing = list(folder.children())
    nodes = [node for node in listing if not node.ignored]
    labels = read_labels(nodes, sources)
    if _is_download(nodes, labels, sources):
        layout = next(iter(labels.values())).upload.lms
        return divide(listing, labels, sources, layout, len(labels))

    if wrappers < MOST_WRAPPERS and (
        inner := _wrapped(folder, nodes, sources, allowance, wrappers)
    ):
        return combined(list(inner.values()), (stray(n) for n in listing if n not in inner))
    if not (count := shape.head_count(folder, listing, sources)):
        return None
    kinds = [_layout_of(node, sources) for node in nodes if not names.is_wanted(node.name, sources)]
    layout = max((FOLDERS, ARCHIVES, FILES), key=kinds.count)
    return divide(listing, labels, sources, layout, count)


def read_labels(nodes: Sequence[TreeNode], sources: Sequence[str]) -> dict[TreeNode, LmsLabel]:
    """Read an LMS's names, but take no class in `csci_501_2026_fall.zip` for one Canvas upload."""
    labels = lms.labels(nodes, sources)
    if len(labels) == 1:
        [(node, label)] = labels.items()
        if label.upload.lms == canvas.LAYOUT and _holds_class(node, sources):
            return {}
    return labels


def _holds_class(node: TreeNode, sources: Sequence[str]) -> bool:
    with Allowance() as allowance:
        try:
            opened = open_archive(node, allowance) if node.is_archive else node
            listing = list(opened.children())
        except Unreadable:
            return False
        nodes = [child for child in listing if not child.ignored]
        students = {label.upload.students for label in lms.labels(nodes, sources).values()}
        return len(students) > 1 or shape.head_count(opened, listing, sources) > 2


def _is_download(
    nodes: Sequence[TreeNode], labels: Mapping[TreeNode, LmsLabel], sources: Sequence[str]
) -> bool:
    others = [node for node in nodes if node not in labels and _layout_of(node, sources)]
    students = {label.upload.students for label in labels.values()}
    # Test data called case_1_2_in.txt, or a photograph, is named like a Canvas upload.
    if any(names.is_wanted(node.name, sources) for node in others):
        students = {each.upload.students for n, each in labels.items() if _layout_of(n, sources)}
    unmistakable = any(
        label.upload.lms != canvas.LAYOUT or names.is_wanted(label.file_name, sources)
        for label in labels.values()
    )
    return len(labels) >= max(len(others), 1) and (unmistakable or len(students) > 1 or not others)


def _layout_of(node: TreeNode, sources: Sequence[str]) -> str:
    if shape.is_container(node):
        return ARCHIVES if node.is_archive else FOLDERS
    return FILES if names.is_source(node.name, sources) else ""


def _wrapped(
    folder: TreeNode,
    nodes: Sequence[TreeNode],
    sources: Sequence[str],
    allowance: Allowance,
    wrappers: int,
) -> dict[TreeNode, PathContents]:
    """Return the classes inside `folder`, if it is only a wrapper around them."""
    containers = [node for node in nodes if shape.is_container(node)]
    loose = [node for node in nodes if _layout_of(node, sources) == FILES]
    if len(containers) > _MOST_DOWNLOADS or not all(
        names.is_wanted(n.name, sources) for n in loose
    ):
        return {}
    alone = len(containers) == 1
    # Two programs in the only folder of "submissions" are one student's two tries.
    enough = 3 if folder.on_disk and names.suggests_class(folder.name) else 2
    inner, beside_sources, beyond_doubt = {}, bool(loose), True
    for node in containers:
        found = _class_in(node, sources, allowance, wrappers + 1, alone=alone)
        if found is None and names.is_project_part(shape.stem(node), sources):
            beside_sources = beside_sources or shape.may_hold_source(node, sources)
            continue
        if found is None:
            return {}
        from_lms, several = not _PLAIN.issuperset(found.layouts), len(found.works) > 1
        is_class = (from_lms and (alone or several)) or (alone and found.head_count >= enough)
        if not (is_class or names.suggests_class(shape.stem(node))):
            return {}
        is_named = "submissions" in node.name.lower() or (
            names.suggests_class(shape.stem(node)) and bool(shape.held(node, sources))
        )
        beyond_doubt &= several and (from_lms or is_named)
        inner[node] = found
    # The sources beside a class are the instructor's. Beside `class/notes.cpp` they are not.
    return inner if beyond_doubt or not beside_sources else {}


def _class_in(
    node: TreeNode, sources: Sequence[str], outer: Allowance, wrappers: int, *, alone: bool
) -> PathContents | None:
    """Look for a class in a node. It may be one student's, whose faults must stop nobody."""
    whole = outer.whole_class and (alone or names.suggests_class(shape.stem(node)))
    allowance = outer.enter_context(Allowance(whole_class=whole)) if outer.whole_class else outer
    found = None
    try:
        opened = open_archive(node, allowance) if node.is_archive else node
        found = find_class(opened, sources, allowance, wrappers)
    except Unreadable:
        pass
    except InputError:
        if whole and alone:
            raise
    if found is None and allowance is not outer:
        allowance.close()
    return found


def divide(
    listing: Sequence[TreeNode],
    labels: Mapping[TreeNode, LmsLabel],
    sources: Sequence[str],
    layout: str,
    head_count: int,
) -> PathContents:
    rest = [node for node in listing if node not in labels]
    leaders = [node for node in rest if not node.ignored and _is_student(node, layout, sources)]
    groups: dict[str, list[TreeNode]] = {shape.stem(node): [] for node in leaders}
    strays, headers = [], []
    for node in rest:
        if not node.ignored and shape.stem(node) in groups:
            groups[shape.stem(node)].append(node)
        elif names.is_wanted(node.name, sources):
            strays.append(stray(node, "outside every student's work, so taken for a starter file"))
        else:
            strays.append(stray(node))
            if node.kind == "file" and names.extension(node.name) in names.HEADERS:
                headers.append(StudentFile((node.name,), node))
    works = labelled_works(labels)
    shared, papers = indexed(headers), Papers(rest, sources)
    for key, nodes in groups.items():
        work = plain_work(key, nodes)
        if not any(map(shape.is_container, nodes)):
            beside = partial(papers.of, nodes[0]) if layout == FILES else tuple
            work = replace(work, nearby=lambda: shared, beside=beside, named_after_student=True)
        works.append(work)
    return PathContents((layout,), works, strays, head_count)


def _is_student(node: TreeNode, layout: str, sources: Sequence[str]) -> bool:
    """Tell whether an entry is a student. In doubt it is, since a missing row costs a grade."""
    if shape.is_container(node):
        return layout in _PLAIN or shape.may_hold_source(node, sources)
    if names.is_source(node.name, sources):
        return layout == FILES or not names.is_wanted(node.name, sources)
    return layout in (FILES, ARCHIVES) and is_hand_in(node, sources)


def is_hand_in(node: TreeNode, sources: Sequence[str]) -> bool:
    """Tell whether a loose file could be what a student sent in place of a source."""
    stem, extension = names.split(node.name)
    is_ours = names.is_course_paper(stem) or names.is_project_part(stem, sources)
    return extension in names.DOCUMENTS | {"c"} and not is_ours


def plain_work(key: str, nodes: Sequence[TreeNode]) -> HandIn:
    """Make the hand-in of a student who is known only by the name of a folder or file."""
    main = min(nodes, key=lambda node: (node.kind != "folder", not shape.is_container(node)))
    where = os.path.dirname(os.path.abspath(main.path))
    student = Submitter(
        names.readable(key) or "submission", (where, key), qualifier=os.path.basename(where)
    )
    items = tuple(
        StudentFile(() if node.kind == "folder" else (node.name,), node) for node in nodes
    )
    return HandIn(Upload((student,)), main.path, items)


def labelled_works(labels: Mapping[TreeNode, LmsLabel]) -> list[HandIn]:
    attempts: dict[tuple[Upload, str], list[TreeNode]] = defaultdict(list)
    for node, label in labels.items():
        # Gradescope has one folder for each attempt, whether or not it dates them.
        apart = node.name if label.upload.lms == gradescope.LAYOUT else ""
        attempts[label.upload, apart].append(node)
    return [
        HandIn(
            upload,
            min(nodes, key=lambda node: bool(labels[node].ignored)).path,
            tuple(_labelled_item(node, labels[node]) for node in nodes),
            max(labels[node].order for node in nodes),
        )
        for (upload, _), nodes in attempts.items()
    ]


def _labelled_item(node: TreeNode, label: LmsLabel) -> StudentFile:
    if label.ignored:
        node = replace(node, ignored=label.ignored)
    if node.kind == "folder" and not label.file_name:
        return StudentFile((), node)
    return StudentFile((label.file_name or node.name,), node)
