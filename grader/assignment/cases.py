"""Read the `[[cases]]` of assignment.toml: each run's input, and what it should produce."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, TypeVar

from grader.api import SettingError
from grader.assignment import each, transcript
from grader.assignment.case_files import CaseTable
from grader.assignment.checker import Checker
from grader.assignment.shell_line import read_command
from grader.assignment.surroundings import check_names, folders_of, read_environment, read_files
from grader.cpp import syntax
from grader.errors import GraderFault, InputError
from grader.files.decoding import is_binary, is_legacy_text, plain_data, read_text
from grader.files.settings import Table
from grader.model import Case

T = TypeVar("T")

CASE_KEYS = (
    "name",
    each.KEY,
    "arguments",
    "command",
    "stdin",
    "stdin_file",
    "expected",
    "expected_file",
    transcript.KEY,
    "files",
    "expected_files",
    "expected_stderr",
    "exit_status",
    "environment",
    "cpu_seconds",
    "hint",
    "program",
    "hidden",
)
"""The keys that every case may have. Each kind of check can add its own."""

_MOST_ARGUMENT_BYTES = 1 << 17  # Linux's limit


def read_cases(
    top: Table, tables: Sequence[CaseTable], checker: Checker | None, provided: Mapping[str, bytes]
) -> list[Case]:
    settings = _settings(top.table("settings"), checker)
    rules_are_legacy = is_legacy_text(top.path.read_bytes())
    data = (name for name in provided if not syntax.is_code(name))
    legacy_data = next((name for name in data if is_legacy_text(provided[name])), "")
    cases = []
    for table in tables:
        stdin, files = _given(table, "stdin") or "", read_files(table, "files")
        case = _with_files(_case(table, stdin, settings), files, table, top.table("build"))
        case = _with_expected(case, table)
        if any(map(is_binary, case.as_saved.values())):
            case = replace(case, converted_input=_converted_input(case, stdin, files))
        if transcript.KEY in table.values:
            case = _with_transcript(case, table)
        if rules_are_legacy and not repr([table.values, settings]).isascii():
            case = replace(case, not_unicode=top.path.name)
        case = replace(case, not_unicode=case.not_unicode or legacy_data)
        if checker and case.expected is None:
            case = replace(case, expected=_checkers_output(top, checker, case))
        cases.append(case)
    return cases


def _case(table: CaseTable, stdin: str | bytes, settings: Mapping[str, Any]) -> Case:
    def optional(key: str, kind: type[T]) -> T | None:
        return table.get(key, kind) if key in table.values else None

    program, stderr = table.get("program", str, ""), optional("expected_stderr", str)
    status, seconds = optional("exit_status", int), optional("cpu_seconds", float)
    if program and not re.fullmatch(r"\w[\w.+-]*(/\w[\w.+-]*)*", program):
        table.refuse("program", f'"{program}" cannot be the name of a program')
    if status is not None and not 0 <= status <= 255:
        hint = f"write 0 to 255: `return {status}` in main gives {status % 256}"
        table.refuse("exit_status", f"{status} is out of range", hint)
    if seconds is not None and not 0.1 <= seconds <= 3600:
        table.refuse("cpu_seconds", f"{seconds:g} is out of range", "write 0.1 to 3600")
    arguments = table.strings("arguments", [])
    if any("\0" in word or len(word.encode()) >= _MOST_ARGUMENT_BYTES for word in arguments):
        problem = "no program can be given a zero byte, or 128 KiB, in an argument"
        table.refuse("arguments", problem, "put it in `stdin_file` or `files`")
    return Case(
        table.get("name", str),
        arguments,
        stdin.encode() if isinstance(stdin, str) else plain_data(stdin),
        settings=settings,
        program=program,
        expected_stderr=None if stderr is None else stderr.encode(errors="surrogateescape"),
        exit_status=status,
        environment=read_environment(table),
        cpu_seconds=seconds,
        hint=table.get("hint", str, ""),
        hidden=table.get("hidden", bool, False),
        stdin_file=table.get("stdin_file", str, ""),
        command=read_command(table),
        setup=table.setup,
        group=table.group,
        generated=bool(table.size),
        all_or_nothing=table.all_or_nothing,
    )


def _with_files(case: Case, given: Mapping[str, bytes], table: Table, build: Table) -> Case:
    """Add a case's files, and the folder of each expected file, since `ofstream` makes none."""
    wanted = read_files(table, "expected_files")
    own = build.get("program", str, PurePosixPath(build.strings("sources")[0]).stem)
    program = case.program or own
    listed = build.strings("provided", []) if given or wanted else ()
    provided = [name for name in listed if not (build.path.parent / name).is_dir()]
    for key, names in (("files", given), ("expected_files", wanted)):
        if program in names:
            table.refuse(key, f"{program} is the name of the program", "choose another")
        check_names(table, key, names, [program, *given, *provided])
    folders = {f"{folder}/": b"" for folder in sorted(folders_of(wanted) - folders_of(given))}
    texts = {"input": case.stdin, **given, **{f"expected {name}": wanted[name] for name in wanted}}
    texts["expected stderr"] = case.expected_stderr or b""
    return replace(
        case,
        files={name: plain_data(data) for name, data in given.items()} | folders,
        expected_files={name: plain_data(data) for name, data in wanted.items()},
        as_saved=wanted,
        not_unicode=next((name for name, data in texts.items() if is_legacy_text(data)), ""),
    )


def _with_expected(case: Case, table: Table) -> Case:
    given = _given(table, "expected")
    if not isinstance(given, bytes):
        return case if given is None else replace(case, expected=given.encode())
    case = replace(case, expected=plain_data(given), as_saved={**case.as_saved, "": given})
    if is_legacy_text(given):
        name = table.get("expected_file", str)
        return replace(case, expected=read_text(given).encode(), not_unicode=name)
    return case


def _converted_input(case: Case, stdin: str | bytes, files: Mapping[str, bytes]) -> str:
    if isinstance(stdin, bytes) and stdin != case.stdin:
        return case.stdin_file
    return next((name for name, data in files.items() if data != case.files[name]), "")


def _with_transcript(case: Case, table: Table) -> Case:
    for key in ("stdin", "stdin_file", "expected", "expected_file"):
        if key in table.values:
            table.refuse(transcript.KEY, f"`{key}` is given too", "keep one of them")
    typed, printed, not_unicode = transcript.read_transcript(table)
    not_unicode = not_unicode or case.not_unicode
    return replace(case, stdin=typed.encode(), expected=printed.encode(), not_unicode=not_unicode)


def _settings(table: Table, checker: Checker | None) -> Mapping[str, Any]:
    defaults = checker.settings if checker else {}
    if defaults is None:  # the checker takes whatever it is given
        return table.values
    table.only(defaults)
    return {key: table.get(key, type(default), default) for key, default in defaults.items()}


def _given(table: Table, key: str) -> str | bytes | None:
    """Read the text under `key`, or the bytes of the file that `key_file` names."""
    file_key = f"{key}_file"
    if file_key not in table.values:
        return table.get(key, str) if key in table.values else None
    if key in table.values:
        table.refuse(file_key, f"`{key}` is given too", "keep one of them")
    return table.read(file_key, table.get(file_key, str))


def _checkers_output(top: Table, checker: Checker, case: Case) -> bytes | None:
    try:
        return checker.expected(case)
    except SettingError as error:
        top.table("settings").refuse(error.key, str(error))
    except GraderFault as fault:
        raise InputError(str(fault), fault.hint) from None
