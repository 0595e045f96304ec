"""From assignment.toml to an `Assignment`. A mistake in it stops grading before it starts."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, cast, get_args

from grader import cpp
from grader.api import SettingError
from grader.assignment.bundled import SETTINGS_NAME
from grader.assignment.checker import Checker, load_checker
from grader.assignment.definition import Assignment, Comparison, Example, GradedCase
from grader.assignment.rubric import read_criteria, read_recursion_rule
from grader.errors import GraderFault, InputError
from grader.files import plain_text
from grader.limits import BUILD_LIMITS, KIB, MIB, RUN_LIMITS, Limits
from grader.model import Case
from grader.settings_file import Table, read_settings, suggestion

FORMAT_VERSION = 1

_TOP_KEYS = "format_version name title build limits criteria settings cases examples"
_CASE_KEYS = (
    "name arguments stdin stdin_file expected expected_file comparison tolerance points "
    "deduction deductions"
)
_FILE_NAME = re.compile(r"\w[\w.+-]*(/\w[\w.+-]*)*")


def load_assignment(folder: Path) -> Assignment:
    top = read_settings(folder / SETTINGS_NAME, FORMAT_VERSION).only(_TOP_KEYS.split())
    build = top.table("build").only(("sources", "program", "provided", "compiler"))
    limits = top.table("limits").only(("build", "run"))
    sources = _file_names(build, "sources", None)
    if not sources:
        build.refuse("sources", "is empty", 'name what students hand in: ["main.cpp"]')
    provided = {name: _read(build, "provided", name) for name in _file_names(build, "provided", [])}
    if both := provided.keys() & set(sources):
        build.refuse("provided", f"{min(both)} is also in sources", "keep it in one list")
    program = build.get("program", str, PurePosixPath(sources[0]).stem)
    if not _FILE_NAME.fullmatch(program) or "/" in program or program in sources:
        build.refuse("program", f'"{program}" cannot be the name of the program')
    checker = load_checker(folder / "checker.py") if (folder / "checker.py").exists() else None
    cases = _cases(top, checker)
    name = top.get("name", str, folder.resolve().name)
    makefile = _makefile(folder)
    _check_linked(build, [*sources, *provided], program, makefile)
    rules = {key: value for key, value in top.values.items() if key not in ("title", "examples")}
    decisive = [rules, makefile, provided, [graded.case for graded in cases]]
    decisive += [path.read_bytes() for path in sorted(folder.glob("*.py"))]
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
        criteria=read_criteria(top, cases, checker),
        recursion=read_recursion_rule(top),
        cases=cases,
        checker=checker,
        examples=tuple(_example(table) for table in top.tables("examples")),
    )
    for graded in cases:
        if len(graded.case.expected or b"") > assignment.run_limits.output_bytes:
            problem = f"the right output of case {graded.case.name} would be stopped at this limit"
            limits.refuse("run.output_kib", problem, "raise it")
    return assignment


def with_time_limit(assignment: Assignment, seconds: float | None) -> Assignment:
    if seconds is None:
        return assignment
    limits = replace(assignment.run_limits, cpu_seconds=seconds, wall_seconds=2 * seconds)
    return replace(assignment, run_limits=limits, digest=f"{assignment.digest}+{seconds:g}s")


def _file_names(table: Table, key: str, default: list[str] | None) -> tuple[str, ...]:
    names = table.strings(key, default)
    for name in names:
        if not _FILE_NAME.fullmatch(name) or name.lower() in ("makefile", "gnumakefile"):
            table.refuse(key, f'"{name}" cannot be used', "give a plain file name without spaces")
    return names


def _existing(table: Table, key: str, name: str) -> Path:
    path = table.path.parent / name
    if not path.exists():
        neighbours = sorted(near.name for near in path.parent.glob("*"))
        table.refuse(key, f"there is no {name}", suggestion(path.name, neighbours, "files there"))
    return path


def _read(table: Table, key: str, name: str) -> bytes:
    """A text file reads the same however it was saved. Any other is left as it is."""
    try:
        data = _existing(table, key, name).read_bytes()
    except OSError as error:
        table.refuse(key, f"cannot read {name}: {error.strerror}")
    text = plain_text(data)
    return data if "\0" in text else text.encode()


def _makefile(folder: Path) -> str:
    for name in ("Makefile", "makefile"):
        if (folder / name).is_file():
            return plain_text((folder / name).read_bytes())
    hint = "one line is enough: CXXFLAGS += -Wall -Werror -std=c++11"
    raise InputError(f"{folder} has no Makefile", hint)


def _check_linked(build: Table, files: list[str], program: str, makefile: str) -> None:
    """make's built-in rule links one source, and every student would be blamed for the rest."""
    units = [name for name in files if name.endswith(cpp.UNITS)]
    rules = re.sub(r"#.*", "", makefile)
    for name in units if "*" not in rules else ():
        stem = name.rpartition(".")[0]
        if stem != program and not re.search(rf"\b{re.escape(stem)}\b", rules):
            hint = f"add this line to the Makefile: {program}: {' '.join(units)}"
            build.refuse("program", f"the Makefile never builds {name} into {program}", hint)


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


