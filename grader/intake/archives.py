"""Zip and tar archives as folders. Nothing is ever written under a name taken from one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import IO, TYPE_CHECKING, cast

from grader.errors import GraderFault
from grader.intake import limits, names
from grader.intake.tree import (
    CHUNK_BYTES,
    EARLIER_RESULTS,
    Kind,
    Node,
    TooLarge,
    Unreadable,
    open_regular,
    reason_to_ignore,
)

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

_Member = tuple[str, Kind, Callable[[], Iterable[bytes]]]

_IN_MEMORY_BYTES = 16 * limits.MIB
_INDEX_BYTES_PER_ENTRY = 200
_DEEPEST_PATH = 64
_LONGEST_PATH = 1024
_STORED, _DEFLATED = 0, 8


def open_archive(node: Node, stack: ExitStack, *, download: bool = False) -> Node:
    """The archive as a folder, readable until `stack` closes. A `download` may hold a class."""
    most = limits.DOWNLOAD_ENTRIES if download else limits.ARCHIVE_ENTRIES
    unpacked = limits.DOWNLOAD_UNPACKED_BYTES if download else limits.ARCHIVE_UNPACKED_BYTES
    head = next(iter(node.chunks()), b"")
    if head.startswith((b"Rar!", b"7z\xbc\xaf")) or names.extension(node.name) in ("rar", "7z"):
        raise Unreadable("is a RAR or 7-Zip archive, and only zip and tar can be opened")
    stream = _seekable(node, stack, unpacked if download else limits.ARCHIVE_BYTES)
    root = _Folder()
    with _damage_reported():
        if head.startswith(b"PK"):
            members = _zip_members(_guarded(stream, most * _INDEX_BYTES_PER_ENTRY, None), stack)
        else:
            members = _tar_members(_guarded(_inflated(head, stream), limits.MIB, unpacked), stack)
        for count, member in enumerate(members, 1):
            if count > most:
                raise TooLarge(f"has more than {most:,} entries")
            root.add(member)
    return Node(node.name, node.path, "folder", children=partial(root.children, node.path))


@dataclass(slots=True)
class _Folder:
    folders: dict[str, _Folder] = field(default_factory=dict)
    files: list[_Member] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)

    def add(self, member: _Member) -> None:
        name, kind, chunks = member
        parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
        if ".." in parts or len(parts) > _DEEPEST_PATH or len(name) > _LONGEST_PATH:
            self.strays.append(name[:_LONGEST_PATH])
            return
        folder = self
        for part in parts if kind == "folder" else parts[:-1]:
            folder = folder.folders.setdefault(part, _Folder())
        if parts and kind != "folder":
            folder.files.append((parts[-1], kind, chunks))

    def holds(self, name: str) -> bool:
        return name in self.folders or any(name == member[0] for member in self.files)

    def children(self, path: str) -> list[Node]:
        unsafe = "its path leads out of the archive, or is too long"
        nodes = [Node(name, f"{path}/{name}", "special", ignored=unsafe) for name in self.strays]
        for name, kind, chunks in self.files:
            ignored = reason_to_ignore(name, kind, self.holds)
            nodes.append(Node(name, f"{path}/{name}", kind, chunks, ignored=ignored))
        for name, folder in self.folders.items():
            ignored = reason_to_ignore(name, "folder", folder.holds)
            if ignored == EARLIER_RESULTS and folder.has_source():
                ignored = ""
            children = partial(folder.children, f"{path}/{name}")
            nodes.append(Node(name, f"{path}/{name}", "folder", tuple, children, ignored=ignored))
        return sorted(nodes, key=lambda node: node.name)

    def has_source(self) -> bool:
        return any(names.extension(member[0]) in names.SOURCES for member in self.files)


def _zip_members(stream: IO[bytes], stack: ExitStack) -> Iterator[_Member]:
    import stat
    import zipfile

    archive = stack.enter_context(zipfile.ZipFile(stream))
    filled = [info for info in archive.infolist() if info.file_size]
    locked = [reason for reason in map(_lock, filled) if reason]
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


def _lock(info: ZipInfo) -> str:
    if info.flag_bits & 0x1:
        return "is protected by a password"
    # zipfile sets no bound on what one read of a bzip2 or LZMA member may grow to.
    if info.compress_type not in (_STORED, _DEFLATED):
        return "is compressed by an unusual method"
    return ""


def _zip_name(info: ZipInfo) -> str:
    """Many tools write UTF-8 names and leave out the flag that says so."""
    if info.flag_bits & 0x800:
        return info.filename
    try:
        return info.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return info.filename


def _zip_chunks(archive: ZipFile, info: ZipInfo) -> Iterator[bytes]:
    if reason := _lock(info):
        raise Unreadable(reason)
    with _damage_reported(), archive.open(info) as stream:
        yield from iter(partial(stream.read, CHUNK_BYTES), b"")


def _tar_members(stream: IO[bytes], stack: ExitStack) -> Iterator[_Member]:
    """A compressed tar can only be read in order, so what may be wanted later is set aside."""
    import tarfile

    spool = _spool(stack)
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive:
        for info in archive:
            content = archive.extractfile(info) if info.isfile() else None
            if content is None:
                link = info.issym() or info.islnk()
                yield info.name, "folder" if info.isdir() else "link" if link else "special", tuple
                continue
            start = spool.tell()
            head = content.read(CHUNK_BYTES)
            _write(spool, head)
            wanted = _bytes_worth_keeping(info.name, head)
            while spool.tell() - start <= wanted and (chunk := content.read(CHUNK_BYTES)):
                _write(spool, chunk)
            yield info.name, "file", partial(_spooled_chunks, spool, start, spool.tell())
        # tarfile takes a damaged or missing header for the end, which would lose all after it.
        stream.seek(archive.offset)
        if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise tarfile.ReadError
        while stream.read(CHUNK_BYTES):
            pass  # gzip's checksum comes last


def _bytes_worth_keeping(name: str, head: bytes) -> int:
    extension = names.extension(name)
    if extension in names.ARCHIVES or extension == "yml":
        return limits.ARCHIVE_BYTES
    is_code = extension in names.SOURCES or extension in names.HEADERS
    return limits.SOURCE_BYTES if is_code or b"\0" not in head else 0


def _spooled_chunks(spool: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    for offset in range(start, end, CHUNK_BYTES):
        spool.seek(offset)
        yield spool.read(min(CHUNK_BYTES, end - offset))


def _inflated(head: bytes, stream: IO[bytes]) -> IO[bytes]:
    from importlib import import_module

    for magic, module in ((b"\x1f\x8b", "gzip"), (b"BZh", "bz2"), (b"\xfd7zXZ", "lzma")):
        if head.startswith(magic):
            return cast(IO[bytes], import_module(module).open(stream, "rb"))
    return stream


def _seekable(node: Node, stack: ExitStack, limit: int) -> IO[bytes]:
    if node.on_disk:
        stream: IO[bytes] = stack.enter_context(open_regular(os.path.realpath(node.path)))
    else:
        stream = _spool(stack)
        for chunk in node.chunks():
            _write(stream, chunk)
            if stream.tell() > limit:
                break
    if stream.seek(0, os.SEEK_END) > limit:
        raise TooLarge(f"is larger than {limit // limits.MIB:,} MiB")
    stream.seek(0)
    return stream


def _spool(stack: ExitStack) -> IO[bytes]:
    import tempfile

    return stack.enter_context(tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES))


def _write(spool: IO[bytes], data: bytes) -> None:
    try:
        spool.write(data)
        spool.flush()
    except OSError as error:
        raise GraderFault(
            f"cannot write a temporary file while reading an archive ({error.strerror})",
            "free some disk space, or set TMPDIR to a folder that has some",
        ) from error


@dataclass(frozen=True)
class _Guard:
    """zipfile and tarfile read an index or a header in one piece, at any size that it claims."""

    stream: IO[bytes]
    largest_read: int
    last_offset: int | None

    def read(self, size: int = -1) -> bytes:
        if size > self.largest_read:
            raise TooLarge("has too many entries, or names that are too long")
        self._reach(self.tell())
        return self.stream.read(size)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._reach(offset)
        return self.stream.seek(offset, whence)

    def tell(self) -> int:
        return self.stream.tell()

    def seekable(self) -> bool:
        return True

    def _reach(self, offset: int) -> None:
        if self.last_offset is not None and offset > self.last_offset:
            raise TooLarge(f"unpacks to more than {self.last_offset // limits.MIB:,} MiB")


def _guarded(stream: IO[bytes], largest_read: int, last_offset: int | None) -> IO[bytes]:
    return cast(IO[bytes], _Guard(stream, largest_read, last_offset))


@contextmanager
def _damage_reported() -> Iterator[None]:
    """Damage surfaces from the standard library as a dozen unrelated exceptions."""
    try:
        yield
    except (Unreadable, GraderFault, ImportError):
        raise
    except Exception as error:
        raise Unreadable("is damaged or incomplete") from error
