"""Read a path in the layout that the user has stated with --layout."""

from __future__ import annotations

from collections.abc import Sequence

from grader.course.intake import lms
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.archives import open_archive
from grader.course.intake.files.tree import TreeNode, Unreadable
from grader.course.intake.layout import classes, shape
from grader.course.intake.layout.classes import PathContents
from grader.errors import InputError


def read_as(
    layout: str, node: TreeNode, sources: Sequence[str], allowance: Allowance
) -> PathContents:
    """Read a node as an LMS's download, or as a "class" with one named entry per student."""
    folder = node
    try:
        for _ in range(classes.MOST_WRAPPERS):
            folder = open_archive(folder, allowance) if folder.is_archive else folder
            listing = list(folder.children()) if folder.kind == "folder" else [folder]
            nodes = [child for child in listing if not child.ignored]
            inner = [child for child in nodes if shape.is_container(child)]
            if layout == "class":
                # An archive of a folder holds that folder, and a folder on disk is meant as it is.
                if folder is node or len(nodes) != 1 or not inner:
                    return classes.divide(listing, {}, sources, classes.FOLDERS, len(nodes))
                node = folder = inner[0]
            elif labels := lms.READERS[layout](nodes, sources):
                name = next(iter(labels.values())).upload.lms
                return classes.divide(listing, labels, sources, name, len(labels))
            elif len(inner) == 1:
                folder = inner[0]
    except Unreadable as fault:
        raise InputError(f"{folder.path} {fault}", "download it again") from None
    raise InputError(
        f"nothing in {node.path} is named as {layout.title()} names it",
        "give the download as it came, or choose another --layout",
    )
