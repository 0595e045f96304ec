"""Enter the local sandbox, as process 1 of a machine that holds only the toolchain."""

from __future__ import annotations

import os

from . import HEADER_CACHE, RUNTIME, SCRATCH_OPTIONS, kernel
from .kernel import signal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protocol import Setup

_READ_ONLY, _NO_SETUID, _NO_DEVICES, _NO_EXEC = 1, 2, 4, 8
_REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 0x20, 0x1000, 0x4000, 0x40000
_DETACH = 2
_INNER_USER = 1000
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
    "/dev/ptmx": "pts/ptmx",
}


def enter(setup: Setup) -> None:
    """Return in a new process inside the sandbox. The calling process waits, and ends as it does.

    Root needs no user namespace, and becomes the setup's user afterwards: the kernel does not
    limit root's processes.
    """
    user, uid, gid = setup["user"], os.geteuid(), os.getegid()
    flags = kernel.NEW_MOUNTS | kernel.NEW_PIDS | kernel.NEW_NETWORK
    flags |= kernel.NEW_IPC | kernel.NEW_HOSTNAME
    kernel.call("unshare", flags if user else flags | kernel.NEW_USERS)
    if not user:
        # Not 0, so that every command loses the namespace's capabilities when it starts.
        _write("/proc/self/uid_map", f"{_INNER_USER} {uid} 1")
        _write("/proc/self/setgroups", "deny")
        _write("/proc/self/gid_map", f"{_INNER_USER} {gid} 1")
    if os.fork():
        os._exit(os.wait()[1] >> 8)
    kernel.call("sethostname", "sandbox", len("sandbox"))
    _build_root(setup)
    if user:
        become(user)
    kernel.prctl(kernel.SET_PDEATHSIG, signal.SIGKILL)  # a change of uid would clear it


def become(user: int) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _write(path: str, text: str) -> None:
    with open(path, "wb") as stream:
        stream.write(text.encode())


def _mount(source: str, target: str, kind: str | None, flags: int, options: str = "") -> None:
    kernel.call("mount", source, target, kind, flags, options or None)


def _build_root(setup: Setup) -> None:
    _mount("none", "/", None, _RECURSIVE | _PRIVATE)
    show = setup["show"] or []
    links = {path: os.readlink(path) for path in show if os.path.islink(path)}
    sources = {path: path for path in (*show, *_DEVICES) if path not in links}
    sources[RUNTIME], writable = setup["runtime"], False
    if setup["header_cache"]:
        sources[HEADER_CACHE], writable = setup["header_cache"]
    # Opened first, because the new root is about to cover /tmp, where any of them may be.
    handles = {inner: os.open(path, os.O_PATH) for inner, path in sources.items()}
    _mount("tmpfs", "/tmp", "tmpfs", _NO_SETUID, "size=1m,mode=755")
    os.chdir("/tmp")
    for folder in ("tmp", "proc", "dev/pts"):
        os.makedirs(folder)
    for inner, handle in handles.items():
        source = f"/proc/self/fd/{handle}"
        os.makedirs("." + (inner if os.path.isdir(source) else os.path.dirname(inner)), 0o755, True)
        if not os.path.exists("." + inner):
            _write("." + inner, "")
        _mount(source, "." + inner, None, _BIND | _RECURSIVE)
        os.close(handle)
    for inner, target in {**links, **_LINKS}.items():
        os.makedirs("." + os.path.dirname(inner), exist_ok=True)
        os.symlink(target, "." + inner)
    _mount("proc", "proc", "proc", _NO_SETUID | _NO_DEVICES | _NO_EXEC)
    _mount("devpts", "dev/pts", "devpts", _NO_SETUID, "newinstance,ptmxmode=666,max=8")
    kernel.pivot_root(".", ".")
    kernel.call("umount2", ".", _DETACH)
    os.chdir("/")
    for path in setup["hide"]:
        if os.path.isdir(path):
            _mount("tmpfs", path, "tmpfs", 0, "size=4k,mode=755")
        elif os.path.exists(path):
            _mount("/dev/null", path, None, _BIND)
    _make_read_only(but=HEADER_CACHE if writable else None)
    _mount("tmpfs", "/tmp", "tmpfs", _NO_SETUID | _NO_DEVICES, SCRATCH_OPTIONS)


def _make_read_only(but: str | None) -> None:
    """Remount each point read-only, since a bind brings along what was mounted beneath it."""
    for point in kernel.mount_points():
        if point != but and os.path.exists(point) and not point.startswith(("/proc", "/dev/")):
            # A user namespace may add restrictions to a mount, but must repeat those it has.
            locked = os.statvfs(point).f_flag & (_NO_DEVICES | _NO_EXEC)
            _mount("none", point, None, _REMOUNT | _BIND | _READ_ONLY | _NO_SETUID | locked)
