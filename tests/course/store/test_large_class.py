"""A large class fits in memory, and its results read the same whichever way they are parsed."""

import io
import json
import tracemalloc
from fractions import Fraction
from pathlib import Path

import pytest

from grader.course.store.results_file import dump_results, parse_results
from grader.errors import InputError
from grader.model import CaseResult, ClassResults, CriterionResult, Finding, Rerun
from grader.model.sharing import shared
from tests.support import make_result


def criterion(milliseconds=0, headline="", inputs=()):
    cases = [CaseResult(f"case {n}", Fraction(0), milliseconds=milliseconds) for n in range(40)]
    finding = Finding("wrong", "it is wrong", rerun=Rerun("./a", inputs), headline=headline)
    return CriterionResult("output", "failed", Fraction(0), Fraction(1), (finding,), "", (*cases,))


def record_of(count):
    students = [make_result(f"s{n}", (criterion(),), file_stem=f"s{n}") for n in range(count)]
    return b"".join(dump_results(ClassResults("lab", "local", "g++", tuple(students))))


def parse(record):
    return parse_results(Path("results.json"), io.BytesIO(record))


def test_reading_a_class_takes_less_memory_than_twice_its_file():
    record = record_of(100)
    parse(record_of(1))
    tracemalloc.start()
    try:
        results = parse(record)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(results.submissions) == 100
    assert peak < 2 * len(record)


def test_sharing_changes_nothing_even_where_equality_cannot_tell():
    given = (criterion(), criterion(7, "was wrong"), criterion(inputs=[["a checker's", "list"]]))
    first, _, last = made = shared(given)
    assert repr(made) == repr(given)
    assert first.cases[0] is last.cases[0]


def test_a_regrade_shares_only_the_findings_that_it_repeats_exactly():
    stored = criterion(headline="was wrong")
    assert shared([criterion(headline="was wrong")], [stored])[0].findings is stored.findings
    assert shared([criterion(headline="erred")], [stored])[0].findings[0].headline == "erred"


@pytest.mark.parametrize(
    "edit",
    [
        lambda record: json.dumps(json.loads(record), indent=1).encode(),
        lambda record: record.replace(b"\n", b"\r\n"),
        lambda record: record.replace(b'},\n  {"id": "s2"', b'}, {"id": "s2"'),
        lambda record: record.replace(b', "criteria"', b',\n"criteria"'),
    ],
)
def test_results_that_are_laid_out_anew_read_the_same(edit):
    record = record_of(3)
    assert edit(record) != record
    assert parse(edit(record)) == parse(record)


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda record: record.replace(b'"id": "s1"', b'"id": 1'), r"submissions\[1\].*not text"),
        (lambda record: record.replace(b'"id": "s1"', b'"id": "s0"'), "s0 appears 2 times"),
        (lambda record: b"".join(record.splitlines(keepends=True)[:4]), "line 5 column 1"),
        (lambda record: record + b"x", "Extra data"),
    ],
)
def test_damage_is_placed_in_the_whole_file(edit, said):
    with pytest.raises(InputError, match=said):
        parse(edit(record_of(3)))
