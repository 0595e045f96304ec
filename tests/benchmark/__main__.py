"""`make bench`: whole processes, timed beside their baselines. See docs/performance.md."""

import argparse
import contextlib
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from docker.errors import NotFound

from grader.checks import load_plan
from grader.course.store.folder import OutFolder
from grader.files.cache import cache_folder
from grader.sandbox.base import usable_cores
from grader.sandbox.choose import Request, open_sandbox
from grader.sandbox.docker.engine import connect
from grader.sandbox.docker.volume import header_cache_mount
from tests.benchmark.generate import (
    generate_catch2_class,
    mixed_class,
    part_of_example,
    right_class,
)
from tests.benchmark.stored import store_class
from tests.benchmark.term import store_course
from tests.course.similarity.programs import invented_class, store
from tests.support import QUEENS, SAMPLES, scores

GRADER = str(Path(sys.executable).with_name("grader"))
ROUNDS = 3
PARTS = {
    "classes": "a mixed class of 200, and one of right programs",
    "student": "a self-check",
    "decisions": "a mark, at 500 and 5,000",
    "deeper": "what generated inputs and planted bugs add",
    "catch2": "a class of 60 with unit tests; not by default",
    "similar": "CPU time and memory of comparing 1,000 submissions; not by default",
    "course": "a course of 1,000 students and 12 assignments; not by default",
    "scale": "time and memory at 500 and 5,000; not by default",
}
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


def bare_loop(folder, scratch, program="queens"):
    copy = shutil.copytree(folder, tempfile.mkdtemp(dir=scratch), dirs_exist_ok=True)
    each = f"cd {{}} && make && ./{program}; true"
    return seconds(f"ls | xargs -P{usable_cores()} -I{{}} sh -c '{each}'", shell=True, cwd=copy)


def check(folder, sandbox, out, *options):
    return [GRADER, "check", folder, "--sandbox", sandbox, "--out", out, *options]


def clear_header_cache(sandbox):
    """So that each round pays for the headers that it precompiles."""
    if sandbox == "docker":
        opened = open_sandbox(sandbox, Request(cache_folder(), print))
        with contextlib.suppress(NotFound):
            connect().remove_volume(header_cache_mount(opened.toolchain.identity, False)["Source"])
    for header_cache in cache_folder().glob("runtimes/*/private/header_cache"):
        shutil.rmtree(header_cache)


def classes(scratch, count, sandboxes):
    print(f"{count} submissions on {usable_cores()} cores; medians of {ROUNDS} rounds")
    for name, generate in (("mixed", mixed_class), ("right", right_class)):
        folder, rows = generate(scratch / name, count), defaultdict(list)
        outs = {sandbox: scratch / f"{name}-{sandbox}" for sandbox in sandboxes}
        before = bare_loop(folder, scratch)
        for sandbox in sandboxes * ROUNDS:
            clear_header_cache(sandbox)
            shutil.rmtree(outs[sandbox], ignore_errors=True)
            command = check(folder, sandbox, outs[sandbox])
            cold, warm = seconds([*command, "--no-cache"]), seconds(command)
            after = bare_loop(folder, scratch)  # on both sides, as a shared machine's speed drifts
            rows[f"{name}, {sandbox}"].append((cold, (before + after) / 2))
            rows[f"{name}, {sandbox}, regrade"].append((warm, (before + after) / 2))
            before = after
        for work, pairs in rows.items():
            row(work, pairs)
        graded = (OutFolder(out).load().submissions for out in outs.values())
        verdicts = [[result.criteria for result in results] for results in graded]
        assert all(verdict == verdicts[0] for verdict in verdicts), "the sandboxes disagree"


def one_student(scratch):
    one = shutil.copytree(SAMPLES / "ada_example", scratch / "one")
    (one / "Makefile").write_text(QUEENS.makefile)
    own = [GRADER, "check", "--sandbox", "local", "--no-cache"]
    bare = ["sh", "-c", "make -B queens && ./queens"]
    for when in ("always", "never"):
        explained = partial(seconds, [*own, "--explain", when], cwd=one)
        row(f"one student, explain {when}", paired(explained, partial(seconds, bare, cwd=one)))

    (scratch / "output").write_bytes(QUEENS.cases[0].expected)
    verify, typer = [GRADER, "verify", scratch / "output"], [sys.executable, "-c", "import typer"]
    row("verify", paired(lambda: seconds(verify), lambda: seconds(typer)))


