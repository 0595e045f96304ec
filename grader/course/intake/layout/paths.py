"""Read each path on the command line as a class, or as one student who keeps their usual id."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from grader.course.intake import lms
from grader.course.intake.documents.matching import matches
from grader.course.intake.files import names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.archives import open_archive
from grader.course.intake.files.tree import Disk, TreeNode, Unreadable
from grader.course.intake.files.walk import Index, StudentFile, indexed, walk
from grader.course.intake.hand_in import HandIn, LmsLabel, Submitter
from grader.course.intake.layout import classes, shape, stated
from grader.course.intake.layout.classes import PathContents
from grader.course.intake.layout.papers import Papers
from grader.course.intake.lms import brightspace, canvas
from grader.errors import InputError
from grader.model import Wanted
from grader.text.shown import clip

_SOURCE_FOLDERS = ("src", "source")
_FOLDERS_ABOVE = 3
_NEARBY_ENTRIES = 1_000


class Reader:
    def __init__(
        self, disk: Disk, wanted: Wanted, allowance: Allowance, typed: Sequence[Path]
    ) -> None:
        """`typed` holds the documents that were named on the command line, beside a source."""
        self._disk, self._typed = disk, typed
        self._sources, self._documents = wanted.sources, wanted.documents
        self._allowance = allowance
        # A shell's `*` may name thousands of paths in one folder.
        self._labels = cache(self._labels_in)
        self._attempts = cache(self._attempts_in)
        self._papers = cache(self._papers_in)
        self._code = cache(self._code_in)
        self._headers = cache(self._headers_in)

    def read(self, paths: Sequence[Path], layout: str) -> PathContents:
        if layout == "auto":
            return self._detected(paths)
        return classes.combined([self._stated(path, layout) for path in paths])

    def _stated(self, path: Path, layout: str) -> PathContents:
        node = self._disk.root(path)
        if layout != "student":
            return stated.read_as(layout, node, self._sources, self._allowance)
        if node.kind == "file" and not node.is_archive:
            return _one_student(self._lone_file(path, node))
        return _one_student(classes.plain_work(shape.stem(node), [node]))

    def _detected(self, paths: Sequence[Path]) -> PathContents:
        """Read the paths. Files of one attempt stay together, even if a shell's `*` named each."""
        parts = []
        labelled: dict[Path, dict[TreeNode, LmsLabel]] = defaultdict(dict)
        in_folder = Counter(os.path.dirname(os.path.abspath(path)) for path in paths)
        for path in paths:
            node, place = self._disk.root(path), Path(os.path.abspath(path))
            if label := self._label(place):
                labelled[place.parent][node] = label
            elif len(paths) > 1 and self._is_stray(node):
                parts.append(PathContents((), [], [classes.stray(node)]))
            elif node.kind == "file" and not _is_packed(node):
                among_others = in_folder[str(place.parent)] > 1
                parts.append(_one_student(self._lone_file(path, node, among_others=among_others)))
            else:
                parts.append(self._unlabelled(path, node, alone=len(paths) == 1))
        for folder, labels in labelled.items():
            works = [
                replace(
                    work,
                    nearby=partial(self._same_attempt, folder, work),
                    beside=partial(self._attempt_files, folder, work),
                )
                for work in classes.labelled_works(labels)
            ]
            parts.append(PathContents(tuple(work.upload.lms for work in works), works))
        found = classes.combined(parts)
        return replace(found, works=_pooled(found.works))

    def _is_stray(self, node: TreeNode) -> bool:
        if node.kind == "folder":
            return self._disk.skips(node)
        is_work = node.is_archive or names.is_source(node.name, self._sources)
        return not (is_work or classes.is_hand_in(node, self._sources))

    def _unlabelled(self, path: Path, node: TreeNode, *, alone: bool) -> PathContents:
        # One path among several, as a shell's `*` gives them, may well be one student's.
        whole = alone or names.suggests_class(shape.stem(node))
        allowance = self._allowance.enter_context(Allowance(whole_class=whole))
        try:
            folder = open_archive(node, allowance) if node.kind == "file" else node
            found = classes.find_class(folder, self._sources, allowance)
        except Unreadable as fault:
            if not whole:
                allowance.close()
                return _one_student(classes.plain_work(shape.stem(node), [node]))
            hint = "download it again, or unpack it yourself and name the folder"
            raise InputError(
                f"{path} {fault}", hint if node.kind == "file" else "check its permissions"
            ) from None
        if found and not self._is_one_student(path, node, found):
            return found
        if alone and not (
            shape.may_hold_source(folder, self._sources) or self._has_answers(folder)
        ):
            raise _nothing_in(path, folder, self._sources)
        if node.is_archive and not whole:
            allowance.close()  # a class of archives would use up the files that may be open
            folder = node
        work = classes.plain_work(shape.stem(node), [folder])
        return _one_student(self._as_in_class(work, path, node))

    def _has_answers(self, folder: TreeNode) -> bool:
        return any(
            matches(each.name, glob) for each in folder.children() for glob in self._documents
        )

    def _is_one_student(self, path: Path, node: TreeNode, found: PathContents) -> bool:
        """Overrule a class of one where the folder is more likely that student's own wrapper."""
        if found.works and found.works[0].upload.lms:
            return False
        place = Path(os.path.realpath(path))
        if place in (Path(os.path.realpath(os.path.expanduser("~"))), place.parent):
            if any(names.is_wanted(child.name, self._sources) for child in node.children()):
                return True
            raise InputError(
                f"{place} is too broad a place to search for submissions",
                "name the file, folder or download to grade, or run this from inside the folder",
            )
        if len(found.works) > 1 or names.suggests_class(shape.stem(node)):
            return False
        if names.suggests_class(os.path.basename(os.path.dirname(found.works[0].origin))):
            return False
        is_repository = os.path.lexists(place / ".git")
        return node.kind == "file" or is_repository or names.suggests_class(place.parent.name)

    def _lone_file(self, path: Path, node: TreeNode, *, among_others: bool = False) -> HandIn:
        folder = Path(os.path.abspath(path)).parent
        inside = (folder.name,) if folder.name in _SOURCE_FOLDERS else ()
        top = Path(os.path.normpath(path.parent / "..")) if inside else path.parent
        work = replace(
            classes.plain_work(shape.stem(node), [node]),
            items=(StudentFile((*inside, node.name), node),),
            nearby=partial(self._code, top),
            beside=partial(self._beside, path, top, node),
        )
        credited = self._as_in_class(work, path, node)
        if among_others and credited is work:  # the sources beside it are classmates'
            return replace(work, nearby=partial(self._headers, top), named_after_student=True)
        return credited

    def _as_in_class(self, work: HandIn, path: Path, node: TreeNode) -> HandIn:
        """Credit work that lies inside a student's folder to that student."""
        place = Path(os.path.abspath(path))
        folder = place if node.kind == "folder" else place.parent
        for above in (folder, *folder.parents)[:_FOLDERS_ABOVE]:
            label = self._label(above)
            # Canvas makes no folders, so a far one only happens to be named in its way.
            if label and (above == folder or label.upload.lms != canvas.LAYOUT):
                return replace(work, upload=label.upload, order=label.order)
        common_names = {"main", *(names.likeness(source)[0] for source in self._sources)}
        if node.kind == "file" and names.likeness(node.name)[0] not in common_names:
            return work
        owner = folder.parent if folder.name in _SOURCE_FOLDERS else folder
        if node.kind == "file" and names.is_generic(owner.name, self._sources):
            owner = owner.parent  # ann/hw1/main.cpp and bob/hw1/main.cpp are not both hw1
        if not owner.name:
            return work
        return replace(work, upload=classes.plain_work(owner.name, [self._disk.root(owner)]).upload)

    def _label(self, path: Path) -> LmsLabel | None:
        """Read the LMS's name of a path, with its neighbours' receipts, metadata and namesakes."""
        if not lms.is_labelled(path.name, self._sources):
            return None
        known = self._labels(path.parent).get(path.name)
        return known[1] if known else None

    def _labels_in(self, folder: Path) -> dict[str, tuple[TreeNode, LmsLabel]]:
        try:
            nodes = list(self._disk.root(folder).children())
        except Unreadable:
            return {}
        labels = classes.read_labels(nodes, self._sources)
        return {node.name: (node, label) for node, label in labels.items()}

    def _attempts_in(self, folder: Path) -> dict[tuple[Submitter, ...], list[HandIn]]:
        """List each student's attempts in a folder, the latest first."""
        works = classes.labelled_works(dict(self._labels(folder).values()))
        by_student = defaultdict(list)
        for work in sorted(works, key=lambda work: work.order, reverse=True):
            by_student[work.upload.students].append(work)
        return by_student

    def _same_attempt(self, folder: Path, work: HandIn) -> Index:
        return _code(self._attempt_files(folder, work))

    def _attempt_files(self, folder: Path, work: HandIn) -> list[StudentFile]:
        items = (
            item
            for other in self._attempts(folder)[work.upload.students]
            if other.upload == work.upload or brightspace.in_one_sitting(other.upload, work.upload)
            for item in other.items
        )
        return list(walk(items, None, _NEARBY_ENTRIES))

    def _beside(self, path: Path, top: Path, source: TreeNode) -> list[StudentFile]:
        """List a lone source's papers. A document that was typed with it is one beyond doubt."""
        papers = self._papers(top).of(source)
        known = {item.node.path for item in papers}
        typed = (self._disk.root(each) for each in self._typed if each.parent == path.parent)
        return papers + [StudentFile((n.name,), n) for n in typed if n.path not in known]

    def _papers_in(self, folder: Path) -> Papers:
        items = walk([StudentFile((), self._disk.root(folder))], None, 0)
        return Papers((item.node for item in items if item.is_file), self._sources)

    def _code_in(self, folder: Path) -> Index:
        return _code(walk([StudentFile((), self._disk.root(folder))], None, _NEARBY_ENTRIES))

    def _headers_in(self, folder: Path) -> Index:
        return {key: alike for key, alike in self._code(folder).items() if key[1] == "h"}


