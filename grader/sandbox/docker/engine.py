"""Reach a Docker or Podman engine, and put its failures into words."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from grader.errors import GraderFault, NoEngine
from grader.sandbox import base
from grader.sandbox.runner import WRITABLE

if TYPE_CHECKING:
    from docker import APIClient

OWNER_LABEL = "queens-grader.owner"
"""This label marks our containers, with the process id of the grader that made them."""

_START = (
    "start Docker; for rootless Docker, Colima or Podman, point DOCKER_HOST at its socket. "
    "Or use --sandbox local"
)
if sys.platform == "win32":
    _START = "start Docker Desktop, with Linux containers, or run the grader inside WSL"
_HINTS = {
    "permission denied": "join the docker group (sudo usermod -aG docker $USER) and log in again",
    "known_hosts": "connect once with ssh, so that the host's key is known",
    "^authentication failed|^no authentication methods|private key": "load your key with ssh-add",
}
"""Each hint goes with a pattern for what the cause says."""
_LIBRARIES = {
    "SSHHTTPAdapter": ("ssh:// needs the grader's `ssh` extra", "paramiko"),
    "NpipeHTTPAdapter": ("Docker Desktop needs a library", "pywin32"),
}
"""The SDK leaves each of these names undefined if its library is missing."""
_FIRST_CONTACT_SECONDS = 10


def connect(version: str | None = None) -> APIClient:
    """Make a client for one thread. Without `version`, the engine is asked for it."""
    if not _may_have_engine():
        raise NoEngine("no Docker engine was found", _START)
    import logging

    import docker

    logging.getLogger("paramiko").handlers = [logging.NullHandler()]  # or it prints tracebacks
    patience = (
        base.SILENCE_SECONDS if version else min(base.SILENCE_SECONDS, _FIRST_CONTACT_SECONDS)
    )
    with engine_faults("cannot reach the Docker engine", kind=NoEngine):
        client = docker.from_env(version=version, timeout=patience).api  # type: ignore[arg-type]
    client.timeout = base.SILENCE_SECONDS  # type: ignore[assignment]
    return client


def _may_have_engine() -> bool:
    """Look for signs of an engine, to spare a student without one the import of the SDK."""
    if sys.platform == "win32":  # to look at a named pipe is to take one of its connections
        return True
    named = any(os.environ.get(f"DOCKER_{name}") for name in ("HOST", "CONTEXT", "CONFIG"))
    places = ("/var/run/docker.sock", os.path.expanduser("~/.docker"))
    return named or any(map(os.path.exists, places))


def memory_folders(client: APIClient) -> dict[str, str]:
    """List each tmpfs that a container needs, with options that leave only ours writable."""
    ours = {path: f"rw,exec,nosuid,nodev,{options}" for path, options in WRITABLE.items()}
    with engine_faults("the Docker engine failed"):
        parts = client.version().get("Components") or ()
    if not any("Podman" in part["Name"] for part in parts):
        return ours
    # Podman would leave /run writable. It refuses to limit inodes, which count as memory.
    closed = {"/run": "ro,notmpcopyup"}
    return {path: re.sub(r",nr_inodes=\w+", "", options) for path, options in ours.items()} | closed


@contextlib.contextmanager
def engine_faults(
    doing: str, hint: str = _START, kind: type[GraderFault] = GraderFault
) -> Iterator[None]:
    """Turn whatever the SDK and the libraries beneath it raise into a `GraderFault`."""
    try:
        yield
    except GraderFault:
        raise
    except Exception as error:
        cause = _root_cause(error)
        for name, (need, library) in _LIBRARIES.items():
            if name in cause:
                hint = f"{sys.executable} -m pip install {library}"
                raise GraderFault(f"{doing}: {need}", hint) from None
        fitting = (advice for said, advice in _HINTS.items() if re.search(said, cause, re.I))
        raise kind(f"{doing}: {cause}", next(fitting, hint)) from None


def _root_cause(error: BaseException) -> str:
    if explanation := getattr(error, "explanation", None):
        return str(explanation)
    while (inner := error.__cause__ or error.__context__) and not isinstance(inner, EOFError):
        error = inner
    if isinstance(error, TimeoutError):
        return "it did not answer"
    return getattr(error, "strerror", None) or str(error)
