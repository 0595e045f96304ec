"""Tell which of the files beside a lone source are its student's, and so may be their answers."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from grader.course.intake.files import names
from grader.course.intake.files.tree import TreeNode
from grader.course.intake.files.walk import StudentFile


class Papers:
    """These are one folder's loose files. One that may be a classmate's is nobody's."""

    def __init__(self, folder: Iterable[TreeNode], sources: Sequence[str]) -> None:
        self._files = [node for node in folder if node.kind == "file" and not node.ignored]
        self._sources = sources

    def of(self, source: TreeNode) -> list[StudentFile]:
        stem = names.split(source.name)[0]
        if names.is_wanted(source.name, self._sources) or len(self._by_stem) == 1:
            # A second main.cpp or answers.pdf, as in a folder of downloads, is somebody else's.
            copies = Counter(_original(node) for node in self._files)
            is_shared = copies[_original(source)] > 1
            own = [] if is_shared else [n for n in self._files if copies[_original(n)] == 1]
        else:
            own = self._by_stem.get(stem, [])
        return [StudentFile((node.name,), node) for node in own]

    @cached_property
    def _by_stem(self) -> dict[str, list[TreeNode]]:
        """Map each source's stem to the files named after it, such as `ada_answers.md`."""
        programs = (node.name for node in self._files if names.is_source(node.name, self._sources))
        found: dict[str, list[TreeNode]] = {names.split(name)[0]: [] for name in programs}
        for node in self._files:
            starts = (node.name[: gap.start()] for gap in re.finditer("[-_ .]", node.name))
            if stem := max((start for start in starts if start in found), key=len, default=""):
                found[stem].append(node)
        return found


def _original(node: TreeNode) -> tuple[str, str]:
    return names.likeness(node.name)[0], names.extension(node.name)
