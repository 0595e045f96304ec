"""The tests start their own engines on private Unix sockets: stubs, and a real Podman."""

import contextlib
import os
import resource
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

from tests.support import eventually

REFUSAL = b'{"message": "the stub refused"}'


@contextlib.contextmanager
def listening(handle=None):
    """Yield a DOCKER_HOST. Without `handle`, connections are accepted and never answered."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/engine")
        server.listen(64)

        def serve():
            with contextlib.suppress(OSError):
                while True:
                    threading.Thread(target=handle, args=server.accept()[:1], daemon=True).start()

        if handle:
            threading.Thread(target=serve, daemon=True).start()
        yield f"unix://{folder}/engine"
        with contextlib.suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)


@contextlib.contextmanager
def serving(command, is_ready, **options):
    with subprocess.Popen(command, **options) as server:
        try:
            eventually(lambda: server.poll() is not None or is_ready())
            assert server.poll() is None
            yield
        finally:
            server.terminate()


@contextlib.contextmanager
def podman_service():
    """Yield a DOCKER_HOST, with storage of its own and no network to set up."""
    files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 4096)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "conf").write_text(
            f'[containers]\ndefault_ulimits = ["nofile={files}:{files}", "nproc=4096:4096"]\n'
            'netns = "none"\n'
            '[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"\nevents_logger = "file"\n'
            'lock_type = "file"\n'
        )
        command = ["podman", "--storage-driver=vfs"]
        command += [f"--{name}={folder}/{name}" for name in ("root", "runroot", "tmpdir")]
        command += ["system", "service", "--time=0", host := f"unix://{folder}/engine"]
        variables = {**os.environ, "CONTAINERS_CONF": f"{folder}/conf"}
        with serving(command, Path(folder, "engine").exists, env=variables):
            yield host


class Relay:
    """A relay passes requests on to the real engine, unless `fault(request)` names a failure."""

    def __init__(self):
        self.fault = lambda request: None
        self.requests = []
        self.real = os.environ.get("DOCKER_HOST", "/var/run/docker.sock").removeprefix("unix://")

    def count(self, words):
        return sum(words in request for request in self.requests)

    def __call__(self, client):
        with client, socket.socket(socket.AF_UNIX) as engine, contextlib.suppress(OSError):
            engine.connect(self.real)
            threading.Thread(target=_pour, args=(engine, client), daemon=True).start()
            while request := client.recv(1 << 16):
                self.requests.append(request)
                fault = self.fault(request)
                if fault == "die":
                    client.shutdown(socket.SHUT_RDWR)
                elif fault == "refuse":
                    head = b"HTTP/1.1 500 No\r\nContent-Length: %d\r\n\r\n" % len(REFUSAL)
                    client.sendall(head + REFUSAL)
                elif fault != "hang":
                    engine.sendall(request)
            engine.shutdown(socket.SHUT_RDWR)


def _pour(source, target):
    with contextlib.suppress(OSError):
        while chunk := source.recv(1 << 16):
            target.sendall(chunk)
        target.shutdown(socket.SHUT_RDWR)
