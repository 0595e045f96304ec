"""Volumes hold the header cache, and a read-only /usr on engines that serve images through FUSE.

There, as under much rootless Docker, every container reads the compiler and each header anew
through a user-space process. A volume lies on the engine's own file system, so its pages are
shared. It is the engine's, not a folder of this machine's, so a remote engine works too.
"""

from __future__ import annotations

import contextlib
import os
from typing import TYPE_CHECKING, Any

from grader.sandbox.base import Notify
from grader.sandbox.docker.engine import OWNER_LABEL
from grader.sandbox.runner import HEADER_CACHE

if TYPE_CHECKING:
    from docker import APIClient

LABEL = "queens-grader.toolchain"

_COPY_SECONDS = 600


def name_for(image: str) -> str:
    """Return the start of the name of each of an image's volumes."""
    return f"queens-grader-{image.rpartition(':')[2][:16]}"


def header_cache_mount(image: str, writable: bool) -> dict[str, Any]:
    """Describe the header cache's volume, which the engine makes when it is first mounted."""
    name = f"{name_for(image)}-headers"
    mount = {"Type": "volume", "Source": name, "Target": HEADER_CACHE, "ReadOnly": not writable}
    return {**mount, "VolumeOptions": {"Labels": {LABEL: ""}}}


def toolchain_volume(client: APIClient, image: str, notify: Notify) -> str | None:
    """Name the toolchain's volume, or return None if it cannot be had, which costs only time."""
    # The copy is named on a second, empty volume once it is whole. The first to name one wins.
    pointer = name_for(image)
    with contextlib.suppress(Exception):
        ours = client.volumes(filters={"label": LABEL})["Volumes"] or []
        labels = {volume["Name"]: volume["Labels"][LABEL] for volume in ours}
        if labels.get(pointer) in labels:
            return str(labels[pointer])
        if pointer in labels:
            client.remove_volume(pointer)
        notify("Copying the toolchain to a volume, since this engine reads images slowly.")
        copy = f"{pointer}-{os.urandom(4).hex()}"
        _fill(client, image, copy)
        winner = str(client.create_volume(pointer, labels={LABEL: copy})["Labels"][LABEL])
        if winner != copy:
            client.remove_volume(copy)
        return winner
    return None


def _fill(client: APIClient, image: str, volume: str) -> None:
    """Fill a volume from the image, which the engine does on creating a container."""
    client.create_volume(volume, labels={LABEL: ""})
    host_config = client.create_host_config(binds=[f"{volume}:/usr"], network_mode="none")
    patience, client.timeout = client.timeout, _COPY_SECONDS
    try:
        labels = {OWNER_LABEL: str(os.getpid())}
        made = client.create_container(image, "true", host_config=host_config, labels=labels)
        client.remove_container(made["Id"])
    finally:
        client.timeout = patience