def decisions(scratch, sandboxes, clock):
    graded = scratch / "samples"
    seconds(check(SAMPLES, sandboxes[-1], graded))
    print("A mark, in a class that is half marked")
    for size, baseline, count in ((500, "--version", 21), (5000, "report", ROUNDS)):
        out = scratch / f"stored{size}"
        unmarked = store_class(graded, out, size)[1::2]
        students = iter(unmarked[:: len(unmarked) // count])

        def mark(out=out, students=students):
            said = ("style", "--item", "vague-names", "--comment", "what is x?")
            return clock([GRADER, "mark", next(students), *said, "--out", out])

        other = [GRADER, baseline, *(["--out", out] if baseline == "report" else [])]
        row(f"mark at {size}, against {baseline}", paired(mark, partial(clock, other), count))


def course(scratch, count, sandboxes):
    graded, folder, peaks = scratch / "course-samples", scratch / "course", []
    seconds(check(SAMPLES, sandboxes[-1], graded))
    weeks = store_course(graded, folder, count, 12)

    def shown(change):
        change()
        taken, peak = seconds_and_peak([GRADER, "course", folder])
        peaks.append(peak)
        return taken

    def enrol():
        with (folder / "roster.csv").open("a") as roster:
            roster.write(f"new{len(peaks)},,,\n")

    def give_a_slip_day():
        toml = folder / "course.toml"
        toml.write_text(re.sub(r"(?<=days = )\d+", lambda n: str(int(n[0]) + 1), toml.read_text()))

    print(f"`course` at {count} students and 12 assignments, against one `report`")
    report = partial(seconds, [GRADER, "report", "--out", weeks[0]])
    row("as graded", paired(partial(shown, lambda: None), report, ROUNDS))
    row("after an edit of the roster", paired(partial(shown, enrol), report, ROUNDS))
    row("after an edit of slip_days", paired(partial(shown, give_a_slip_day), report, ROUNDS))
    print(f"peak {max(peaks):.0f} MiB")


def new_class(scratch, example, sources, count):
    """Make students whose work no cache has seen, though it has seen the assignment."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for number in range(count):
        (folder / str(number)).mkdir()
        for name in sources:
            text = f"{(example / name).read_text()}// {folder.name} {number}\n"
            (folder / str(number) / name).write_text(text)
    return folder


def each_student(rules, sandbox, count=6):
    """Time a class of right students who are graded one at a time, and divide by its size."""
    plan = load_plan(rules)
    work = new_class(rules.parent, rules / "examples/right", plan.assignment.sources, count)
    taken = seconds(check(work, sandbox, f"{work}-out", "--assignment", rules, "--jobs=1"))
    assert set(scores(Path(f"{work}-out")).values()) == {plan.max_score}
    return taken / count


def generated_inputs(scratch, sandbox):
    plain, more = (part_of_example(scratch / str(count), count=count) for count in (0, 40))
    seconds([GRADER, "record", more / "examples/right", "--assignment", more, "--sandbox", sandbox])
    pairs = paired(partial(each_student, more, sandbox), partial(each_student, plain, sandbox), 6)
    row(f"40 generated cases, {sandbox}", pairs[1:])
    print(f"{'  they add':<32}{statistics.median(a - b for a, b in pairs[1:]):>8.3f} s")


def planted_bugs(scratch, sandbox):
    """What the criterion adds, its build too, against one plain build and run of the tests."""
    plain, more = (part_of_example(scratch / str(bugs), bugs=bugs) for bugs in (False, True))
    bare = shutil.copytree(plain, scratch / "bare")
    shutil.copytree(plain / "examples/right", bare, dirs_exist_ok=True)

    def added():
        return each_student(more, sandbox) - each_student(plain, sandbox)

    def build_and_run():
        return statistics.median(
            seconds("make -B mode_test && ./mode_test", shell=True, cwd=bare) for _ in range(5)
        )

    row(f"9 planted bugs add, {sandbox}", paired(added, build_and_run, 6)[1:])


def catch2(scratch, count, sandboxes):
    """One round, since the baseline compiles the framework for every student."""
    print(f"{count} submissions with Catch2 tests on {usable_cores()} cores")
    for sandbox in sandboxes:
        assignment, folder = generate_catch2_class(scratch / sandbox, count)
        out = scratch / sandbox / "out"
        command = check(folder, sandbox, out, "--assignment", assignment)
        cold, warm, bare = seconds(command), seconds(command), bare_loop(folder, scratch, "tests")
        assert list(scores(out).values()) == [10] * count
        row(f"{sandbox}, Catch2", [(cold, bare)])
        row(f"{sandbox}, Catch2, regrade", [(warm, bare)])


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


def similar(scratch, count):
    """Four times the class would take 16 times as long if every pair were compared."""
    for name, identical in (("distinct", 0), ("half identical", 0.5), ("identical", 1)):
        outs = [scratch / f"similar {name} {size}" for size in (count, count // 4)]
        for out, size in zip(outs, (count, count // 4), strict=True):
            store(out, invented_class(size, identical))
        whole, quarter = ([GRADER, "similar", "--out", out] for out in outs)
        peak, page = peak_mib(whole), (outs[0] / "similar.html").stat().st_size / 2**20
        row(f"{count} to {count // 4}, {name}", [(cpu_seconds(whole), cpu_seconds(quarter))])
        print(f"{'  peak memory':<32}{peak:>8.0f} MiB, and a page of {page:.1f} MiB", flush=True)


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for part, meaning in PARTS.items():
        parser.add_argument(f"--{part}", action="store_true", help=meaning)
    parser.add_argument("--cpu", action="store_true", help="a mark's CPU time, on a busy machine")
    parser.add_argument("--count", type=int, help="another class size")
    parser.add_argument("--sandbox", action="append", help="default: docker and local")
    options = parser.parse_args()
    wanted = [part for part in PARTS if getattr(options, part)] or [*PARTS][:4]
    sandboxes, count = options.sandbox or ["docker", "local"], options.count
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ["GRADER_CACHE_DIR"] = f"{scratch}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
        for sandbox in sandboxes:  # first use: the image, the runtime and Python's bytecode
            warm_up = check(SAMPLES / "ada_example", sandbox, f"{scratch}/first")
            subprocess.run(warm_up, stdout=subprocess.DEVNULL, check=True)
        if "classes" in wanted:
            classes(scratch, count or 200, sandboxes)
        if "student" in wanted:
            one_student(scratch)
        if "decisions" in wanted:
            decisions(scratch, sandboxes, cpu_seconds if options.cpu else seconds)
        if "deeper" in wanted:
            for sandbox in sandboxes:
                generated_inputs(scratch / f"generated-{sandbox}", sandbox)
                planted_bugs(scratch / f"bugs-{sandbox}", sandbox)
        if "catch2" in wanted:
            catch2(scratch, count or 60, sandboxes)
        if "similar" in wanted:
            similar(scratch, count or 1000)
        if "course" in wanted:
            course(scratch, count or 1000, sandboxes)
        if "scale" in wanted:
            scale(scratch, count or 5000, sandboxes)


main()
