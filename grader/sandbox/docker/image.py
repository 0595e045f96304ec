"""The grading image is defined in this package, and named by a hash of that definition."""

from __future__ import annotations

import contextlib
import io
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.errors import GraderFault
from grader.sandbox.base import RUNTIME_SOURCES, Notify, definition, digest
from grader.sandbox.docker.engine import engine_faults

if TYPE_CHECKING:
    from docker import APIClient

REGISTRY_BASE = "debian:bookworm-slim"
DEBIAN_BASE = "queens-grader-base:bookworm"
"""`make_debian_base` makes this image, which is the default base wherever it exists."""

LABEL = "queens-grader.definition"
"""This label tells this version's images from those of others, whatever their base."""

_SLOW_SECONDS = 1800
_NO_BASE = (
    "without a container registry, make the base from Debian's packages with `grader image "
    "--from-debian`, or name an image of your own with --base-image"
)
_WITH_PACKAGES = """ARG BASE
FROM $BASE
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install --yes \\
    --no-install-recommends -o APT::Cmd::Pattern-Only=true {} && rm -rf /var/lib/apt/lists/*
"""


def _own_files() -> dict[str, bytes]:
    """Read the image's files in one order on every system, since that decides its name."""
    return dict(sorted(definition("sandbox/image", RUNTIME_SOURCES, "sandbox/runner").items()))


def version() -> str:
    return digest(_own_files())


def find_image(client: APIClient, name: str) -> dict[str, Any] | None:
    from docker.errors import NotFound

    with engine_faults(f"cannot look up the image {name}"):
        try:
            return dict(client.inspect_image(name))  # type: ignore[no-untyped-call]
        except NotFound:
            return None


def ensure_image(
    client: APIClient, base: str | None, notify: Notify, packages: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Describe the image, after building it if it is missing or out of date."""
    base = base or (DEBIAN_BASE if find_image(client, DEBIAN_BASE) else REGISTRY_BASE)
    files = _own_files()
    name = f"queens-grader:{digest(files, base)}"
    image = _ensure(client, name, base, files, notify, _NO_BASE)
    if not packages:
        return image
    files = {"Dockerfile": _WITH_PACKAGES.format(" ".join(packages)).encode()}
    hint = f"check build.packages ({', '.join(packages)}), and that Docker reaches Debian's mirror"
    return _ensure(client, f"{name}-{digest(files)[:8]}", name, files, notify, hint)


def _ensure(
    client: APIClient, name: str, base: str, files: dict[str, bytes], notify: Notify, hint: str
) -> dict[str, Any]:
    image = find_image(client, name)
    if image is None or not rests_on(image, find_image(client, base)):
        notify(f"Building the image {name} from {base}. This happens once.")
        _build(client, name, base, files, notify, hint)
        image = find_image(client, name)
    if image is None:
        raise GraderFault(f"the engine did not finish building {name}", hint)
    return image


def rests_on(image: dict[str, Any], base: dict[str, Any] | None) -> bool:
    """Say whether an image was built on what its base's name now stands for."""
    beneath = layers(base) if base else []
    return layers(image)[: len(beneath)] == beneath


def layers(image: dict[str, Any]) -> list[str]:
    return image["RootFS"].get("Layers") or []


def _build(
    client: APIClient, name: str, base: str, files: dict[str, bytes], notify: Notify, hint: str
) -> None:
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as archive:
        for path, data in files.items():
            entry = tarfile.TarInfo(path.removeprefix("image/"))
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    context.seek(0)
    with engine_faults(f"could not build the image from {base}", hint), _logins(client, base):
        events = client.build(
            fileobj=context,
            custom_context=True,
            tag=name,
            buildargs={"BASE": base},
            labels={LABEL: version()},
            rm=True,  # Podman needs both
            forcerm=True,
            decode=True,
            timeout=_SLOW_SECONDS,
        )
        said = ""
        for event in events:
            if "error" in event:
                cause = f"{event['error']} ({said})" if said else event["error"]
                cause = said if "locate package" in said else cause  # apt's words say it all
                raise GraderFault(f"could not build the image from {base}: {cause}", hint)
            line = re.sub(r"\x1b\[\d+m", "", event.get("stream", "")).strip()
            if line.startswith(("Step ", "STEP ", "Get:", "Setting up")):
                notify(f"  {line[:76]}")
            elif event.get("status") == "Pull complete":
                notify(f"  downloaded layer {event.get('id', '')}")
            elif line and not line.startswith(("--->", "--> ", "Removing")):
                said = line.splitlines()[-1]


@contextlib.contextmanager
def _logins(client: APIClient, base: str) -> Iterator[None]:
    """For any build, the SDK asks every credential helper. Only one that pulls has need of them."""
    from docker.credentials.errors import StoreError

    if find_image(client, base):
        client._set_auth_headers = lambda headers: None  # type: ignore[attr-defined]
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="docker.credentials")  # the error repeats it
            yield
    except Exception as error:
        if not isinstance(cause := error.__cause__ or error, StoreError):
            raise
        hint = "install that helper, or take it out of credsStore and credHelpers in config.json"
        place = os.environ.get("DOCKER_CONFIG") or "~/.docker"
        raise GraderFault(f"cannot pull {base}: {cause}", f"{hint}, in {place}") from None
    finally:
        vars(client).pop("_set_auth_headers", None)


def make_debian_base(client: APIClient, notify: Notify) -> None:
    """Make a base from Debian's packages, for sites that reach a mirror but no registry."""
    if shutil.which("mmdebstrap") is None:
        raise GraderFault("mmdebstrap is not installed", "sudo apt install mmdebstrap")
    notify(f"Making {DEBIAN_BASE} from Debian's packages. This takes about a minute.")
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch, "base.tar")
        command = ["mmdebstrap", "--variant=apt", "--include=g++,make,python3", "bookworm"]
        if subprocess.run([*command, str(archive), *_own_mirrors()], check=False).returncode:
            raise GraderFault("mmdebstrap failed", "its messages above say why")
        repository, tag = DEBIAN_BASE.split(":")
        with engine_faults("could not import the base"):
            client.import_image_from_file(str(archive), repository=repository, tag=tag)


def _own_mirrors() -> list[str]:
    """Find a bookworm host's package sources, which are the ones known to be reachable."""
    sources = map(Path, ("/etc/apt/sources.list.d/debian.sources", "/etc/apt/sources.list"))
    return [str(path) for path in sources if path.exists() and b"bookworm" in path.read_bytes()][:1]
