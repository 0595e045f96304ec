"""Tell, from a goal that was spied on, which programs it links and what goes into each."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.actions.init.goals import Goal
from grader.actions.init.project import Project
from grader.actions.init.spying import Spied
from grader.build.record import Call, Record

_FAILED = re.compile(rb"ld returned|linker command failed|error: .*[Nn]o such file")


@dataclass(frozen=True)
class Linked:
    """A program, as one goal links it."""

    goal: Goal
    output: str
    code: frozenset[str]
    macros: frozenset[str]
    is_own: bool
    """The goal makes no other program, or has this one's name."""
    has_failed: bool
    is_removed: bool
    """The goal links it, and then leaves no file of its name or of the goal's."""
    cost: tuple[object, ...]
    """The goal with the least cost does the least beside making the program."""


def linked_by(goal: Goal, spied: Spied, project: Project) -> Iterator[Linked]:
    record = spied.record
    links = {c.output_of(""): c for c in record.calls if c.links and "-shared" not in c.flags}
    for output, link in links.items():
        calls = _feeding(link, record)
        rules = (
            call.folder.name_of(word)
            for call, source in calls
            for word in call.answers[source].split()
        )
        code = frozenset(name for name in rules if name in project.files)
        flags = {flag for call, _ in calls for flag in call.flags}
        macros = frozenset(f for f in flags if f.startswith("-D") and "DEBUG" not in f.upper())
        is_instrumented = any(re.match(r"-fsanitize|--coverage|-fprofile|-pg$", f) for f in flags)
        is_gone = output not in record.written
        has_failed = is_gone and bool(_FAILED.search(record.log))
        is_moved = posixpath.basename(goal.name) in map(posixpath.basename, record.written)
        is_removed = is_gone and not (has_failed or is_moved)
        cost = (
            has_failed,
            is_gone,
            len(links) > 1,
            is_instrumented,
            bool(spied.runs),
            goal.name != output,
        )
        is_own = len(links) == 1 or goal.name == output
        yield Linked(goal, output, code, macros, is_own, has_failed, is_removed, cost)


def _feeding(link: Call, record: Record) -> list[tuple[Call, str]]:
    """List the sources that go into a link, with their calls. A library may hold any spare one."""
    earlier = record.calls[: next(n for n, call in enumerate(record.calls) if call is link)]
    made = {
        call.output_of(source): (call, source)
        for call in earlier
        if not call.links
        for source in call.answers
    }
    found = [*((link, source) for source in link.answers), *map(made.get, link.inputs)]
    if any(name not in made for name in link.inputs) or any(f[:2] == "-L" for f in link.flags):
        programs = (call for call in record.calls if call.links and "-shared" not in call.flags)
        taken = {name for call in programs for name in call.inputs}
        found += [each for name, each in made.items() if name not in taken]
        found += [(c, source) for c in earlier if "-shared" in c.flags for source in c.answers]
    return [each for each in found if each]