def _one_student(work: HandIn) -> PathContents:
    return PathContents(("path per student",), [work])


def _is_packed(node: TreeNode) -> bool:
    """Tell whether a file is an archive, which a browser may have saved with no extension."""
    return node.is_archive or (
        not names.extension(node.name) and node.head().startswith(b"PK\x03\x04")
    )


def _pooled(works: Iterable[HandIn]) -> list[HandIn]:
    """Join paths to one student's work: without an LMS to date them, they are not two attempts."""
    pool: dict[object, tuple[HandIn, dict[str, StudentFile]]] = {}
    for work in works:
        _, items = pool.setdefault(work if work.upload.lms else work.upload, (work, {}))
        for item in work.items:
            items.setdefault(item.node.path, item)
    return [
        replace(first, items=tuple(items.values())) if len(items) > len(first.items) else first
        for first, items in pool.values()
    ]


def _code(items: Iterable[StudentFile]) -> Index:
    """Index only the C++ files: a source may include those, but none of the user's others."""
    files = (item for item in items if item.is_file)
    return indexed(item for item in files if names.extension(item.name) in names.CODE)


def _nothing_in(path: Path, folder: TreeNode, sources: Sequence[str]) -> InputError:
    seen = [clip(node.name) for node in folder.children() if not node.ignored]
    holds = f"holds {', '.join(seen[:5])}{', ...' if len(seen) > 5 else ''}" if seen else "is empty"
    return InputError(
        f"no submissions found: {'this folder' if path == Path() else path} {holds}",
        f"name {sources[0]}, a folder that holds it, a folder of students, or an LMS download",
    )
