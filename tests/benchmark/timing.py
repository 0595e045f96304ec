"""Time whole processes, and print a ratio to a baseline."""

import contextlib
import re
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

GRADER = str(Path(sys.executable).with_name("grader"))
ROUNDS = 3
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def seconds(command, **options):
    started = time.perf_counter()
    subprocess.run(command, check=True, **QUIET, **options)
    return time.perf_counter() - started


def cpu_seconds(command):
    """Steadier than `seconds` on a busy machine, but blind to waiting for the disk."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def peak_mib(command):
    """Run a command, and read the kernel's high-water mark of its own memory as it runs."""
    peak_kib = 0
    with subprocess.Popen(command, **QUIET) as grader:
        while grader.poll() is None:
            with contextlib.suppress(OSError, TypeError):
                status = Path(f"/proc/{grader.pid}/status").read_text()
                peak_kib = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
            time.sleep(0.02)
    assert grader.returncode == 0
    return peak_kib / 1024


def seconds_and_peak(command):
    started, peak = time.perf_counter(), peak_mib(command)
    return time.perf_counter() - started, peak


def paired(first, second, count=21):
    """Two commands take turns, so that both meet the same conditions."""
    return [(first(), second()) for _ in range(count)]


def row(work, pairs):
    """Each pair is a time and its baseline."""
    taken, baseline = (statistics.median(column) for column in zip(*pairs, strict=True))
    ratios = sorted(time / base for time, base in pairs)
    spread = f"{statistics.median(ratios):.3f} x ({ratios[0]:.3f} to {ratios[-1]:.3f})"
    print(f"{work:<32}{taken:>8.3f} s against{baseline:>8.3f} s: {spread}", flush=True)


def check(folder, sandbox, out, *options):
    return [GRADER, "check", folder, "--sandbox", sandbox, "--out", out, *options]
