"""From assignment.toml to an `Assignment`. A mistake in it stops grading before it starts."""

from __future__ import annotations

import hashlib
import os
from dataclasses import replace
from pathlib import Path, PurePosixPath

from grader.assignment import build_table
from grader.assignment.build_table import BUILD_KEYS, FILE_NAME
from grader.assignment.bundled import CMAKE_LISTS, python_files
from grader.assignment.case_files import OUTPUT_KEYS, CaseTable, with_paths
from grader.assignment.case_tables import case_tables, without_answers
from grader.assignment.cases import read_cases
from grader.assignment.checker import find_checker
from grader.assignment.definition import Assignment, Example
from grader.assignment.executable import read_executable
from grader.assignment.keys import read_top
from grader.assignment.late import read_late
from grader.files.settings import Table, read_file
from grader.sandbox.limits import BUILD_LIMITS, KIB, MIB, RUN_LIMITS, Limits

_TOP_KEYS = "format_version name title checker build limits criteria settings cases examples late"
_NOT_GRADING = ("title", "checker", "examples", "late")
"""The digest leaves these keys out. A checker counts by its code, wherever that lies."""


def load_assignment(folder: Path, top: Table | None = None, recording: bool = False) -> Assignment:
    """Read an assignment. For `recording`, expected files count as empty, and may be absent."""
    top = (top or read_top(folder)).only(_TOP_KEYS.split())
    build = top.table("build").only(BUILD_KEYS)
    limits = top.table("limits").only(("build", "run"))
    sources = build_table.file_names(build, "sources", None)
    if not sources:
        build.refuse("sources", "is empty", 'name what students hand in: ["main.cpp"]')
    makefile = build_table.read_makefile(folder, sources)
    uses_cmake = makefile is None
    examples = tuple(_example(table) for table in top.tables("examples"))
    names = (*build_table.file_names(build, "provided", []), *([CMAKE_LISTS] if uses_cmake else []))
    theirs = [*(folder / name for name in sources), *(example.path for example in examples)]
    provided, folders = build_table.read_provided(build, names, theirs)
    if both := provided.keys() & set(sources):
        build.refuse("provided", f"{min(both)} is also in sources", "keep it in one list")
    optional = build_table.read_optional(build)
    documents = build_table.read_documents(build, sources)
    program = build.get("program", str, PurePosixPath(sources[0]).stem)
    if not FILE_NAME.fullmatch(program) or program in sources:
        build.refuse("program", f'"{program}" cannot be the name of the program')
    checker = find_checker(top)
    tables = case_tables(top, bool(checker), recording)
    provided = without_answers(provided, tables)
    cases = read_cases(top, [*map(unrecorded, tables)] if recording else tables, checker, provided)
    name = top.get("name", str, folder.resolve().name)
    rules = {key: value for key, value in top.values.items() if key not in _NOT_GRADING}
    rules["build"] = {key: value for key, value in build.values.items() if key != "documents"}
    decisive: list[object] = [rules, makefile, provided, cases]
    decisive += [(case.setup, case.command) for case in cases if case.command]
    home = checker.path.parent if checker else folder
    decisive += [read_file(home / name) for name in python_files(home)]
    assignment = Assignment(
        name=name,
        title=top.get("title", str, name),
        folder=folder,
        digest=hashlib.sha256(ascii(decisive).encode()).hexdigest()[:16],
        sources=sources,
        program=program,
        makefile=makefile,
        provided=provided,
        compiler=build.get("compiler", str, ""),
        build_limits=_limits(limits.table("build"), BUILD_LIMITS),
        run_limits=_limits(limits.table("run"), RUN_LIMITS),
        cases=tuple(cases),
        table=top,
        case_tables={case.name: table for case, table in zip(cases, tables, strict=True)},
        checker=checker,
        examples=examples,
        packages=build_table.read_packages(build, *(["cmake"] if uses_cmake else [])),
        optional=optional,
        ignore=build_table.read_ignore(
            build, sources=sources, optional=optional, documents=documents
        ),
        documents=documents,
        folders=folders,
        executable=read_executable(folder, tables, provided),
        build_arguments=build_table.read_arguments(build, uses_cmake),
        late=read_late(top),
        recording=recording,
    )
    for case in cases:
        if len(case.expected or b"") > assignment.run_limits.output_bytes:
            problem = f"the right output of case {case.name} would be stopped at this limit"
            limits.refuse("run.output_kib", problem, "raise it")
    return assignment


def unrecorded(table: CaseTable) -> CaseTable:
    """Return a case's table with every expected file empty, as `record` starts from."""
    return replace(table, values=with_paths(table, OUTPUT_KEYS, lambda path: os.devnull))


def with_time_limit(assignment: Assignment, seconds: float | None) -> Assignment:
    if seconds is None:
        return assignment
    limits = replace(assignment.run_limits, cpu_seconds=seconds, wall_seconds=2 * seconds)
    return replace(assignment, run_limits=limits, digest=f"{assignment.digest}+{seconds:g}s")


def _limits(table: Table, defaults: Limits) -> Limits:
    table.only(("cpu_seconds", "wall_seconds", "memory_mib", "output_kib", "processes"))

    def limit(key: str, default: float, least: float, most: float) -> float:
        value = table.get(key, float, default)
        if not least <= value <= most:
            table.refuse(key, f"{value:g} is out of range", f"write {least:g} to {most:g}")
        return value

    cpu_seconds = limit("cpu_seconds", defaults.cpu_seconds, 0.1, 3600)
    return replace(
        defaults,
        cpu_seconds=cpu_seconds,
        wall_seconds=limit("wall_seconds", 2 * cpu_seconds, cpu_seconds, 7200),
        memory_bytes=int(limit("memory_mib", defaults.memory_bytes // MIB, 32, 65536) * MIB),
        output_bytes=int(limit("output_kib", defaults.output_bytes // KIB, 1, 16384) * KIB),
        processes=int(limit("processes", defaults.processes, 1, 4096)),
    )


def _example(table: Table) -> Example:
    table.only(("path", "score", "codes", "review"))
    return Example(
        table.existing("path", table.get("path", str)),
        table.number("score"),
        table.strings("codes") if "codes" in table.values else None,
        table.get("review", bool, False),
    )
