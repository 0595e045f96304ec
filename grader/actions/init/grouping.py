"""Group a project's cases into criteria, and give each a name."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from grader.actions.init.parts import Match, Part, Sample
from grader.actions.init.probing import MODES
from grader.actions.init.project import Project

_FEW = 3
"""Up to this many cases with arguments are written out, and more get a `.run` file each."""


def case_parts(matches: Sequence[Match], project: Project) -> Iterator[Part]:
    """Join a program's cases that differ only in their input file, under one comparison."""
    groups: dict[tuple[str, object], list[Sample]] = {}
    for number, match in enumerate(matches):
        sample = match.sample
        named = [word for word in sample.arguments if word in project.files]
        shape = tuple(word if word not in named else None for word in sample.arguments)
        has_one_input = len(named) + bool(sample.stdin_file) == 1 and not sample.stdin
        is_piped = not (sample.read or sample.written)
        is_plain = has_one_input and is_piped and (sample.expected_file or sample.is_recorded)
        groups.setdefault((match.program, shape if is_plain else number), []).append(sample)
    by_strictness: list[str] = [*MODES, "contains"]
    for (program, arguments), samples in groups.items():
        mode = max((each.comparison for each in samples), key=by_strictness.index)
        names = _unique(_case_name(each, project.files) for each in samples)
        alike = [replace(s, name=n, comparison=mode) for s, n in zip(samples, names, strict=True)]
        if len(alike) > (_FEW if arguments else 1):
            yield Part("", program, samples=tuple(alike), size=len(alike))
        else:
            yield from (Part(each.name, program, samples=(each,), size=1) for each in alike)


def _case_name(sample: Sample, files: Collection[str]) -> str:
    inputs = [sample.stdin_file, *(word for word in sample.arguments if word in files)]
    # The same file, such as a pack of cards, may be an argument of every case.
    is_shared = len(sample.arguments) > 1 and not sample.stdin_file
    is_shared |= any(word.startswith("-") for word in sample.arguments)
    path = next(filter(None, [*([] if is_shared else inputs), sample.expected_file]), "")
    return sample.name or posixpath.basename(path).partition(".")[0]


def with_names(parts: Sequence[Part]) -> list[Part]:
    def name(part: Part) -> str:
        is_only = sum(bool(each.commands or each.samples[1:]) for each in parts) == 1
        if is_only and (part.commands or part.samples[1:]):
            return "output"
        return part.name or posixpath.basename(part.program).partition(".")[0]

    names = _unique(map(name, parts), taken=("build", "run", "recursion"))
    return [replace(part, name=each) for part, each in zip(parts, names, strict=True)]


def _unique(wishes: Iterable[str], taken: Collection[str] = ()) -> list[str]:
    names: list[str] = []
    used = set(taken)
    for wish in (re.sub(r"[^\w-]+", "-", each).strip("-") or "case" for each in wishes):
        name, count = wish, 1
        while name.casefold() in used:
            name, count = f"{wish}-{count + 1}", count + 1
        used.add(name.casefold())
        names.append(name)
    return names
