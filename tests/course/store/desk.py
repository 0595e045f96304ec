"""Deciding on a stored class, in this process and without any compiling."""

import contextlib
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

from typer.testing import CliRunner

from grader.cli import app
from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.model import ClassResults, Submission


def run(out, *words):
    """What the command prints. A refusal is raised."""
    done = CliRunner().invoke(app, [*map(str, words), "--out", str(out)], catch_exceptions=False)
    assert done.exit_code in (0, 130), done.output
    return " ".join(done.output.split())


def store(out, *results, text="int main() {\n}\n", late=None):
    """As a `check` that gave these results would."""
    work = [
        Submission(each.student, {"main.cpp": text.encode()}, replace(each.attempt, origin=each.id))
        for each in results
    ]
    graded = tuple(replace(each, source_digest=work[0].digest) for each in results)
    out.mkdir(exist_ok=True)
    run = ClassResults("<towers>", "local", "g++", graded, late=late)
    OutFolder(out).add_run(Addition(run, work, "by id"))
    return out


def contents(out):
    paths = (path for path in out.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {str(path.relative_to(out)): path.read_bytes() for path in paths}


def assert_in_line(out):
    """Every file is as `grader report` would make it."""
    with tempfile.TemporaryDirectory() as home:
        copy = shutil.copytree(out, Path(home, "out"))
        OutFolder(copy).refresh()
        made, remade = contents(out), contents(copy)
    assert [name for name in remade if made.get(name) != remade[name]] == []


@contextlib.contextmanager
def killed_after(out, files):
    """Yields the names of the files in `out` that were written before the kill."""
    written, rename = [], Path.replace

    def dying(draft, target):
        if out in target.parents:
            if len(written) == files:
                raise KeyboardInterrupt
            written.append(target.name)
        return rename(draft, target)

    with mock.patch.object(Path, "replace", dying):
        yield written
