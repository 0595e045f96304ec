"""These helpers grade in the local sandbox as an ordinary user, when the tests run as root."""

import pickle
import shutil
import subprocess
import tempfile
from pathlib import Path

import charset_normalizer
import tomli

from tests.support import ROOT

PYTHON = Path("/usr/bin/python3")  # the tests' own may be in root's home
UID = 54321
SCRIPT = """
import pickle, sys
from pathlib import Path
from grader.checks import make_plan
from grader.grading.batch import grade_all
from grader.files.cache import Cache
from grader.sandbox.host import open_local
from tests.sandbox.misbehaving import CHECKS
from tests.support import QUEENS
from dataclasses import replace

submissions, limits = pickle.load(sys.stdin.buffer)
sandbox = open_local((), Path("cache").absolute(), lambda text: None)
plan = make_plan(replace(QUEENS, **limits), CHECKS)
results, _ = grade_all(submissions, plan, sandbox, Cache(Path("cache")))
pickle.dump(results, sys.stdout.buffer)
"""


def problem():
    """Return why an ordinary user cannot open the local sandbox here, or an empty string."""
    is_recent = f"{PYTHON} -c 'import sys; assert sys.version_info >= (3, 10)'"
    trial = f"{is_recent} && unshare --map-root-user --pid --fork true"
    return _as_user(["sh", "-c", trial], "/").stderr.decode()


def grade_as_ordinary_user(submissions, limits):
    with tempfile.TemporaryDirectory() as home:
        for folder in ("grader", "reference", "tests"):
            shutil.copytree(ROOT / folder, Path(home, folder))
        for library in (Path(each.__file__).parent for each in (charset_normalizer, tomli)):
            shutil.copytree(
                library, Path(home, library.name), ignore=shutil.ignore_patterns("*.so")
            )
        subprocess.run(["chown", "-R", str(UID), home], check=True)
        done = _as_user([PYTHON, "-c", SCRIPT], home, pickle.dumps((submissions, limits)))
    assert done.returncode == 0, done.stderr.decode()
    return {result.id: result for result in pickle.loads(done.stdout)}


def _as_user(command, folder, stdin=b""):
    return subprocess.run(
        command,
        cwd=folder,
        input=stdin,
        env={"PATH": "/usr/bin:/bin"},
        user=UID,
        group=UID,
        extra_groups=[],
        capture_output=True,
        check=False,
    )
