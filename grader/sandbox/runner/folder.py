"""Manage the working folder, which is the current directory, while no command is alive."""

from __future__ import annotations

import os
import stat

_KINDS = {stat.S_IFLNK: "a link", stat.S_IFIFO: "a pipe", stat.S_IFDIR: "a folder"}


def empty() -> None:
    """Remove all that the last command left, however deep it is and whatever its modes."""
    depth = 0
    while True:
        for name in os.listdir():
            if not stat.S_ISDIR(os.lstat(name).st_mode):
                os.unlink(name)
                continue
            os.chmod(name, 0o700)
            try:
                os.rmdir(name)
            except OSError:
                if not os.listdir(name):
                    raise
                os.chdir(name)
                depth += 1
                break
        else:
            if not depth:
                return
            os.chdir("..")
            depth -= 1


def remove(path: str) -> None:
    """Remove a file or a whole folder. This changes the current directory."""
    if not stat.S_ISDIR(os.lstat(path).st_mode):
        os.unlink(path)
        return
    os.chmod(path, 0o700)
    os.chdir(path)
    empty()
    os.chdir("/")
    os.rmdir(path)


def reclaim(place: int | str, mode: int) -> None:
    """Undo what a command that owns a folder may have done to it: lock us out, or leave notes."""
    if stat.S_IMODE(os.stat(place).st_mode) != mode:
        os.chmod(place, mode)
    os.utime(place)
    try:
        for name in os.listxattr(place):
            if name.startswith(("user.", "system.posix_acl")):
                os.removexattr(place, name)
    except (OSError, AttributeError):  # not every system has attributes
        return


def mode_for(name: str, data: bytes) -> int:
    """Choose a file's mode by its content, since zips and other systems do not keep modes."""
    return 0o755 if data.startswith((b"#!", b"\x7fELF")) or name.endswith(".sh") else 0o644


def put(name: str, data: bytes, mode: int, owner: int | None) -> None:
    """Write a file that `owner` may change and add to. A name that ends in / is a folder."""
    if "/" in name:
        os.makedirs(os.path.dirname(name), exist_ok=True)
    if not name.endswith("/"):
        with open(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
            stream.write(data)
    while owner and name:
        os.chown(name, owner, owner)
        name = os.path.dirname(name)


def fetch(name: str, owner: int, most_bytes: int) -> bytes | None:
    """Read a regular file that the command made; never what it merely pointed at."""
    try:
        details = os.lstat(name)
        if _through_link(name) or not stat.S_ISREG(details.st_mode) or details.st_uid != owner:
            return None
        with open(name, "rb") as stream:
            return stream.read(min(details.st_size, most_bytes))
    except OSError:
        return None


def fetch_all(place: str, owner: int, most_bytes: int) -> dict[str, bytes]:
    """Read the regular files of a folder, with short names first, until `most_bytes` are read."""
    found = {}
    try:
        names = sorted(os.listdir(place), key=lambda name: (len(name), name))
    except OSError:
        return {}
    for name in names:
        if most_bytes and (data := fetch(place + name, owner, most_bytes)) is not None:
            found[place + name], most_bytes = data, most_bytes - len(data)
    return found


def kind_of(name: str) -> str | None:
    """Say what kind of thing lies at a name that `fetch` would not read."""
    try:
        mode = stat.S_IFLNK if _through_link(name) else stat.S_IFMT(os.lstat(name).st_mode)
    except OSError:
        return None
    return _KINDS.get(mode, "not a readable file")


def _through_link(name: str) -> bool:
    return os.path.realpath(name) != os.path.abspath(name)


def with_content() -> set[str]:
    """List the regular files at the top that are not empty."""
    try:
        found = {name: os.lstat(name) for name in os.listdir()}
    except OSError:
        return set()
    return {name for name, its in found.items() if stat.S_ISREG(its.st_mode) and its.st_size}


def is_full(path: str) -> bool:
    try:
        space = os.statvfs(path)
    except OSError:
        return False
    out_of_blocks = space.f_blocks and space.f_bavail * space.f_frsize < 1 << 20
    return bool(out_of_blocks or (space.f_files and not space.f_favail))  # a total of 0 is no limit
