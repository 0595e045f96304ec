"""Uploads of code, of answers and of both count alike, however the downloads are checked."""

import itertools
import random
from fractions import Fraction

import pytest

from grader.course.intake import gather
from grader.course.store.completing import completed
from grader.course.store.documents import stored_documents
from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.course.store.sources import read_sources
from grader.model import ClassResults, CriterionResult, Wanted
from tests.course.intake.downloads import write_folder
from tests.course.store.test_resubmitting import blackboard
from tests.support import make_result

WANTED = Wanted(("main.cpp",), documents=("q?.md",))


def check(out, *downloads):
    stored = out.load().submissions[0] if out.results_path.exists() else None
    new = completed(out.path, stored, gather(downloads, WANTED).submissions[0], "in a class")
    result = make_result(
        "ada",
        (CriterionResult("build", "passed", Fraction(1), Fraction(1)),),
        notes=new.notes,
        documents=new.documents,
        source_digest=new.digest,
        code_digest=new.code_digest,
    )
    out.path.mkdir(exist_ok=True)
    out.add_run(Addition(ClassResults("lab", "local", "g++", (result,)), [new], "in a class"))


def counted(out):
    (result,) = out.load().submissions
    documents = {each.document.name: each.read() for each in stored_documents(out.path, result)}
    return read_sources(out.path, result) | documents, int(result.attempt.download_time[8:10])


@pytest.mark.parametrize("seed", [*range(9), 89])
def test_the_latest_of_each_file_counts_from_the_last_change(seed, tmp_path):
    chance, downloads, work, changed = random.Random(seed), [], {}, 0
    for day in (1, 2, 3):
        names = chance.sample(["main.cpp", "q1.md", "q2.md"], chance.choice([1, 1, 2, 3]))
        fresh = {name: f"int {name[:2]}{day};".encode() for name in names}
        files = {name: chance.choice([data, work.get(name, data)]) for name, data in fresh.items()}
        changed, work = (changed if work | files == work else day), work | files
        named = {blackboard("ada", day) + name: data for name, data in files.items()}
        downloads.append(write_folder(tmp_path / f"day {day}", named))

    check(together := OutFolder(tmp_path / "together"), *downloads)
    assert counted(together) == (work, changed)
    for at, order in enumerate(itertools.permutations(downloads)):
        out = OutFolder(tmp_path / f"out {at}")
        for download in (*order, order[0]):
            check(out, download)
        assert counted(out) == (work, changed), [each.name for each in order]
