"""The docker sandbox gives each job a container, which shares no files with this machine."""

from __future__ import annotations

import contextlib
import os
import socket
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.errors import GraderFault
from grader.files.cache import Cache
from grader.sandbox import base
from grader.sandbox.base import Notify, Sandbox, SessionLimits
from grader.sandbox.docker.attach import attached
from grader.sandbox.docker.engine import OWNER_LABEL, connect, engine_faults, memory_folders
from grader.sandbox.docker.image import ensure_image
from grader.sandbox.docker.leftovers import abandoned
from grader.sandbox.docker.volume import header_cache_mount, toolchain_volume
from grader.sandbox.limits import MIB, RUN_LIMITS
from grader.sandbox.runner import HOME, HOST, NETWORK_SETTINGS, RUNTIME
from grader.sandbox.runner.protocol import Setup
from grader.sandbox.session import Session
from grader.sandbox.toolchain import Toolchain, read_toolchain

if TYPE_CHECKING:
    from docker import APIClient

_HEADROOM_BYTES = 416 * MIB  # the writable folders and the runner are charged to the container too
_RUNNERS_OWN = ["SETUID", "SETGID", "KILL", "CHOWN", "DAC_OVERRIDE", "FOWNER"]
"""The runner needs these to give a session a user, and to clear up. Commands lose them."""
_OWN_ETC = {"Type": "volume", "Target": "/etc"}
"""The runner names each session's user in this copy, which is removed with the container."""


class DockerSandbox(Sandbox):
    name = "docker"
    has_header_cache = True

    def __init__(
        self, base_image: str | None, cache: Path, notify: Notify, packages: tuple[str, ...] = ()
    ) -> None:
        super().__init__()
        self._threads = threading.local()
        self._threads.client = client = connect()
        self._version = client.api_version
        self._tmpfs = memory_folders(client)
        image = ensure_image(client, base_image, notify, packages)
        self._image = image["Id"]
        with engine_faults("the Docker engine failed"):
            engine = client.info()
        self.default_jobs = max(1, min(engine["NCPU"] + 1, engine["MemTotal"] // (768 * MIB)))
        with contextlib.suppress(Exception):
            for container in abandoned(client):
                client.remove_container(container, v=True)
        self._mounts = []
        if "fuse" in engine["Driver"] and (volume := toolchain_volume(client, self._image, notify)):
            mount = {"Type": "volume", "Source": volume, "Target": "/usr", "ReadOnly": True}
            self._mounts = [{**mount, "VolumeOptions": {"NoCopy": True}}]
        self.toolchain = self._identify(image, Cache(cache))

    def _identify(self, image: dict[str, Any], cache: Cache) -> Toolchain:
        variables = dict(entry.partition("=")[::2] for entry in image["Config"].get("Env") or ())
        environment = {"PATH": "/usr/local/bin:/usr/bin:/bin"}
        environment |= {
            key: variables[key] for key in ("PATH", "LD_LIBRARY_PATH") if key in variables
        }
        key = base.digest("toolchain", self._image)
        listing = cache.read(key)
        if listing is None:
            command = ["sh", "-c", f"cat {RUNTIME}/toolchain.txt && ls {RUNTIME}/"]
            self.toolchain = Toolchain("", "", "", environment, frozenset(), ())  # enough to ask
            execution = self.run(command, RUN_LIMITS)
            if not execution.succeeded:
                raise GraderFault("the image does not work", f"remove it: docker rmi {self._image}")
            cache.write(key, listing := execution.stdout)
        text = listing.decode()
        return read_toolchain(text, RUNTIME, text.split(), self._image, environment)

    def _client(self) -> APIClient:
        if not hasattr(self._threads, "client"):  # the SDK's clients are not thread-safe
            self._threads.client = connect(self._version)
        client: APIClient = self._threads.client
        return client

    def _setup(self, limits: SessionLimits, uid: int) -> Setup:
        return Setup(
            scratch="/tmp",
            home=HOME,
            user=uid,
            show=None,
            hide=[],
            runtime=RUNTIME,
            header_cache=None,
            other_tasks=0,
            dedicated=False,
        )

    @contextlib.contextmanager
    def _launch(self, limits: SessionLimits) -> Iterator[Session]:
        client = self._client()
        with engine_faults("could not create a container"):
            config = self._config(client, limits)
            container = client.create_container_from_config(config)["Id"]  # type: ignore[no-untyped-call]
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(self._remove, container)
            with engine_faults("could not start a container"):
                # Attached before it starts, so that no output is lost.
                connection = cleanup.enter_context(attached(self._version, container))
                self._refuse_if_stopped()
                client.start(container)
            yield Session(connection, _payloads(connection))
            with contextlib.suppress(Exception):  # waiting is cheaper than having it killed
                self._client().wait(container, timeout=5, condition="removed")

    def _remove(self, container: str) -> None:
        """Remove a container. A failure loses nothing, since it also removes itself."""
        with contextlib.suppress(Exception):
            try:
                self._client().remove_container(container, v=True, force=True)
            except Exception as error:
                if getattr(error, "status_code", None) == 409:  # it is already removing itself
                    self._client().wait(container, timeout=5, condition="removed")

    def _config(self, client: APIClient, limits: SessionLimits) -> dict[str, Any]:
        memory = limits.memory_bytes + _HEADROOM_BYTES
        mounts = [*self._mounts, _OWN_ETC]
        if limits.header_cache:
            mounts.append(header_cache_mount(self._image, limits.header_cache == "write"))
        config: dict[str, Any] = client.create_container_config(
            self._image,
            base.runner_arguments("/opt/grader"),
            entrypoint=["python3"],
            user="0:0",
            working_dir="/",
            hostname=HOST,
            labels={OWNER_LABEL: str(os.getpid())},
            # Together these close the runner's stdin when we hang up or die, which ends it.
            stdin_open=True,
            detach=False,
            network_disabled=True,  # beside mode "none", this halves the start-up time
            healthcheck={"test": ["NONE"]},  # type: ignore[arg-type]
            host_config=client.create_host_config(
                auto_remove=True,
                network_mode="none",
                sysctls=NETWORK_SETTINGS,
                ipc_mode="none",  # which is private, and leaves /dev/shm to us
                read_only=True,
                mounts=mounts,  # type: ignore[arg-type]
                tmpfs=self._tmpfs,
                cap_drop=["ALL"],
                cap_add=_RUNNERS_OWN,
                security_opt=["no-new-privileges"],
                init=False,  # the runner must be process 1, whatever the engine's default
                mem_limit=memory,
                memswap_limit=memory,
                pids_limit=limits.processes + 8,
                log_config={"type": "none"},  # type: ignore[arg-type]
            ),
        )
        return config


def _payloads(connection: socket.socket) -> Iterator[bytes]:
    """Unpack the engine's frames: a stream byte, three of padding, a length, then the payload."""
    pending = bytearray()
    while chunk := connection.recv(1 << 18):
        pending += chunk
        while len(pending) >= (end := 8 + int.from_bytes(pending[4:8], "big")):
            yield bytes(pending[8:end])
            del pending[:end]
