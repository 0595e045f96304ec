"""Each bug of the corpus gets one of its lines, and its fixed twin gets no finding."""

import re

import pytest

from grader.reports.feedback import result_text
from tests.explain.corpus import BUGS
from tests.support import grade

pytestmark = pytest.mark.slow

RAW = re.compile(r"Sanitizer|runtime error|0x[0-9a-f]{6}|/usr/|\.h:\d|std::__|\b_[A-Z_]\w+")
# A first-year student's dozen, one of each kind, whose wording is kept in a snapshot.
SHOWN = (
    "marks-summed-one-too-far",
    "vector-filled-without-a-size",
    "append-to-empty-list",
    "next-read-from-deleted-node",
    "passed-by-value-without-copy-constructor",
    "string-array-freed-with-plain-delete",
    "only-the-root-is-deleted",
    "vector-erase-while-iterating",
    "average-of-no-passes",
    "widened-after-multiplying",
    "stream-operator-returns-nothing",
    "substr-from-failed-find",
    "binary-search-never-narrows",
    "helper-advances-a-copy",
    "constructor-forgets-a-member",
)


def placed(result):
    return [finding for finding in (*result.findings, *result.notes) if finding.file]


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_gets_its_line_and_its_twin_nothing(name, local, tmp_path):
    bug = BUGS[name]
    results = grade(bug.pair, local, bug.assignment(tmp_path), explain="always")
    feedback = result_text(results["buggy"])
    assert {finding.line for finding in placed(results["buggy"])} & bug.lines, feedback
    assert not RAW.search(feedback)
    twin = results["fixed"]
    assert (twin.score, twin.findings, twin.notes) == (10, (), ()), result_text(twin)


def test_what_a_student_reads(local, snapshot, tmp_path):
    if not local.toolchain.compiler.startswith("g++ 12"):
        pytest.skip("the snapshot quotes g++ 12")
    texts = []
    for name in SHOWN:
        bug = BUGS[name]
        work = {name: bug.pair["buggy"]}
        result = grade(work, local, bug.assignment(tmp_path), explain="always")[name]
        blocks = result_text(result).split("\n\n")[:-2]
        texts += [block for block in blocks if not block.startswith("output-mi")]
    snapshot("explanations", "\n\n".join(texts) + "\n")
