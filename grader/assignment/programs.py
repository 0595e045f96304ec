"""The programs that an assignment builds, and the provided files that only hidden ones may see."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from posixpath import basename

from grader.assignment.definition import Assignment, Program
from grader.assignment.makefile import reached
from grader.cpp import syntax
from grader.text.shown import decode


def with_programs(
    assignment: Assignment, more: Iterable[Program], public: Mapping[str, bytes]
) -> Assignment:
    """Those of its cases, and `more`. `public` are provided files with their hidden parts cut."""
    programs: dict[str, Program] = {}
    for case in sorted(assignment.cases, key=lambda case: case.hidden):
        target = case.program or assignment.program
        programs.setdefault(target, Program(target, target, hidden=case.hidden))
    for program in more:
        if program.name not in programs or not program.hidden:
            programs[program.name] = program
    if not programs:
        programs = {assignment.program: Program(assignment.program, assignment.program)}
    provided = {**assignment.provided, **public}
    secret = _only_for_hidden(programs.values(), provided, assignment.rules)
    for name, program in programs.items():
        own = {file: provided[file] for file in secret} if program.hidden else {}
        programs[name] = replace(program, files={**own, **program.files})
    shown = {file: data for file, data in provided.items() if file not in secret}
    programs = dict(sorted(programs.items(), key=lambda each: each[1].hidden))
    return replace(assignment, programs=programs, provided=shown)


def _only_for_hidden(
    programs: Iterable[Program], provided: Mapping[str, bytes], makefile: str
) -> list[str]:
    """Sources, such as a second driver, that the makefile builds only into hidden programs."""
    hidden, shown = ({p.target for p in programs if p.hidden is wanted} for wanted in (True, False))
    own = set(reached(makefile, hidden - shown, provided)) - set(reached(makefile, shown, provided))
    included = " ".join(map(decode, provided.values())) if own else ""
    return [
        file
        for file in provided
        if file.endswith(syntax.COMPILED) and file in own and f'{basename(file)}"' not in included
    ]
