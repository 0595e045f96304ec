"""Keep what a build made beside its program, and put that back for each run."""

from __future__ import annotations

import os

from . import folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    Tree = dict[str, bytes | str]
    """A tree maps paths to a file's content or a link's target. A folder's path ends in `/`."""
    Edits = dict[str, tuple[bytes, bytes]]
    """Each file that a build changed in place has its content before and after."""

_INTERMEDIATE = (".o", ".a", ".d", ".gch", ".pch")
_OURS = ".grader"


def made(given: set[str], owner: int, most_bytes: int) -> Tree:
    """Read all that the working folder has gained, except objects and the grader's own files."""
    found: Tree = {}
    folders = [""]
    for parent in folders:
        for name in sorted(os.listdir(parent or ".")):
            path = parent + name
            if name.startswith(_OURS) or path in given:
                continue
            if os.path.islink(path):
                found[path] = os.readlink(path)
            elif os.path.isdir(path):
                folders.append(f"{path}/")
            elif not name.endswith(_INTERMEDIATE):
                data = folder.fetch(path, owner, most_bytes)
                if data is not None:
                    found[path], most_bytes = data, most_bytes - len(data)
    return {**dict.fromkeys(folders[1:], b""), **found}


def edited(given: dict[str, bytes], owner: int, most_bytes: int) -> Edits:
    """Read the files that the build was given and has changed."""
    edits: Edits = {}
    for path, before in given.items():
        after = None if path.startswith(_OURS) else folder.fetch(path, owner, most_bytes)
        if after is not None and after != before:
            edits[path] = before, after
    return edits


def put_back(tree: Tree, owner: int | None) -> None:
    """Write a tree round the files that are there. Links come last, so that none is followed."""
    for path, content in sorted(tree.items(), key=lambda each: isinstance(each[1], str)):
        try:
            if isinstance(content, str):
                os.symlink(content, path)
            else:
                folder.put(path, content, folder.mode_for(path, content), owner)
        except (FileExistsError, NotADirectoryError):
            continue
