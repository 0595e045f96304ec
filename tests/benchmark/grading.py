"""How long a class or one student takes to grade, against a bare loop that has no sandbox."""

import contextlib
import os
import shlex
import shutil
import sys
from collections import defaultdict
from functools import partial
from itertools import pairwise

from docker.errors import NotFound

from grader.files.cache import cache_folder
from grader.sandbox.base import usable_cores
from grader.sandbox.choose import Request, open_sandbox
from grader.sandbox.docker.engine import connect
from grader.sandbox.docker.volume import header_cache_mount
from tests.benchmark import labs
from tests.benchmark.generate import (
    mixed_class,
)
from tests.benchmark.timing import (
    GRADER,
    ROUNDS,
    check,
    paired,
    row,
    seconds,
    seconds_and_peak,
)
from tests.support import QUEENS, SAMPLES, scores


def bare_loop(lab):
    """Time what an instructor would script, in a copy that lies beside the class."""
    copy = shutil.copytree(lab.students, lab.students.with_name("bare"))
    each = shlex.quote(f"cd {{}} && {lab.bare}; true")
    everyone = sorted(os.listdir(copy))
    chosen = everyone[:: lab.step]
    loop = f"printf '%s\\n' {' '.join(chosen)} | xargs -P{usable_cores()} -I{{}} sh -c {each}"
    taken = seconds(loop, shell=True, cwd=copy)
    shutil.rmtree(copy)
    return taken * len(everyone) / len(chosen)


def clear_header_cache(sandbox):
    """So that each round pays for the headers that it precompiles."""
    if sandbox == "docker":
        opened = open_sandbox(sandbox, Request(cache_folder(), print))
        with contextlib.suppress(NotFound):
            connect().remove_volume(header_cache_mount(opened.toolchain.identity, False)["Source"])
    for header_cache in cache_folder().glob("runtimes/*/private/header_cache"):
        shutil.rmtree(header_cache)


def graded_class(name, lab, sandboxes, rounds=ROUNDS):
    """Grade a class afresh and then again, in each sandbox, between two runs of the bare loop."""
    rows, outs = defaultdict(list), {each: lab.students.with_name(each) for each in sandboxes}
    before = bare_loop(lab)
    for sandbox in sandboxes * rounds:
        clear_header_cache(sandbox)
        for earlier in (outs[sandbox], cache_folder() / "entries"):
            shutil.rmtree(earlier, ignore_errors=True)
        command = check(lab.students, sandbox, outs[sandbox], "--assignment", lab.assignment)
        cold, warm = seconds(command), seconds(command)
        after = bare_loop(lab)  # on both sides, as a shared machine's speed drifts
        rows[f"{name}, {sandbox}"].append((cold, (before + after) / 2))
        rows[f"{name}, {sandbox}, regrade"].append((warm, (before + after) / 2))
        before = after
    for work, pairs in rows.items():
        row(work, pairs)
    first, *others = map(scores, outs.values())
    assert max(first.values()) > 0, "nobody earned a point"
    assert all(other == first for other in others), "the sandboxes disagree"


def one_student(scratch):
    one = shutil.copytree(SAMPLES / "ada_example", scratch / "one")
    (one / "Makefile").write_text(QUEENS.makefile)

    def after_an_edit(when):
        with (one / "queens.cpp").open("a") as source:
            source.write("// edited\n")
        return seconds([GRADER, "check", "--sandbox", "local", "--explain", when], cwd=one)

    bare = ["sh", "-c", "make -B queens && ./queens"]
    for when in ("always", "never"):
        explained = partial(after_an_edit, when)
        row(f"one student, explain {when}", paired(explained, partial(seconds, bare, cwd=one)))

    (scratch / "output").write_bytes(QUEENS.cases[0].expected)
    verify, typer = [GRADER, "verify", scratch / "output"], [sys.executable, "-c", "import typer"]
    row("verify", paired(lambda: seconds(verify), lambda: seconds(typer)))


def scale(scratch, count, sandboxes):
    for sandbox in sandboxes:
        for size in (count // 10, count):
            folder = mixed_class(scratch / f"{sandbox}{size}", size, flooding=0.1)
            command = check(folder, sandbox, f"{folder}-out", "--no-cache")
            taken, peak = seconds_and_peak(command)
            print(
                f"{sandbox}, {size} submissions, a tenth flooding: {taken:.1f} s, "
                f"{1000 * taken / size:.0f} ms each, {3600 * size / taken:,.0f} an hour, "
                f"peak {peak:.0f} MiB",
                flush=True,
            )


def more_cases(scratch, sandboxes):
    """Print what one more case costs a student, which should not grow with their number."""
    for sandbox in sandboxes:
        taken = {}
        for cases in (40, 160, 640):
            lab = labs.cpp_lab(scratch / f"{sandbox}-{cases}-cases", 8, cases=cases)
            options = ("--assignment", lab.assignment, "--no-cache")
            taken[cases] = seconds(check(lab.students, sandbox, f"{lab.students}-out", *options))
        for few, many in pairwise(taken):
            each = 1000 * (taken[many] - taken[few]) / (many - few) / 8
            print(f"{sandbox}, {few} to {many} cases: {each:.1f} ms more for each", flush=True)
