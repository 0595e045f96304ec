"""The size of the queens handout, and how long a student waits for its first line of output."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

from tests.support import GRADER, SAMPLES


def first_line_seconds(handout, work, cache):
    """Time a self-check on a Python with no libraries until it first prints, then let it end."""
    command = [sys.executable, "-I", "-S", handout, "--sandbox=local"]
    variables = {**os.environ, "GRADER_CACHE_DIR": str(cache)}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=work, env=variables, **output) as running:
        running.stdout.readline()
        taken = time.perf_counter() - started
        running.stdout.read()
    assert running.returncode == 0
    return taken


def handout(scratch, earlier=None, rounds=5):
    """Print the figures, beside those of an `earlier` .pyz, with which it then takes turns."""
    made = scratch / "check.pyz"
    making = [*GRADER, "handout", "--sandbox=local", "--to", made]
    subprocess.run(making, check=True, capture_output=True)
    work = shutil.copytree(SAMPLES / "ada_example", scratch / "handout-work")
    files = {"handout": made, **({"earlier handout": earlier} if earlier else {})}
    firsts, laters = ({name: [] for name in files} for _ in range(2))
    for _ in range(rounds):
        caches = {name: tempfile.mkdtemp(dir=scratch) for name in files}
        for times in (firsts, laters, laters, laters):
            for name, file in files.items():
                times[name].append(first_line_seconds(file, work, caches[name]))
    for name, file in files.items():
        first, later = (statistics.median(times[name]) for times in (firsts, laters))
        print(
            f"{name:<32}{file.stat().st_size / 2**20:>8.2f} MiB; "
            f"first line after {first:.2f} s on first use, and {later:.2f} s later",
            flush=True,
        )
