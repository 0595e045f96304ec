"""When Docker fails, students are ungraded rather than given 0, and the others are still graded."""

import os
from xml.etree import ElementTree

import pytest

from grader.errors import GraderFault
from grader.files.cache import Cache, cache_folder
from grader.sandbox import base
from grader.sandbox.choose import Request, choose_sandbox, open_sandbox
from grader.sandbox.docker.engine import OWNER_LABEL
from tests.sandbox.engines import Relay, listening
from tests.support import (
    QUEENS,
    cli,
    eventually,
    grade,
    prepared,
    queens,
    scores,
    stored,
    unwrapped,
    write_class,
)

CLASS = {name: queens(top=f"// {name}") for name in ("ann", "ben", "cy")}


@pytest.fixture
def relay(engine, empty_cache, monkeypatch):
    relay = Relay()
    if not os.path.exists(relay.real):
        pytest.skip("the engine is not on a Unix socket that the relay can reach")
    with listening(relay) as host:
        monkeypatch.setenv("DOCKER_HOST", host)
        relay.sandbox = open_sandbox(
            "docker", Request(cache_folder(), print, base_image=os.environ.get("GRADER_BASE_IMAGE"))
        )
        prepared(QUEENS, relay.sandbox, empty_cache)
        relay.requests.clear()
        yield relay
    mine = {"label": f"{OWNER_LABEL}={os.getpid()}"}
    eventually(lambda: not engine.containers(all=True, filters=mine))


def statuses(relay, cache):
    results = grade(CLASS, relay.sandbox, cache=cache, jobs=1)
    return [(result.status, result.score) for result in results.values()]


def test_a_remote_engine_needs_no_shared_files(relay, empty_cache):
    assert statuses(relay, empty_cache) == [("passed", 10)] * 3
    assert relay.count(b"/containers/create") == 1
    assert relay.count(b'"Binds"') == relay.count(b'"bind"') == relay.count(b"/archive") == 0


@pytest.mark.parametrize("is_inspected", [True, False])
def test_a_container_that_fails_to_start_is_tried_again(is_inspected, relay, empty_cache, tmp_path):
    relay.fault = lambda request: b"/start" in request and relay.count(b"/start") == 1 and "refuse"
    cache = empty_cache if is_inspected else Cache(tmp_path / "another")
    assert statuses(relay, cache) == [("passed", 10)] * 3


def test_one_lost_connection_after_another_affects_one_student(relay, empty_cache):
    relay.fault = lambda request: b"// ben" in request and "die"
    assert statuses(relay, empty_cache) == [("passed", 10), ("ungraded", None), ("passed", 10)]
    assert relay.count(b"// ben") == 2
    relay.fault = lambda request: None
    assert statuses(relay, empty_cache) == [("passed", 10)] * 3, "the fault must not be cached"


def test_an_engine_that_dies_keeps_the_grades_so_far(relay, empty_cache):
    relay.fault = lambda request: relay.count(b"// ben") and "die"
    assert statuses(relay, empty_cache) == [("passed", 10), ("ungraded", None), ("ungraded", None)]


def test_a_runner_that_never_answers_is_not_waited_for_once_per_student(
    relay, empty_cache, monkeypatch
):
    monkeypatch.setattr(base, "SILENCE_SECONDS", 0.5)
    relay.fault = lambda request: b"cpu_seconds" in request and "hang"
    results = grade(
        {str(n): queens(top=f"// {n}") for n in range(12)}, relay.sandbox, cache=empty_cache, jobs=1
    )
    assert {result.error for result in results.values()} == {"the sandbox stopped answering"}
    assert relay.count(b"/containers/create") == 4


def test_an_engine_that_never_answers_is_a_fault(monkeypatch):
    monkeypatch.setattr(base, "SILENCE_SECONDS", 0.3)
    with listening() as host:
        monkeypatch.setenv("DOCKER_HOST", host)
        with pytest.raises(GraderFault, match="did not answer"):
            open_sandbox("docker", Request(cache_folder(), print))


def test_no_engine_leaves_everyone_ungraded_and_says_what_to_do(tmp_path):
    out = tmp_path / "out"
    folder = write_class(tmp_path / "class", CLASS)
    done = cli(
        "check",
        folder,
        "--sandbox=docker",
        "--out",
        out,
        exits=3,
        DOCKER_HOST=f"unix://{tmp_path}/no",
    )
    assert "cannot reach the Docker engine" in done.stderr
    assert "--sandbox local" in unwrapped(done.stderr)
    assert {(entry["status"], entry["score"]) for entry in stored(out).values()} == {
        ("ungraded", None)
    }
    assert "ann,,false,ungraded,,10" in (out / "scores.csv").read_text()
    report = ElementTree.parse(out / "junit.xml")
    assert (len(report.findall(".//error")), len(report.findall(".//failure"))) == (15, 0)


def test_an_outage_does_not_erase_earlier_grades(tmp_path, local):
    out = tmp_path / "out"
    folder = write_class(tmp_path / "class", CLASS)
    cli("check", folder, "--sandbox=local", "--out", out)
    write_class(folder, {"cy": queens(top="// a new attempt")})
    done = cli(
        "check",
        folder,
        "--sandbox=docker",
        "--out",
        out,
        exits=3,
        DOCKER_HOST=f"unix://{tmp_path}/no",
    )
    assert scores(out) == {"ann": 10, "ben": 10, "cy": None}
    assert "For 2, an earlier grade" in unwrapped(done.stderr)


def test_auto_falls_back_to_local_and_says_why(tmp_path, local):
    folder = write_class(tmp_path, {"ann": queens()}) / "ann"
    done = cli("check", folder, DOCKER_HOST=f"unix://{tmp_path}/no", GRADER_BASE_IMAGE="")
    assert "Using the local sandbox, because Docker is not available.\n" in done.stderr


def test_auto_gives_the_cause_if_a_running_engine_fails(tmp_path, local, monkeypatch):
    def broken(*_):
        raise GraderFault("the image does not work")

    monkeypatch.setattr("grader.sandbox.docker.container.DockerSandbox", broken)
    monkeypatch.setattr("grader.sandbox.host.open_local", lambda *_: local)
    said = []
    assert choose_sandbox("auto", Request(tmp_path, said.append), own_code=bool) is local
    assert said == ["Using the local sandbox, because Docker failed: the image does not work."]
