"""Find the generated inputs that split a class, as a tie that the task leaves open does."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from grader.model import Miss, Result
from grader.reports.html.values import Json, block, present, prose

_MOST_SPLITS = 40


def splitting_inputs(results: Sequence[Result]) -> list[Json]:
    """List inputs, first those on which most students agree with each other and not with you.

    Of the inputs that the same students got wrong, one stands for all.
    """
    missed: dict[tuple[str, str], dict[int, Miss]] = {}
    tried: dict[str, int] = {}
    for student, result in enumerate(results):
        for criterion in result.criteria:
            tried[criterion.id] = tried.get(criterion.id, 0) + criterion.is_group
            for miss in criterion.misses:
                missed.setdefault((criterion.id, miss.case), {})[student] = miss
    alike: dict[object, list[Json]] = {}
    for (name, _), misses in missed.items():
        alike.setdefault((name, *misses), []).append(_split(misses, tried[name]))
    splits = [min(same, key=_rank) | {"alike": len(same) - 1} for same in alike.values()]
    return sorted(splits, key=_rank)[:_MOST_SPLITS]


def _split(misses: Mapping[int, Miss], tried: int) -> Json:
    agreeing = max(_agreements(misses), key=len, default=[])
    student = (agreeing or [*misses])[0]
    miss = misses[student]
    return present(
        case=prose(miss.case),
        input=block(miss.input.split("\n"), prose),
        expected=block(miss.expected.split("\n"), prose),
        printed=block(miss.printed.split("\n"), prose),
        wrong=len(misses),
        tried=tried,
        agreeing=len(agreeing),
        student=student,
    )


def _agreements(misses: Mapping[int, Miss]) -> Iterator[list[int]]:
    by_answer: dict[str, list[int]] = {}
    for student, miss in misses.items():
        by_answer.setdefault(miss.answer, []).append(student)
    return (students for answer, students in by_answer.items() if answer)


def _rank(split: Json) -> tuple[int, ...]:
    return -split["agreeing"], len(split.get("input", ""))
