"""DOCKER_HOST=ssh://... is tested through an sshd of the tests' own on loopback."""

import contextlib
import getpass
import os
import re
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from grader.files.cache import cache_folder
from grader.sandbox.base import SessionLimits
from grader.sandbox.choose import Request, open_sandbox
from grader.sandbox.limits import RUN_LIMITS
from grader.sandbox.steps import step
from tests.sandbox.engines import serving
from tests.support import ROOT, cli, grade, queens, unwrapped


@pytest.fixture
def keys(require, tmp_path, monkeypatch):
    """Start an sshd, and yield the client's ~/.ssh, which holds its key and the host's."""
    sshd = shutil.which("sshd", path="/usr/sbin")
    require("sshd", "" if sshd and shutil.which("docker") else "sshd or docker is not installed")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    (keys := tmp_path / ".ssh").mkdir()
    for key in (tmp_path / "host", keys / "id_ed25519"):
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (keys / "known_hosts").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile {tmp_path}/pid\n"
        f"AuthorizedKeysFile {keys}/id_ed25519.pub\nStrictModes no\nPasswordAuthentication no\n"
        f"SetEnv DOCKER_HOST={os.environ.get('DOCKER_HOST', '')}\n"
    )
    with serving([sshd, "-D", "-f", tmp_path / "config"], (tmp_path / "pid").exists):
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
        monkeypatch.setenv("DOCKER_HOST", f"ssh://{getpass.getuser()}@127.0.0.1:{port}")
        yield keys


@pytest.mark.slow
def test_it_grades_with_more_containers_than_one_connection_could_carry(engine, keys, empty_cache):
    base = os.environ.get("GRADER_BASE_IMAGE")
    sandbox = open_sandbox("docker", Request(cache_folder(), print, base_image=base))
    assert grade({"ann": queens()}, sandbox)["ann"].score == 10
    with contextlib.ExitStack() as sessions:
        for _ in range(7):
            limits = SessionLimits(RUN_LIMITS.memory_bytes, RUN_LIMITS.processes)
            session = sessions.enter_context(sandbox.session(limits))
            assert session.execute(step(["true"], sandbox.toolchain, RUN_LIMITS)).succeeded


@pytest.mark.parametrize(
    ("lacking", "advice"), [("known_hosts", "connect once with ssh"), ("id_ed25519", "ssh-add")]
)
def test_a_refusal_says_what_to_do(lacking, advice, keys):
    (keys / lacking).unlink()
    assert advice in unwrapped(cli("image", exits=3).stderr)


def test_the_extra_to_install_is_named(keys, tmp_path):
    (tmp_path / "paramiko.py").write_text("raise ImportError")
    said = unwrapped(cli("image", exits=3, PYTHONPATH=f"{tmp_path}:{ROOT}").stderr)
    assert "ssh:// needs the grader's `ssh` extra" in said
    assert "-m pip install paramiko" in said


def test_a_port_that_does_not_speak_ssh_gives_a_cause_and_no_traceback(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as pool:
        server.settimeout(60)
        pool.submit(lambda: server.accept()[0].close())
        host = f"ssh://127.0.0.1:{server.getsockname()[1]}"
        said = unwrapped(cli("image", exits=3, DOCKER_HOST=host, HOME=tmp_path).stderr)
    assert re.search(r"cannot reach the Docker engine: (?!hint)\w", said)
