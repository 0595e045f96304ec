"""Read zip and tar archives as folders. Nothing is ever written under a name taken from one."""

from __future__ import annotations

import math
import os
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import IO, TYPE_CHECKING, cast

from grader.course.intake.files import limits, names
from grader.course.intake.files.allowance import Allowance
from grader.course.intake.files.tree import (
    CHUNK_BYTES,
    EARLIER_RESULTS,
    Kind,
    TooLarge,
    TreeNode,
    Unreadable,
    open_regular,
    reason_to_ignore,
)
from grader.errors import GraderFault

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_Member = tuple[str, Kind, Callable[[], Iterable[bytes]]]

_IN_MEMORY_BYTES = limits.MIB
_INDEX_BYTES_PER_ENTRY = 200
_LONGEST_PLAIN_HEADER = 4096
_DEEPEST_PATH = 64
_LONGEST_PATH = 1024
_STORED, _DEFLATED = 0, 8
_XZ = b"\xfd7zXZ"
_XZ_WEIGHT = 8
"""xz may hold all that it has unpacked in memory, so its bytes count this many times."""


def open_archive(node: TreeNode, allowance: Allowance) -> TreeNode:
    """Open an archive as a folder, which is readable until `allowance` closes."""
    head = next(iter(node.chunks()), b"")
    if head.startswith((b"Rar!", b"7z\xbc\xaf")) or names.extension(node.name) in ("rar", "7z"):
        raise Unreadable("is a RAR or 7-Zip archive, and only zip and tar can be opened")
    stream = _seekable(node, allowance)
    root = _Folder()
    with _damage_reported():
        if head.startswith(b"PK"):
            members = _zip_members(stream, allowance)
        else:
            weight = _XZ_WEIGHT if head.startswith(_XZ) else 1
            members = _tar_members(_inflated(head, stream), allowance, weight)
        for member in members:
            allowance.entries.spend(root.add(member))
    return TreeNode(node.name, node.path, "folder", children=partial(root.children, node.path))


@dataclass(slots=True)
class _Folder:
    folders: dict[str, _Folder] = field(default_factory=dict)
    files: list[_Member] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)

    def add(self, member: _Member) -> int:
        """Add a member, and return how many entries that took, with the folders on its way."""
        name, kind, chunks = member
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
        if ".." in parts or len(parts) > _DEEPEST_PATH or len(name) > _LONGEST_PATH:
            self.strays.append(name[:_LONGEST_PATH])
            return 1
        folder, made = self, 0
        for part in parts if kind == "folder" else parts[:-1]:
            made += part not in folder.folders
            folder = folder.folders.setdefault(part, _Folder())
        if parts and kind != "folder":
            folder.files.append((parts[-1], kind, chunks))
        return max(made, 1)

    def holds(self, name: str) -> bool:
        return name in self.folders or any(name == member[0] for member in self.files)

    def children(self, path: str) -> list[TreeNode]:
        unsafe = "its path leads out of the archive, or is too long"
        nodes = [
            TreeNode(name, f"{path}/{name}", "special", ignored=unsafe) for name in self.strays
        ]
        for name, kind, chunks in self.files:
            ignored = reason_to_ignore(name, kind, self.holds)
            nodes.append(TreeNode(name, f"{path}/{name}", kind, chunks, ignored=ignored))
        for name, folder in self.folders.items():
            ignored = reason_to_ignore(name, "folder", folder.holds)
            if ignored == EARLIER_RESULTS and folder.has_source():
                ignored = ""
            children = partial(folder.children, f"{path}/{name}")
            nodes.append(
                TreeNode(name, f"{path}/{name}", "folder", tuple, children, ignored=ignored)
            )
        return sorted(nodes, key=lambda node: node.name)

    def has_source(self) -> bool:
        return any(names.extension(member[0]) in names.SOURCES for member in self.files)


def _zip_members(stream: IO[bytes], allowance: Allowance) -> Iterator[_Member]:
    import zipfile  # like tarfile, it would slow a self-check, which seldom opens an archive

    reader = _BoundedReader(
        stream, allowance.entries.left * _INDEX_BYTES_PER_ENTRY + 2 * CHUNK_BYTES
    )
    archive = zipfile.ZipFile(cast(IO[bytes], reader))
    reader.readable = math.inf
    filled = [info for info in archive.infolist() if info.file_size]
    locked = [reason for reason in map(_why_locked, filled) if reason]
    if 2 * len(locked) > len(filled):
        raise Unreadable(locked[0])
    kinds: dict[int, Kind] = {0: "file", stat.S_IFREG: "file", stat.S_IFLNK: "link"}
    for info in archive.infolist():
        mode = stat.S_IFMT(info.external_attr >> 16) if info.create_system == 3 else 0
        is_folder = info.filename.endswith(("/", "\\")) or mode == stat.S_IFDIR
        kind: Kind = "folder" if is_folder else kinds.get(mode, "special")
        yield (
            _zip_name(info),
            kind,
            partial(_zip_chunks, archive, info) if kind == "file" else tuple,
        )


def _why_locked(info: ZipInfo) -> str:
    if info.flag_bits & 0x1:
        return "is protected by a password"
    # zipfile sets no bound on what one read of a bzip2 or LZMA member may grow to.
    if info.compress_type not in (_STORED, _DEFLATED):
        return "is compressed by an unusual method"
    return ""


def _zip_name(info: ZipInfo) -> str:
    """Decode a member's name. Many tools write UTF-8 and leave out the flag that says so."""
    if info.flag_bits & 0x800:
        return info.filename
    try:
        return info.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return info.filename


