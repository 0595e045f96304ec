"""Find the containers, images and volumes that we have left on an engine."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from grader.sandbox.docker import image, volume
from grader.sandbox.docker.engine import OWNER_LABEL, engine_faults

if TYPE_CHECKING:
    from docker import APIClient

_ABANDONED_SECONDS = 600
# Names decide: an image built on ours inherits our label, and Podman drops a volume's.
_TAG = re.compile(r"queens-grader:[0-9a-f]{16}(-[0-9a-f]{8})?")
_VOLUME = re.compile(r"(?P<stem>queens-grader-[0-9a-f]{16})(-headers|-[0-9a-f]{8})?")


@dataclass(frozen=True)
class Leftover:
    kind: Literal["container", "image", "volume"]
    name: str
    in_use: bool = False

    def remove(self, client: APIClient) -> None:
        """Remove a leftover without force, so that the engine refuses if it has come into use."""
        with engine_faults(f"could not remove the {self.kind} {self.name}", ""):
            if self.kind == "container":
                client.remove_container(self.name, v=True)
            elif self.kind == "image":
                client.remove_image(self.name)
            else:
                client.remove_volume(self.name)


def abandoned(client: APIClient) -> list[str]:
    """List the containers that a killed grader never started, which cannot end by themselves."""
    created = client.containers(all=True, filters={"label": OWNER_LABEL, "status": "created"})
    return [each["Id"] for each in created if each["Created"] < time.time() - _ABANDONED_SECONDS]


@engine_faults("the Docker engine failed")
def leftovers(client: APIClient, current_too: bool) -> list[Leftover]:
    """List what other versions of the grader have left, in an order for removing it."""
    dead = abandoned(client)
    found = [Leftover("container", _id(name)) for name in dead]
    containers = [each for each in client.containers(all=True) if each["Id"] not in dead]
    running = {_id(each["ImageID"]) for each in containers}
    listed = sorted({each["Id"] for each in client.images()})
    images = [details for name in listed if (details := image.find_image(client, name))]
    ours = [each for each in images if _is_ours(client, each)]
    going = [each for each in ours if current_too or not _is_current(each)]
    needed = [each for each in images if each not in ours or _id(each["Id"]) in running]
    busy = set()
    for each in sorted(going, key=lambda each: -len(image.layers(each))):
        if in_use := any(image.rests_on(other, each) for other in needed):
            busy.add(volume.name_for(each["Id"]))
        found += [Leftover("image", name, in_use) for name in _tags(each) or [_id(each["Id"])]]

    wanted = {volume.name_for(each["Id"]) for each in images if each not in going}
    mounted = {mount.get("Name") for each in containers for mount in each.get("Mounts") or ()}
    for name in sorted(each["Name"] for each in client.volumes()["Volumes"] or ()):
        if (match := _VOLUME.fullmatch(name)) and match["stem"] not in wanted:
            found.append(Leftover("volume", name, match["stem"] in busy or name in mounted))
    return found


def _id(full: str) -> str:
    return full.rpartition(":")[2][:12]


def _tags(details: dict[str, Any]) -> list[str]:
    """List an image's tags, without the registry that Podman puts before a short name."""
    tags = details["RepoTags"] or ()
    return [re.sub(r"^(localhost|docker\.io/library)/", "", tag) for tag in tags]


def _is_ours(client: APIClient, details: dict[str, Any]) -> bool:
    """Recognise our image, even without a name, by its last step, which set our label."""
    if tags := _tags(details):
        return all(_TAG.fullmatch(tag) or tag == image.DEBIAN_BASE for tag in tags)
    steps = client.history(details["Id"])  # type: ignore[no-untyped-call]
    return bool(steps) and bool(re.search(rf'LABEL "?{image.LABEL}', steps[0]["CreatedBy"]))


def _is_current(details: dict[str, Any]) -> bool:
    tags, labels = _tags(details), details["Config"].get("Labels") or {}
    return image.DEBIAN_BASE in tags or (bool(tags) and labels.get(image.LABEL) == image.version())