def _settings(table: Table, checker: Checker | None) -> Mapping[str, Any]:
    defaults = checker.settings if checker else {}
    if defaults is None:  # the checker takes whatever it is given
        return table.values
    table.only(defaults)
    return {key: table.get(key, type(default), default) for key, default in defaults.items()}


def _cases(top: Table, checker: Checker | None) -> tuple[GradedCase, ...]:
    settings = _settings(top.table("settings"), checker)
    tables = top.tables("cases")
    if not tables and not checker:
        top.refuse("cases", "missing", "add a [[cases]] entry, or a checker.py")
    cases: dict[str, GradedCase] = {}
    for table in tables or [Table(top.path, {"name": "default"})]:
        table.only(_CASE_KEYS.split())
        case = Case(
            table.get("name", str),
            table.strings("arguments", []),
            _text_or_file(table, "stdin") or b"",
            _text_or_file(table, "expected"),
            settings,
        )
        if case.name in cases or not (case.name.strip() and case.name.isprintable()):
            table.refuse("name", f'"{case.name}" cannot be used', "give each case its own name")
        if checker and case.expected is None:
            case = replace(case, expected=_checkers_output(top, checker, case))
        if not checker and case.expected is None:
            table.refuse("expected", "missing", "add `expected` or `expected_file`")
        comparison = cast(Comparison, table.choice("comparison", get_args(Comparison), "exact"))
        if "tolerance" in table.values and comparison != "tokens":
            table.refuse("tolerance", "has no effect here", 'add `comparison = "tokens"`')
        if checker and "comparison" in table.values:
            table.refuse("comparison", "has no effect beside checker.py", "remove one of them")
        tolerance = float(table.number("tolerance", 0))
        has_points = not checker or "points" in table.values
        cases[case.name] = GradedCase(case, comparison, tolerance, has_points)
    return tuple(cases.values())


def _text_or_file(table: Table, key: str) -> bytes | None:
    file_key = f"{key}_file"
    if file_key not in table.values:
        return table.get(key, str).encode() if key in table.values else None
    if key in table.values:
        table.refuse(file_key, f"`{key}` is given too", "keep one of them")
    return _read(table, file_key, table.get(file_key, str))


def _checkers_output(top: Table, checker: Checker, case: Case) -> bytes | None:
    try:
        return checker.expected(case)
    except SettingError as error:
        top.table("settings").refuse(error.key, str(error))
    except GraderFault as fault:
        raise InputError(str(fault), fault.hint) from None


def _example(table: Table) -> Example:
    table.only(("path", "score", "codes", "review"))
    return Example(
        _existing(table, "path", table.get("path", str)),
        table.number("score"),
        table.strings("codes") if "codes" in table.values else None,
        table.get("review", bool, False),
    )
