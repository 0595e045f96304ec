"""The engine is a Podman of the tests' own, so `grader clean` may really remove things there."""

import io
import json
import shutil
import tarfile

import pytest

from grader.errors import GraderFault
from grader.files.cache import cache_folder
from grader.sandbox.base import SessionLimits
from grader.sandbox.choose import Request, open_sandbox
from grader.sandbox.docker import image, leftovers, volume
from grader.sandbox.docker.engine import OWNER_LABEL, connect
from grader.sandbox.limits import RUN_LIMITS
from grader.sandbox.steps import step
from tests.sandbox.engines import podman_service
from tests.support import cli, grade, queens, unwrapped

OLD, CURRENT, UNLABELLED = (f"queens-grader:{digit * 16}" for digit in "abc")


@pytest.fixture
def podman(require, monkeypatch, tmp_path):
    require("podman", "" if shutil.which("podman") else "it is not installed")
    with podman_service() as host:
        monkeypatch.setenv("DOCKER_HOST", host)
        monkeypatch.setenv("GRADER_CACHE_DIR", str(tmp_path / "cache"))
        yield connect()


def build(client, name, version=None, on="scratch", content=""):
    """Build a tiny image, with a volume named as ours would be if it has one of our names."""
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as archive:
        for path, text in {"Dockerfile": f"FROM {on}\nCOPY f /\n", "f": name + content}.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    labels = {image.LABEL: version} if version else None
    options = {"custom_context": True, "rm": True, "forcerm": True}
    list(client.build(fileobj=context.getvalue(), tag=name, labels=labels, **options))
    made = client.inspect_image(name)["Id"]
    if name.startswith("queens-grader:"):
        client.create_volume(header_cache(made))
    return made


def header_cache(made):
    return volume.header_cache_mount(made, False)["Source"]


def present(client):
    volumes = client.volumes()["Volumes"] or ()
    return {each["Id"] for each in client.images()} | {each["Name"] for each in volumes}


def test_clean_removes_what_is_old_and_then_all_that_is_ours(podman):
    theirs = {build(podman, "course:latest"), build(podman, "queens-grader:latest")}
    podman.remove_volume(header_cache(podman.inspect_image("queens-grader:latest")["Id"]))
    theirs.add(podman.create_volume("queens-grader-notes")["Name"])
    base = build(podman, image.DEBIAN_BASE)
    build(podman, CURRENT, image.version(), image.DEBIAN_BASE, "which a rebuild replaces")
    current = build(podman, CURRENT, image.version(), image.DEBIAN_BASE)
    build(podman, OLD, "old", image.DEBIAN_BASE)
    build(podman, f"{OLD}-12345678", "old", OLD)
    build(podman, UNLABELLED, on="course:latest")
    podman.create_volume(f"queens-grader-{'d' * 16}")
    before = present(podman)

    listed = cli("clean", "--dry-run").stdout
    assert present(podman) == before
    assert f"Would remove image {OLD}\n" in listed
    assert cli("clean").stdout == listed.replace("Would remove", "Removed")
    assert present(podman) == theirs | {base, current, header_cache(current)}
    assert "Nothing old to remove" in cli("clean").stdout
    cli("clean", "--all")
    assert present(podman) == theirs


def test_clean_keeps_what_is_in_use_or_has_been_made_anothers(podman):
    podman.create_container(build(podman, OLD, "old"), "none")
    build(podman, UNLABELLED)
    build(podman, "course:latest", on=UNLABELLED)
    podman.tag(build(podman, CURRENT, image.version()), "kept-by-hand")
    for attempt in ("this one loses its name, and has inherited our label", "second"):
        build(podman, "theirs", on=CURRENT, content=attempt)
    mounted = podman.create_volume(f"queens-grader-{'d' * 16}")["Name"]
    binds = podman.create_host_config(binds=[f"{mounted}:/there"])
    podman.create_container("course:latest", "none", host_config=binds)
    before = present(podman)
    said = cli("clean", "--all").stdout
    assert present(podman) == before
    assert "Removed" not in said
    for name in (f"image {OLD}", f"image {UNLABELLED}", f"volume {mounted}"):
        assert f"Kept {name}, which is in use" in said


def test_a_container_that_a_killed_grader_left_goes_with_its_image(podman, monkeypatch):
    podman.create_container(build(podman, OLD, "old"), "none", labels={OWNER_LABEL: "1"})
    assert all(each.in_use for each in leftovers.leftovers(podman, False)), "it may yet start"
    monkeypatch.setattr(leftovers, "_ABANDONED_SECONDS", -60)
    for each in leftovers.leftovers(podman, False):
        each.remove(podman)
    assert (podman.containers(all=True), present(podman)) == ([], set())


@pytest.fixture
def absent_helper(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text(json.dumps({"credsStore": "absent"}))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))


def test_a_missing_credential_helper_is_named(absent_helper, podman, tmp_path):
    said = unwrapped(cli("image", "--base-image", "localhost/not-here", exits=3).stderr)
    assert "docker-credential-absent not installed" in said
    assert "take it out of credsStore" in said
    assert "Warning" not in said


def test_a_base_that_is_here_needs_no_credential_helper(absent_helper, podman):
    empty = io.BytesIO()
    with tarfile.open(fileobj=empty, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("empty"))
    podman.import_image_from_data(empty.getvalue(), repository="course", tag="latest")
    with pytest.raises(GraderFault, match=r"could not build the image from course:latest: .*RUN"):
        image.ensure_image(podman, "course:latest", print)  # it gets as far as needing a shell


@pytest.mark.slow
def test_it_grades_and_leaves_nothing_of_one_student_to_the_next(engine, podman):
    (name, *_) = image.ensure_image(engine, None, print)["RepoTags"]
    saved = engine.get_image(name)
    podman.timeout = 600
    list(podman.load_image(saved))
    if base := image.find_image(engine, image.DEBIAN_BASE):
        list(podman.load_image(engine.get_image(base["RepoTags"][0])))
    sandbox = open_sandbox("docker", Request(cache_folder(), print))
    results = grade({"ann": queens(), "ben": queens(row_end=" ")}, sandbox, jobs=1)
    assert [result.score for result in results.values()] == [10, 9]

    script = "find /tmp /var/tmp -name a; id -u; grep CapEff /proc/self/status; "
    script += "touch /tmp/a /var/tmp/a || exit; "
    script += (
        "for at in /var/cache/grader /run /run/lock /dev /usr; do touch $at/a && echo $at; done"
    )
    seen = []
    with sandbox.reusing():
        for _ in range(2):
            with sandbox.session(
                SessionLimits(RUN_LIMITS.memory_bytes, RUN_LIMITS.processes)
            ) as session:
                done = session.execute(step(["sh", "-c", script], sandbox.toolchain, RUN_LIMITS))
                assert done.stdout.decode().split() == [str(session.user), "CapEff:", "0" * 16]
                seen.append((session.user, podman.containers()[0]["Id"]))
        assert f"Kept image {name}, which is in use" in cli("clean", "--all").stdout
    (first, container), (second, same) = seen
    assert (first != second, container) == (True, same)
