"""Open the sandbox that was asked for, or the best one that works."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderFault, InputError, NoEngine
from grader.files.trimming import hold_runtimes, trim_at_exit
from grader.sandbox.base import Notify, Sandbox

_ON_WINDOWS = "use --sandbox docker, or run the grader inside WSL"


@dataclass(frozen=True)
class Request:
    cache: Path
    notify: Notify
    secret: tuple[Path, ...] = ()
    """Student code must not see these paths, wherever they are."""
    base_image: str | None = None
    packages: tuple[str, ...] = ()
    """The Docker image gets these Debian packages. Elsewhere, the missing ones are named."""


def open_sandbox(name: str, request: Request) -> Sandbox:
    """Open a sandbox, or raise a `GraderFault` that says why it does not work here."""
    trim_at_exit(request.cache)
    if name == "docker":
        from grader.sandbox.docker.container import DockerSandbox

        return DockerSandbox(request.base_image, request.cache, request.notify, request.packages)
    if sys.platform == "win32":
        raise GraderFault("on Windows, programs run only in Docker", _ON_WINDOWS)
    from grader.sandbox import host
    from grader.sandbox.packages import missing_packages

    if missing := missing_packages(request.packages):
        request.notify(f"The assignment lists packages that are not here: {', '.join(missing)}.")
    hold_runtimes(request.cache)
    if name == "local":
        return host.open_local(request.secret, request.cache, request.notify)
    return host.open_none(request.cache, request.notify)


def choose_sandbox(name: str, request: Request, *, own_code: Callable[[], bool]) -> Sandbox:
    """Open a sandbox by name, or for `auto` the best. That is `none` only for one's `own_code`."""
    if name != "auto":
        return open_sandbox(name, request)
    reasons: dict[str, GraderFault] = {}
    # Someone who names a base wants that compiler, not whichever is at hand.
    for candidate in ("docker",) if request.base_image else ("docker", "local"):
        try:
            sandbox = open_sandbox(candidate, request)
        except GraderFault as fault:
            reasons[candidate] = fault
            continue
        if reasons:
            why = reasons["docker"]
            state = "is not available" if isinstance(why, NoEngine) else f"failed: {why}"
            request.notify(f"Using the local sandbox, because Docker {state}.")
        return sandbox
    if sys.platform == "win32":
        why = reasons["docker"]
        raise InputError(f"on Windows, programs run only in Docker: {why}", why.hint)
    if not request.base_image and own_code():
        sandbox = open_sandbox("none", request)
        request.notify("No sandbox works here, so your own code runs with limits only (none).")
        return sandbox
    causes = "; ".join(f"{candidate}: {fault}" for candidate, fault in reasons.items())
    raise InputError(
        f"no sandbox works here ({causes})",
        "`grader doctor` says how to fix each. For code that you trust, or on a throwaway "
        "machine, use --sandbox none",
    )
