"""Feedback is measured on programs whose one wrong line is known.

Run with -s to see the figures, and set MUTANT_SEED to draw other mutants.
"""

import os
from dataclasses import replace

import pytest

from tests.queens.mutants.blame import blames_innocent, is_located, named_parts, suspects
from tests.queens.mutants.mutation import PROGRAMS, mutants
from tests.support import QUEENS, grade

SEED = int(os.environ.get("MUTANT_SEED", "1"))
EACH = 24
FLOOR = 0.64
"""The floor is just under the share of mutants that are located with seed 1."""

HURRIED = replace(QUEENS, run_limits=replace(QUEENS.run_limits, cpu_seconds=0.5))


def findings(result):
    return [*(each for criterion in result.criteria for each in criterion.findings), *result.notes]


def misbehaves(result):
    failed = {criterion.id for criterion in result.criteria if criterion.findings}
    return "compile-error" not in {each.code for each in findings(result)} and failed - {"build"}


def test_the_programs_are_right(local):
    results = grade({each.path.stem: each.path.read_text() for each in PROGRAMS}, local, HURRIED)
    assert {result.score for result in results.values()} == {10}


def test_a_hint_that_the_rule_does_not_know_is_an_error():
    with pytest.raises(AssertionError, match="add this hint"):
        named_parts("look at your loop")


@pytest.mark.slow
def test_hints_blame_no_innocent_part_and_often_name_the_guilty_one(local):
    drawn = {f"m{at}": mutant for at, mutant in enumerate(mutants(SEED, EACH))}
    sources = {name: mutant.source for name, mutant in drawn.items()}
    results = grade(sources, local, HURRIED, explain="failing")
    assert not [name for name, result in results.items() if result.score is None]
    corpus = {drawn[name]: findings(each) for name, each in results.items() if misbehaves(each)}
    misled = [str(mutant) for mutant, found in corpus.items() if blames_innocent(mutant, found)]
    located = [mutant for mutant, found in corpus.items() if is_located(mutant, found)]
    listed = [
        mutant for mutant, found in corpus.items() if mutant not in located and suspects(found)
    ]
    print(
        f"{len(corpus)} mutants: {len(misled)} misled, {len(located)} located, "
        f"{len(listed)} more given alternatives"
    )
    assert len(corpus) >= 100
    assert misled == []
    assert len(located) >= FLOOR * len(corpus)
