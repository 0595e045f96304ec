"""Model files and folders, on disk or in an archive, which are read only on demand."""

from __future__ import annotations

import itertools
import os
import stat
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO, Literal

from grader.course.intake.files import limits, names
from grader.errors import InputError

Kind = Literal["file", "folder", "link", "special"]

CHUNK_BYTES = 1 << 16
EARLIER_RESULTS = "results of an earlier run"


class Unreadable(Exception):
    """A file cannot be read. The message completes a sentence about it, as "is damaged" does."""


class TooLarge(Unreadable):
    """A file, a folder or an archive is beyond one of our limits."""


@dataclass(frozen=True, slots=True, eq=False)
class TreeNode:
    name: str
    path: str
    """The path is as a person would look for it, even in an archive: `all.zip/ada/main.cpp`."""
    kind: Kind
    chunks: Callable[[], Iterable[bytes]] = tuple
    children: Callable[[], Iterable[TreeNode]] = tuple
    on_disk: bool = False
    ignored: str = ""
    """This says why it cannot be anyone's work, when that is plain before reading it."""

    @property
    def is_archive(self) -> bool:
        return self.kind == "file" and names.extension(self.name) in names.ARCHIVES

    def read(self, limit: int = limits.SOURCE_BYTES) -> bytes:
        data = bytearray()
        for chunk in self.chunks():
            data += chunk
            if len(data) > limit:
                raise TooLarge(f"is larger than {limit // limits.MIB} MiB")
        return bytes(data)

    def head(self) -> bytes:
        """Read the start of a file, to guess what it is. Return nothing if it is unreadable."""
        try:
            return next(iter(self.chunks()), b"")
        except Unreadable:
            return b""


def reason_to_ignore(name: str, kind: Kind, holds: Callable[[str], bool]) -> str:
    """Say why an entry is nobody's work, if so. `holds` tells whether it has a child of a name."""
    if names.is_debris(name):
        return "left by the system or a tool"
    if kind == "folder" and name == "grader-results":
        return EARLIER_RESULTS
    if kind == "folder" and holds("results.json") and holds("feedback"):
        return EARLIER_RESULTS
    return ""


class Disk:
    """A disk lists folders without following links, and gives up in a tree too big for a class."""

    def __init__(self, skip: Collection[Path], sources: Collection[str]) -> None:
        self._skip = {os.path.realpath(path) for path in skip}
        self._sources = sources
        self._remaining = limits.DISK_ENTRIES
        self._listed: set[str] = set()

    def root(self, path: Path) -> TreeNode:
        """Return the node for a path that the user typed, which alone may be a link."""
        try:
            mode = path.stat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{path} does not exist", "check the spelling of the path") from None
        except OSError as error:
            raise InputError(f"{path} {_failure(error)}", "check its permissions") from None
        if not (stat.S_ISDIR(mode) or stat.S_ISREG(mode)):
            raise InputError(f"{path} is not a file or a folder", "save the work to a file first")
        name = os.path.basename(os.path.abspath(path))
        kind: Kind = "folder" if stat.S_ISDIR(mode) else "file"
        return self._node(name, str(path), os.path.realpath(path), kind)

    def skips(self, node: TreeNode) -> bool:
        """Tell whether a folder would have been passed over, had it been listed and not typed."""
        return bool(self._ignore(node.name, os.path.realpath(node.path), node.kind))

    def _node(self, name: str, path: str, real: str, kind: Kind, ignored: str = "") -> TreeNode:
        return TreeNode(
            name,
            path,
            kind,
            chunks=partial(_chunks, real) if kind == "file" else tuple,
            children=partial(self._children, path, real) if kind == "folder" else tuple,
            on_disk=True,
            ignored=ignored,
        )

    def _children(self, path: str, real: str) -> list[TreeNode]:
        try:
            with os.scandir(real) as listing:
                found = list(itertools.islice(listing, limits.DOWNLOAD_ENTRIES + 1))
            kinds = [_kind(entry) for entry in found]
        except OSError as error:
            raise Unreadable(_failure(error)) from None
        if len(found) > limits.DOWNLOAD_ENTRIES:
            raise TooLarge(f"has more than {limits.DOWNLOAD_ENTRIES:,} entries")
        if real not in self._listed:
            self._listed.add(real)
            self._remaining -= len(found)
        if self._remaining < 0:
            raise InputError(
                f"stopped at {path}: there are too many files here for a class",
                "name the folder or the download that holds the submissions",
            )
        prefix = "" if path == "." else os.path.join(path, "")
        # `--out` may have named the very folder that is being graded.
        is_out = {"results.json", "feedback"} <= {entry.name for entry in found}
        nodes = []
        for entry, kind in zip(found, kinds, strict=True):
            ignored = self._ignore(entry.name, entry.path, kind)
            if is_out and entry.name in ("feedback", "sources", "documents"):
                ignored = EARLIER_RESULTS
            nodes.append(self._node(entry.name, prefix + entry.name, entry.path, kind, ignored))
        return sorted(nodes, key=lambda node: node.name)

    def _ignore(self, name: str, real: str, kind: Kind) -> str:
        def holds(child: str) -> bool:
            return os.path.lexists(f"{real}/{child}")

        if real in self._skip:
            return "the assignment or the results of this run"
        reason = reason_to_ignore(name, kind, holds)
        # A student who ran the grader with `--out .` is still a student.
        return "" if reason == EARLIER_RESULTS and any(map(holds, self._sources)) else reason


def open_regular(path: str) -> BinaryIO:
    """Open a file that was regular when it was listed, and never wait if it has since changed."""
    flags = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)
    try:
        stream = open(path, "rb", opener=lambda name, mode: os.open(name, mode | flags))  # noqa: SIM115
    except OSError as error:
        raise Unreadable(_failure(error)) from None
    if not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
        stream.close()
        raise Unreadable("is not an ordinary file")
    return stream


def _chunks(path: str) -> Iterable[bytes]:
    with open_regular(path) as stream:
        try:
            yield from iter(partial(stream.read, CHUNK_BYTES), b"")
        except OSError as error:
            raise Unreadable(_failure(error)) from None


def _kind(entry: os.DirEntry[str]) -> Kind:
    if entry.is_symlink():
        return "link"
    if entry.is_dir(follow_symlinks=False):
        return "folder"
    return "file" if entry.is_file(follow_symlinks=False) else "special"


def _failure(error: OSError) -> str:
    return f"cannot be read ({(error.strerror or 'unknown cause').lower()})"
