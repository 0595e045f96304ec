"""Two sandboxes use this machine's compiler: `local`, in namespaces, and `none`."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from stat import S_IXOTH

from grader.errors import GraderFault
from grader.sandbox import base
from grader.sandbox.base import Notify, Sandbox, SessionLimits
from grader.sandbox.host.tools import (
    HostTools,
    confirm_compiler,
    find_tools,
    precompile,
    prepare_runtime,
)
from grader.sandbox.limits import RUN_LIMITS
from grader.sandbox.runner import HOME, RUNTIME
from grader.sandbox.runner.protocol import Setup
from grader.sandbox.session import Session
from grader.sandbox.toolchain import Toolchain, precompiled_in, read_toolchain

_PARTS = ("bin", "include", "lib", "lib32", "lib64", "libexec")
_SYSTEM_FILES = ("/etc/alternatives", "/etc/ld.so.cache")
_NO_NAMESPACES = (
    "this system forbids user namespaces, as Ubuntu 24.04 and most containers do. An "
    "administrator can allow them (Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0; "
    "others: sysctl user.max_user_namespaces=15000), or you can use Docker"
)


class HostSandbox(Sandbox):
    def __init__(
        self, tools: HostTools, runtime: Path, show: list[str] | None, hide: list[str]
    ) -> None:
        super().__init__()
        self.name = "none" if show is None else "local"
        # One more than the cores fills the gaps between steps. Under `none`, two programs at once
        # would meet in /tmp.
        self.default_jobs = 1 if show is None else base.usable_cores() + 1
        self._tools, self._runtime, self._show, self._hide = tools, runtime, show, hide
        self.has_header_cache = show is not None  # elsewhere, student code could write to it
        self._is_root = can_change_user()
        identity = base.digest(runtime.name, base.definition("sandbox/runner"))
        self.toolchain = read_toolchain(
            (runtime / "toolchain.txt").read_text(),
            str(runtime) if show is None else RUNTIME,
            [name for name in os.listdir(runtime) if "c++" not in name],
            identity,
            tools.environment,
        )

    def _with_headers(self, standard: str | None) -> Toolchain:
        if not (standard and self.has_header_cache):
            return self.toolchain
        precompile(self._tools, self._runtime, standard)
        made = (name for name in precompiled_in(os.listdir(self._runtime)) if standard in name)
        return replace(self.toolchain, precompiled=tuple(made))

    @contextlib.contextmanager
    def _launch(self, limits: SessionLimits) -> Iterator[Session]:
        ours, theirs = socket.socketpair()
        with ours:
            try:
                with theirs:
                    runner = subprocess.Popen(
                        [sys.executable, *base.runner_arguments(str(base.FOLDER))],
                        stdin=theirs.fileno(),
                        stdout=theirs.fileno(),
                        stderr=theirs.fileno(),
                        cwd="/",
                        env=_interpreter_environment(),
                        start_new_session=True,  # Ctrl-C is ours to handle
                    )
            except OSError as error:
                raise GraderFault(f"could not start the sandbox: {error}") from None
            ours.settimeout(base.SILENCE_SECONDS)
            try:
                yield Session(ours, iter(lambda: ours.recv(1 << 18), b""))
            finally:
                _wait_or_kill(runner)

    def _setup(self, limits: SessionLimits, uid: int) -> Setup:
        isolated = self._show is not None
        try:
            folder = Path(tempfile.gettempdir()).resolve()
        except OSError as error:
            raise GraderFault(f"could not start the sandbox: {error}") from None
        if self._is_root and not all(
            up.stat().st_mode & S_IXOTH for up in (folder, *folder.parents)
        ):
            folder = Path("/tmp")  # a build uses absolute paths, which the spare uid must reach
        scratch = str(folder / f"grader-{os.urandom(8).hex()}")
        return Setup(
            scratch="/tmp" if isolated else scratch,
            home=HOME if isolated else f"{scratch}-home",
            user=uid if self._is_root else None,
            show=self._show,
            hide=self._hide,
            runtime=str(self._runtime),
            header_cache=self._header_cache(limits),
            other_tasks=self._other_tasks(),
            dedicated=False,
        )

    def _other_tasks(self) -> int | None:
        """Count the runner's processes that have the same user as its commands."""
        if self._show is None:
            return 0 if self._is_root else None
        if self._is_root:
            return 1
        return 2 if _counts_processes_per_namespace() else None

    def _header_cache(self, limits: SessionLimits) -> tuple[str, bool] | None:
        """Make the header cache inside the runtime, so that it goes when the compiler changes."""
        if not limits.header_cache:
            return None
        header_cache = self._runtime / "private" / "header_cache"
        try:
            header_cache.parent.mkdir(0o700, exist_ok=True)
            header_cache.mkdir(exist_ok=True)
            header_cache.chmod(0o777)  # for the spare uids; other users cannot pass its parent
        except OSError:
            return None
        return str(header_cache), limits.header_cache == "write"


def open_local(secret: Iterable[Path], cache: Path, notify: Notify) -> Sandbox:
    """Open `local`. The `secret` paths stay hidden even among the toolchain's folders."""
    if sys.platform != "linux":
        raise GraderFault("the local sandbox needs Linux", "use Docker")
    tools = find_tools()
    show = _toolchain_paths(tools)
    hidden = (path.resolve() for path in (*secret, base.FOLDER.parent, cache))
    hide = [str(path) for path in hidden if any(str(above) in show for above in path.parents)]
    sandbox = HostSandbox(tools, prepare_runtime(tools, cache, notify), show, hide)
    try:
        sandbox.run(["make", "--version"], RUN_LIMITS)
    except GraderFault as fault:
        forbidden = re.search("not permitted|denied|No space left|Invalid argument", str(fault))
        raise GraderFault(str(fault), _NO_NAMESPACES if forbidden else "") from None
    confirm_compiler(tools, sandbox)
    return sandbox


def open_none(cache: Path, notify: Notify) -> Sandbox:
    """Open `none`. It has no precompiled header, since student code could rewrite one."""
    tools = find_tools()
    return HostSandbox(tools, prepare_runtime(tools, cache, notify), None, [])


def _toolchain_paths(tools: HostTools) -> list[str]:
    prefixes = [Path("/usr"), Path("/"), *tools.prefixes]
    paths = [prefix / part for prefix in prefixes for part in _PARTS]
    paths += [path for prefix in prefixes for path in prefix.glob("*-linux*") if path.is_dir()]
    paths += tools.build_data
    found = [path for path in (*paths, *map(Path, _SYSTEM_FILES)) if path.exists()]
    # Each once, though Debian's clang has a whole prefix within /usr/lib.
    return [str(path) for path in dict.fromkeys(found) if set(path.parents).isdisjoint(found)]


def _interpreter_environment() -> dict[str, str]:
    """Return the variables without which a Python from a module system may not start."""
    return {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}


def can_change_user() -> bool:
    """Say whether we are root, and not merely the only user of a user namespace."""
    if os.geteuid() != 0:
        return False
    try:
        return sum(map(int, Path("/proc/self/uid_map").read_text().split()[2::3])) >= 1 << 16
    except OSError:
        return True


def _counts_processes_per_namespace() -> bool:
    return tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= (5, 14)


def _wait_or_kill(runner: subprocess.Popen[bytes]) -> None:
    try:
        runner.wait(timeout=5)
    except subprocess.TimeoutExpired:
        os.killpg(runner.pid, signal.SIGKILL)
        runner.wait()
