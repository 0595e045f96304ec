"""Enter the local sandbox, as process 1 of a machine that holds only the toolchain.

`none` takes the part of that which programs need, where the kernel offers it.
"""

from __future__ import annotations

import os

from . import HEADER_CACHE, HOME, HOST, RUNTIME, WRITABLE, account, kernel, network
from .kernel import signal
from .machine import QUEUES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protocol import Setup

_READ_ONLY, _NO_SETUID, _NO_DEVICES, _NO_EXEC = 1, 2, 4, 8
_REMOUNT, _BIND, _RECURSIVE, _PRIVATE, _FOLLOWING = 0x20, 0x1000, 0x4000, 0x40000, 0x80000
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
    user = setup["user"]
    # Not 0, so that every command loses the namespace's capabilities when it starts.
    _unshare(kernel.NEW_PIDS, user, _INNER_USER)
    if os.fork():
        os._exit(os.wait()[1] >> 8)
    _build_root(setup)
    network.start_loopback()
    if user:
        _become(user)
    kernel.prctl(kernel.SET_PDEATHSIG, signal.SIGKILL)  # a change of uid would clear it


def enter_partly(setup: Setup) -> str | None:
    """Take a user's name, a loopback and IPC of our own, and keep the host's other files.

    Return a path that lists the message queues, or None if the kernel allows none of this.
    """
    if not kernel.LINUX:
        return None
    if os.fork() == 0:  # a trial, since some systems refuse only after the point of no return
        try:
            _enter_partly(setup)
            os._exit(0)
        finally:
            os._exit(1)
    return None if os.wait()[1] else _enter_partly(setup)


def _enter_partly(setup: Setup) -> str:
    user, home = setup["user"], setup["home"]
    _unshare(0, user, os.geteuid() or _INNER_USER)
    _mount("none", "/", None, _RECURSIVE | _FOLLOWING)
    network.start_loopback()
    # The home is borrowed twice as a mount point. What is bound or open outlasts the mount.
    _mount("tmpfs", home, "tmpfs", 0)
    for name, text in account.etc_files(user or os.geteuid(), user or os.getegid(), home).items():
        kernel.write(f"{home}/{name}", text)
        if os.path.exists(f"/etc/{name}"):
            _mount(f"{home}/{name}", f"/etc/{name}", None, _BIND)
    kernel.call("umount2", home, _DETACH)
    _mount("mqueue", home, "mqueue", 0)
    queues = os.open(home, os.O_RDONLY)
    kernel.call("umount2", home, _DETACH)
    if not any(path.startswith("/dev/shm/") for path in (home, setup["runtime"])):
        _mount("tmpfs", "/dev/shm", "tmpfs", _NO_SETUID | _NO_DEVICES, WRITABLE["/dev/shm"])
    return f"/proc/self/fd/{queues}"


def _unshare(more: int, user: int | None, inner: int) -> None:
    """Enter new namespaces. Without a `user` to become later, we appear in them as `inner`."""
    uid, gid = os.geteuid(), os.getegid()
    flags = kernel.NEW_MOUNTS | kernel.NEW_NETWORK | kernel.NEW_IPC | kernel.NEW_HOSTNAME | more
    kernel.call("unshare", flags if user else flags | kernel.NEW_USERS)
    if not user:
        kernel.write("/proc/self/uid_map", f"{inner} {uid} 1")
        kernel.write("/proc/self/setgroups", "deny")
        kernel.write("/proc/self/gid_map", f"{inner} {gid} 1")
    kernel.call("sethostname", HOST, len(HOST))


def _become(user: int) -> None:
    kernel.try_write("/proc/self/loginuid", str(user))  # which the commands could not set
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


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
    for folder in (*WRITABLE, QUEUES, "/etc", "/proc", "/dev/pts"):
        os.makedirs("." + folder)
    user = setup["user"] or _INNER_USER
    for name, text in account.etc_files(user, user, HOME).items():
        kernel.write(f"etc/{name}", text)
    for inner, handle in handles.items():
        source = f"/proc/self/fd/{handle}"
        os.makedirs("." + (inner if os.path.isdir(source) else os.path.dirname(inner)), 0o755, True)
        if not os.path.exists("." + inner):
            kernel.write("." + inner, "")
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
    for folder, options in WRITABLE.items():
        _mount("tmpfs", folder, "tmpfs", _NO_SETUID | _NO_DEVICES, options)
    _mount("mqueue", QUEUES, "mqueue", _NO_SETUID | _NO_DEVICES | _NO_EXEC)


def _make_read_only(but: str | None) -> None:
    """Remount each point read-only, since a bind brings along what was mounted beneath it."""
    for point in kernel.mount_points():
        if point != but and os.path.exists(point) and not point.startswith(("/proc", "/dev/")):
            # A user namespace may add restrictions to a mount, but must repeat those it has.
            locked = os.statvfs(point).f_flag & (_NO_DEVICES | _NO_EXEC)
            _mount("none", point, None, _REMOUNT | _BIND | _READ_ONLY | _NO_SETUID | locked)