def _zip_chunks(archive: ZipFile, info: ZipInfo) -> Iterator[bytes]:
    if reason := _why_locked(info):
        raise Unreadable(reason)
    with _damage_reported(), archive.open(info) as stream:
        yield from iter(partial(stream.read, CHUNK_BYTES), b"")


def _tar_members(stream: IO[bytes], allowance: Allowance, weight: int) -> Iterator[_Member]:
    """Yield a tar's members. It can only be read in order, so what may be wanted is spooled."""
    import tarfile  # slow to import

    spool = _spool(allowance)
    reader = _BoundedReader(
        stream, limits.MIB, lambda count: allowance.unpacked.spend(weight * count)
    )
    with tarfile.open(fileobj=cast(IO[bytes], reader), mode="r:", encoding="utf-8") as archive:
        for info in iter(archive.next, None):
            # tarfile would keep every header.
            archive.members.clear()  # type: ignore[attr-defined]
            archive.pax_headers = {}
            allowance.entries.spend((info.offset_data - info.offset) // _LONGEST_PLAIN_HEADER)
            reader.readable = math.inf
            if content := archive.extractfile(info) if info.isfile() else None:
                start = spool.tell()
                head = content.read(CHUNK_BYTES)
                _write(spool, head, allowance)
                wanted = _bytes_worth_keeping(info.name, info.size, head, allowance)
                # The size is tested first, so that an unwanted chunk is never unpacked.
                while spool.tell() - start <= wanted and (chunk := content.read(CHUNK_BYTES)):
                    _write(spool, chunk, allowance)
                yield (
                    info.name,
                    "file",
                    partial(_spooled_chunks, spool, start, spool.tell(), info.size),
                )
            else:
                link = info.issym() or info.islnk()
                yield info.name, "folder" if info.isdir() else "link" if link else "special", tuple
            reader.readable = limits.MIB
        reader.readable = math.inf
        # tarfile takes a damaged or missing header for the end, which would lose all after it.
        reader.seek(archive.offset)
        if reader.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError
        while reader.read(CHUNK_BYTES):
            pass  # gzip's checksum comes last


def _bytes_worth_keeping(name: str, size: int, head: bytes, allowance: Allowance) -> int:
    extension = names.extension(name)
    if extension in names.ARCHIVES or extension == "yml":
        return limits.STUDENT_DISK_BYTES
    # Documents leave half of a student's allowance, so that they cannot crowd the sources out.
    has_room = allowance.disk.left - size > limits.STUDENT_DISK_BYTES // 2
    if extension in names.WRITINGS and size <= limits.DOCUMENT_BYTES and has_room:
        return size
    return limits.SOURCE_BYTES if extension in names.CODE or b"\0" not in head else 0


def _spooled_chunks(spool: IO[bytes], start: int, end: int, size: int) -> Iterator[bytes]:
    for offset in range(start, end, CHUNK_BYTES):
        spool.seek(offset)
        yield spool.read(min(CHUNK_BYTES, end - offset))
    if end - start < size:
        raise TooLarge("is too large to take from a tar archive")


def _inflated(head: bytes, stream: IO[bytes]) -> IO[bytes]:
    for magic, module in ((b"\x1f\x8b", "gzip"), (b"BZh", "bz2"), (_XZ, "lzma")):
        if head.startswith(magic):
            # Before Python 3.11, a spool does not say that it is seekable.
            return cast(
                IO[bytes], import_module(module).open(_BoundedReader(stream, math.inf), "rb")
            )
    return stream


def _seekable(node: TreeNode, allowance: Allowance) -> IO[bytes]:
    if node.on_disk:
        return allowance.enter_context(open_regular(os.path.realpath(node.path)))
    stream = _spool(allowance)
    for chunk in node.chunks():
        _write(stream, chunk, allowance)
    stream.seek(0)
    return stream


def _spool(allowance: Allowance) -> IO[bytes]:
    spool = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES, buffering=0)  # noqa: SIM115
    return allowance.enter_context(spool)


def _write(spool: IO[bytes], data: bytes, allowance: Allowance) -> None:
    allowance.disk.spend(len(data))
    try:
        while data:
            data = data[spool.write(data) :]
    except OSError as error:
        if not allowance.whole_class:
            raise TooLarge(f"could not be unpacked on this machine ({error.strerror})") from None
        raise GraderFault(
            f"cannot write a temporary file while reading an archive ({error.strerror})",
            "free some disk space, or set TMPDIR to a folder that has some",
        ) from error


@dataclass
class _BoundedReader:
    """A bounded reader stops zipfile and tarfile reading an index or header of any claimed size."""

    stream: IO[bytes]
    readable: float
    """This many more bytes may be read."""
    advance: Callable[[int], None] = lambda count: None
    """This is told how much further the stream is about to go than it has yet been."""
    reached: int = 0

    def read(self, size: int = -1) -> bytes:
        self.readable -= max(size, 0)
        if self.readable < 0:
            raise TooLarge("has too many entries, or names that are too long")
        self._reach(self.tell() + size)
        return self.stream.read(size)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._reach(offset)
        return self.stream.seek(offset, whence)

    def tell(self) -> int:
        return self.stream.tell()

    def seekable(self) -> bool:
        return True

    def _reach(self, offset: int) -> None:
        if offset > self.reached:
            self.advance(offset - self.reached)
            self.reached = offset


@contextmanager
def _damage_reported() -> Iterator[None]:
    """Turn the standard library's dozen exceptions for a damaged archive into `Unreadable`."""
    try:
        yield
    except (Unreadable, GraderFault, ImportError):
        raise
    except Exception as error:
        raise Unreadable("is damaged or incomplete") from error
