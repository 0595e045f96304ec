"""What generated inputs and planted bugs add to one student's grading."""

import shutil
import statistics
import tempfile
from functools import partial
from pathlib import Path

from grader.checks import load_plan
from tests.benchmark.generate import (
    part_of_example,
)
from tests.benchmark.timing import (
    GRADER,
    check,
    paired,
    row,
    seconds,
)
from tests.support import scores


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
