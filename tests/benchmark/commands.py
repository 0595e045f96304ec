"""How long the commands take that work on stored results."""

import re
from functools import partial

from tests.benchmark.stored import store_class
from tests.benchmark.term import store_course
from tests.benchmark.timing import (
    GRADER,
    ROUNDS,
    check,
    cpu_seconds,
    paired,
    peak_mib,
    row,
    seconds,
    seconds_and_peak,
)
from tests.course.similarity.programs import invented_class, store
from tests.support import SAMPLES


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
