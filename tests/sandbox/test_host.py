"""These tests cover what is particular to the sandboxes that use this machine's compiler."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from grader.errors import GraderFault, InputError
from grader.files.cache import cache_folder
from grader.sandbox import choose, host
from grader.sandbox.choose import Request, choose_sandbox
from grader.sandbox.host.tools import find_tools, prepare_runtime
from tests.support import SAMPLES, cli, grade, queens, unwrapped


@pytest.mark.parametrize("mode", [0o755, 0o700])
def test_none_grades_a_sample_and_leaves_no_folder(mode, open_real, monkeypatch):
    source, sandbox = (SAMPLES / "ada_example" / "queens.cpp").read_bytes(), open_real("none")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, mode)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        assert grade({"ada": source}, sandbox, read_cache=False)["ada"].score == 10
        assert os.listdir(folder) == []


def test_the_users_environment_does_not_reach_the_build(local, tmp_path):
    (tmp_path / "queens.cpp").write_text(queens(first="int unused;"))
    done = cli(
        "check",
        tmp_path,
        "--sandbox=local",
        "--no-cache",
        exits=1,
        CXXFLAGS="-w",
        MAKEFLAGS="-n",
        LANG="de_DE",
    )
    assert "compile-warning" in done.stdout


def test_a_secret_among_the_toolchains_folders_is_hidden(local):
    secret = Path("/usr/include/linux/netfilter")
    source = queens(first=f'if (!access("{secret}/x_tables.h", F_OK)) abort();')
    hiding = host.open_local([secret], cache_folder(), print)
    assert grade({"peeks": source}, hiding, read_cache=False)["peeks"].score == 10
    assert "crash" in grade({"peeks": source}, local, read_cache=False)["peeks"].codes


def test_a_damaged_runtime_is_built_again(local, tmp_path):
    runtime = prepare_runtime(find_tools(), tmp_path, print)
    (runtime / "probe.so").write_bytes(b"")
    assert (prepare_runtime(find_tools(), tmp_path, print) / "probe.so").stat().st_size > 0


def test_an_unusable_cache_folder_costs_only_time(local, tmp_path):
    (tmp_path / "file").touch()
    done = cli(
        "check", SAMPLES / "ada_example", "--sandbox=local", GRADER_CACHE_DIR=tmp_path / "file"
    )
    assert "Score: 10/10" in done.stdout


def test_no_compiler_is_named_with_its_remedy(tmp_path):
    done = cli("check", SAMPLES / "ada_example", "--sandbox=none", exits=3, PATH=tmp_path)
    assert "g++ is not installed" in done.stderr
    assert "apt install g++ make" in unwrapped(done.stderr)
    assert "This is not a zero" in done.stdout


def test_a_compiler_without_its_parts_is_our_fault(open_real, tmp_path):
    open_real("none")
    fake = tmp_path / "g++"
    fake.write_text("#!/bin/sh\necho 'g++: fatal error: cannot execute cc1plus' >&2; exit 1\n")
    fake.chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{Path(shutil.which('make')).parent}"
    done = cli("check", SAMPLES / "ada_example", "--sandbox=none", exits=3, PATH=path)
    assert "g++ does not work here" in done.stderr


@pytest.mark.parametrize("own_code", [True, False])
def test_auto_runs_only_ones_own_code_without_a_sandbox(own_code, open_real, monkeypatch):
    unconfined, said = open_real("none"), []

    def only_none(name, request):
        if name != "none":
            raise GraderFault(f"no {name} here")
        return unconfined

    monkeypatch.setattr(choose, "open_sandbox", only_none)
    request = Request(cache_folder(), said.append)
    if own_code:
        assert choose_sandbox("auto", request, own_code=lambda: True) is unconfined
        assert "limits only" in said[0]
    else:
        with pytest.raises(
            InputError, match="docker: no docker here; local: no local here"
        ) as refusal:
            choose_sandbox("auto", request, own_code=lambda: False)
        assert "--sandbox none" in refusal.value.hint


def test_doctor_says_what_works_and_how_to_fix_the_rest(local, tmp_path):
    report = unwrapped(cli("doctor", DOCKER_HOST=f"unix://{tmp_path}/no").stdout)
    assert "docker does not work" in report
    assert "hint: start Docker" in report
    assert f"local works, with {local.toolchain.compiler}" in report
    assert "will use local" in report
