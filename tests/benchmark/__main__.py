"""`make bench`: whole processes, timed beside their baselines. See docs/performance.md."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from tests.benchmark import commands, deeper, generate, grading, labs
from tests.benchmark.handout import handout
from tests.benchmark.timing import ROUNDS, check, cpu_seconds, seconds
from tests.support import SAMPLES

CLASSES = {
    "lab": (labs.cpp_lab, 32, "a C++ lab of 40 cases, which three in four get wrong"),
    "right": (labs.right_cpp_lab, 32, "the same lab, with right programs only"),
    "c": (labs.c_lab, 32, "a C lab of 40 cases, which three in four get wrong"),
    "googletest": (labs.googletest_lab, 32, "a class with 20 GoogleTest tests"),
    "queens": (generate.queens_lab, 200, "a mixed queens class"),
    "catch2": (generate.catch2_lab, 60, "a class with Catch2 tests"),
}
PARTS = {name: meaning for name, (_, _, meaning) in CLASSES.items()} | {
    "student": "a self-check",
    "handout": "the handout's size, and its time to the first line",
    "decisions": "a mark, at 500 and 5,000",
    "deeper": "what generated inputs and planted bugs add",
    "similar": "CPU time and memory of comparing 1,000 submissions",
    "course": "a course of 1,000 students and 12 assignments",
    "scale": "time and memory at 500 and 5,000 students",
    "cases": "time at 40 to 640 cases",
}
USUAL = ("lab", "right", "c", "googletest", "queens", "student")


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"default: {', '.join(USUAL)}")
    for part, meaning in PARTS.items():
        parser.add_argument(f"--{part}", action="store_true", help=meaning)
    parser.add_argument("--cpu", action="store_true", help="a mark's CPU time, on a busy machine")
    parser.add_argument("--count", type=int, help="another class size")
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="how often to grade a class")
    parser.add_argument("--sandbox", action="append", help="default: docker and local")
    options = parser.parse_args()
    wanted = [part for part in PARTS if getattr(options, part)] or USUAL
    sandboxes, count = options.sandbox or ["docker", "local"], options.count
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ["GRADER_CACHE_DIR"] = f"{scratch}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
        for sandbox in sandboxes:  # first use: the image, the runtime and Python's bytecode
            warm_up = check(SAMPLES / "ada_example", sandbox, f"{scratch}/first")
            subprocess.run(warm_up, stdout=subprocess.DEVNULL, check=True)
        for name in filter(CLASSES.__contains__, wanted):
            make, size, _ = CLASSES[name]
            lab = make(scratch / name, count or size)
            grading.graded_class(name, lab, sandboxes, options.rounds)
        if "student" in wanted:
            grading.one_student(scratch)
        if "handout" in wanted:
            handout(scratch)
        if "decisions" in wanted:
            commands.decisions(scratch, sandboxes, cpu_seconds if options.cpu else seconds)
        if "deeper" in wanted:
            for sandbox in sandboxes:
                deeper.generated_inputs(scratch / f"generated-{sandbox}", sandbox)
                deeper.planted_bugs(scratch / f"bugs-{sandbox}", sandbox)
        if "similar" in wanted:
            commands.similar(scratch, count or 1000)
        if "course" in wanted:
            commands.course(scratch, count or 1000, sandboxes)
        if "scale" in wanted:
            grading.scale(scratch, count or 5000, sandboxes)
        if "cases" in wanted:
            grading.more_cases(scratch, sandboxes)


main()
