"""Reaching a Docker engine, and putting its failures into words."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderFault
from grader.sandbox import base

if TYPE_CHECKING:
    from docker import APIClient

_START = (
    "start Docker; for rootless Docker, Colima or Podman, point DOCKER_HOST at its socket. "
    "Or use --sandbox local"
)
_JOIN = "join the docker group (sudo usermod -aG docker $USER) and log in again"
_FIRST_CONTACT_SECONDS = 10


def connect(version: str | None = None) -> APIClient:
    """A client for one thread. Without `version`, the engine is asked for it."""
    if not _may_have_engine():
        raise GraderFault("no Docker engine was found", _START)
    import docker

    patience = (
        base.SILENCE_SECONDS if version else min(base.SILENCE_SECONDS, _FIRST_CONTACT_SECONDS)
    )
    with engine_faults("cannot reach the Docker engine"):
        client = docker.from_env(version=version, timeout=patience).api  # type: ignore[arg-type]
    client.timeout = base.SILENCE_SECONDS  # type: ignore[assignment]
    return client


def _may_have_engine() -> bool:
    """Spares a student without Docker the time it takes to import the SDK."""
    named = any(os.environ.get(f"DOCKER_{name}") for name in ("HOST", "CONTEXT", "CONFIG"))
    places = ("/var/run/docker.sock", os.path.expanduser("~/.docker"))
    return named or any(os.path.exists(Path(place)) for place in places)


@contextlib.contextmanager
def engine_faults(doing: str, hint: str = _START) -> Iterator[None]:
    """Turn whatever the SDK and the libraries beneath it raise into a `GraderFault`."""
    try:
        yield
    except GraderFault:
        raise
    except Exception as error:
        cause = _root_cause(error)
        denied = "permission denied" in cause.lower()
        raise GraderFault(f"{doing}: {cause}", _JOIN if denied else hint) from None


def _root_cause(error: BaseException) -> str:
    if explanation := getattr(error, "explanation", None):
        return str(explanation)
    while inner := error.__cause__ or error.__context__:
        error = inner
    if isinstance(error, TimeoutError):
        return "it did not answer"
    return getattr(error, "strerror", None) or str(error)
