"""The `[[cases]]` of assignment.toml: each run's input, and what it should print."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast, get_args

from grader.api import SettingError
from grader.assignment.checker import Checker
from grader.assignment.definition import Comparison, GradedCase
from grader.decoding import encoding_of, is_utf8, plain_data, plain_source, read_text
from grader.errors import GraderFault, InputError
from grader.model import Case
from grader.settings_file import Table

_KEYS = (
    "name arguments stdin stdin_file expected expected_file comparison tolerance points "
    "deduction deductions"
)


def read_cases(top: Table, checker: Checker | None) -> tuple[GradedCase, ...]:
    settings = _settings(top.table("settings"), checker)
    tables = top.tables("cases")
    if not tables and not checker:
        top.refuse("cases", "missing", "add a [[cases]] entry, or a checker.py")
    encoding = encoding_of(plain_source(top.path.read_bytes()))
    cases: dict[str, GradedCase] = {}
    for table in tables or [Table(top.path, {"name": "default"})]:
        table.only(_KEYS.split())
        stdin = _given(table, "stdin")
        case = Case(
            table.get("name", str),
            table.strings("arguments", []),
            plain_data(stdin) if isinstance(stdin, bytes) else (stdin or "").encode(),
            None,
            settings,
        )
        if case.name in cases or not (case.name.strip() and case.name.isprintable()):
            table.refuse("name", f'"{case.name}" cannot be used', "give each case its own name")
        comparison = cast(Comparison, table.choice("comparison", get_args(Comparison), "exact"))
        if "tolerance" in table.values and comparison != "tokens":
            table.refuse("tolerance", "has no effect here", 'add `comparison = "tokens"`')
        if checker and "comparison" in table.values:
            table.refuse("comparison", "has no effect beside checker.py", "remove one of them")
        tolerance = float(table.number("tolerance", 0))
        graded = GradedCase(case, comparison, tolerance, not checker or "points" in table.values)
        if encoding != "utf_8" and not repr([table.values, settings]).isascii():
            graded = replace(graded, legacy_file=top.path.name)
        cases[case.name] = _with_expected(graded, table, encoding, top, checker)
    return tuple(cases.values())


def _settings(table: Table, checker: Checker | None) -> Mapping[str, Any]:
    defaults = checker.settings if checker else {}
    if defaults is None:  # the checker takes whatever it is given
        return table.values
    table.only(defaults)
    return {key: table.get(key, type(default), default) for key, default in defaults.items()}


def _given(table: Table, key: str) -> str | bytes | None:
    """The text under `key`, or the bytes of the file that `key_file` names."""
    file_key = f"{key}_file"
    if file_key not in table.values:
        return table.get(key, str) if key in table.values else None
    if key in table.values:
        table.refuse(file_key, f"`{key}` is given too", "keep one of them")
    return table.read(file_key, table.get(file_key, str))


def _with_expected(
    graded: GradedCase, table: Table, encoding: str, top: Table, checker: Checker | None
) -> GradedCase:
    given = _given(table, "expected")
    if isinstance(given, str):
        expected, saved = given.encode(), given.encode(encoding, "replace")
    elif given is not None:
        expected = saved = plain_data(given)
        is_plain = is_utf8(saved) and b"\0" not in saved
        if not is_plain and "\0" not in (text := read_text(given)):
            expected = text.encode()
            graded = replace(graded, legacy_file=table.get("expected_file", str))
    elif checker:
        answer = _checkers_output(top, checker, graded.case)
        return replace(graded, case=replace(graded.case, expected=answer))
    else:
        table.refuse("expected", "missing", "add `expected` or `expected_file`")
    case = replace(graded.case, expected=expected)
    return replace(graded, case=case, expected_as_saved=saved if saved != expected else None)


def _checkers_output(top: Table, checker: Checker, case: Case) -> bytes | None:
    try:
        return checker.expected(case)
    except SettingError as error:
        top.table("settings").refuse(error.key, str(error))
    except GraderFault as fault:
        raise InputError(str(fault), fault.hint) from None
