"""List one student's files, through their folders and archives, within bounds."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.course.intake.files import limits, names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.archives import open_archive
from grader.course.intake.files.tree import TooLarge, TreeNode, Unreadable
from grader.text.shown import clip

_NEVER_OPENED = {
    "link": "is a link, and links are never followed",
    "special": "is not an ordinary file",
}


@dataclass(frozen=True, slots=True, eq=False)
class StudentFile:
    """A student's file is a node, with the place where its student had it."""

    parts: tuple[str, ...]
    """The path's parts lack any prefix that an LMS added. The student's own folder has none."""
    node: TreeNode
    fault: Unreadable | None = None
    """This says why the file was not looked into."""

    @property
    def name(self) -> str:
        return self.parts[-1] if self.parts else self.node.name

    @property
    def folder(self) -> tuple[str, ...]:
        return self.parts[:-1]

    @property
    def is_set_aside(self) -> bool:
        """Tell whether the file is in a folder such as `old` or `build`."""
        return any(map(names.is_set_aside, self.folder))

    @property
    def path(self) -> str:
        """Spell the node's path as results store it."""
        return names.printable(self.node.path)

    @property
    def shown(self) -> str:
        return clip("/".join(self.parts) or self.node.name, 120)

    @property
    def is_file(self) -> bool:
        return self.node.kind == "file" and not self.node.ignored and self.fault is None

    @property
    def remark(self) -> str:
        """Say why the file cannot be used, if that is known without reading it."""
        if self.node.ignored or self.fault:
            return self.node.ignored or f"it {self.fault}"
        return "an empty folder" if self.node.kind == "folder" else ""


Index = Mapping[tuple[str, str], Sequence[StudentFile]]
"""An index groups files by the `names.likeness` of their names."""


def indexed(items: Iterable[StudentFile]) -> Index:
    index = defaultdict(list)
    for item in items:
        if item.node.kind != "folder" and not item.node.ignored:
            index[names.likeness(item.name)].append(item)
    return index


def walk(
    roots: Iterable[StudentFile], allowance: Allowance | None, most: int = limits.STUDENT_ENTRIES
) -> Iterator[StudentFile]:
    """Yield everything that is not a folder with contents, the shallowest first.

    Archives are opened if there is an `allowance` for that.
    """
    queue = deque((item, 0) for item in roots)
    listed = opened = 0
    while queue:
        item, nesting = queue.popleft()
        node = item.node
        is_archive = node.kind == "file" and names.extension(item.name) in names.ARCHIVES
        if node.kind in _NEVER_OPENED and not node.ignored:
            yield StudentFile(item.parts, node, Unreadable(_NEVER_OPENED[node.kind]))
            continue
        if node.ignored or item.fault or not (node.kind == "folder" or (is_archive and allowance)):
            yield item
            continue
        try:
            if listed > most or len(item.parts) >= limits.STUDENT_DEPTH:
                raise TooLarge("lies beyond the number or depth of files that we search")
            if is_archive and allowance:
                opened, nesting = opened + 1, nesting + 1
                if opened > limits.STUDENT_ARCHIVES or nesting > limits.ARCHIVE_NESTING:
                    raise TooLarge("lies beyond the number or depth of archives that we open")
                node = open_archive(node, allowance)
            children = list(node.children())
        except Unreadable as fault:
            bare = type(fault)(str(fault))  # without what it had read
            yield StudentFile(item.parts, item.node, bare)
            continue
        if not children:
            yield StudentFile(item.parts, node)
        listed += len(children)
        queue.extend((StudentFile((*item.parts, child.name), child), nesting) for child in children)
