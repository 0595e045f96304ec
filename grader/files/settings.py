"""Read the TOML that people write, strictly. Every refusal names the file, line and key."""

from __future__ import annotations

import difflib
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import tomli

from grader.errors import InputError
from grader.files.decoding import read_text
from grader.files.toml_text import Route, line_deeper_than, line_of, with_plain_spaces
from grader.text.shown import clip

T = TypeVar("T")

MOST_DEPTH = 32
"""A value may lie within this many keys and list entries."""
MOST_TOML_MIB, MOST_FILE_MIB, MOST_TOTAL_MIB = 16, 128, 512
MOST_NUMBER = 1e9

_FLATTEN = "no setting needs so many lists, tables or dotted keys inside one another"
_TOO_LARGE = "has a whole number too large for TOML's 64 bits"
_KINDS = {
    str: 'text in quotes, such as "this"',
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list in [brackets]",
    dict: "a table",
}
# The first that fits a line which TOML refuses gives the hint.
_SYNTAX_HINTS = (
    (r"^\s*```", "delete the ``` lines around the text"),
    (r'^[^"#]*("[^"]*[“”][^"]*$|[“”‘’])', "replace the curly quotes with straight ones"),
    (r"=\s*\d+,\d", "write decimals with a point"),
    (r'"[^"]*\\[^"\\nt]', "in double quotes a backslash is written \\\\, and in a path as /"),
    ("", "write each key and [table] once, as `key = value`, with text in quotes"),
)


def closest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    by_folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), by_folded, 1, likeness)
    return by_folded[close[0]] if close else None


def suggestion(word: str, known: Iterable[str], what: str) -> str:
    """Make a hint for a name that is not one of `known`."""
    names = list(dict.fromkeys(known))
    if close := closest(word, names):
        return f"did you mean {close}?"
    more = ", ..." if len(names) > 15 else ""
    return f"the {what} are: {', '.join(names[:15])}{more}" if names else f"there are no {what}"


@dataclass(frozen=True)
class Table:
    path: Path
    values: Mapping[str, Any]
    route: Route = ()
    advise: Callable[[Table, str, Collection[str]], str] | None = field(default=None, repr=False)
    """This gives the hint for an unknown key, and knows the file's other tables."""
    tally: Counter[str] = field(default_factory=Counter, repr=False, compare=False)
    """All the tables of one file count here the bytes of the files that they have read."""

    @property
    def prefix(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.route)
        return f"{''.join(steps)}."[1:]

    def refuse(self, key: str, problem: str, hint: str = "") -> NoReturn:
        line = self._line(key)
        place = f"{self.path} line {line}" if line else self.path
        raise InputError(f"{place}: {self.prefix}{key[:200]}: {problem[:1000]}", hint)

    def _line(self, key: str) -> int | None:
        route = (*self.route, *([key] if key in self.values else key.split(".")))
        return line_of(route, read_toml(self.path)[0], tomli.loads)

    def only(self, keys: Collection[str]) -> Table:
        for key in self.values:
            if key not in keys:
                hint = self.advise(self, key, keys) if self.advise else ""
                self.refuse(key, "unknown key", hint or suggestion(key, keys, "keys here"))
        return self

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """Return a key's value, required unless it has a default. A float may be written whole."""
        value: Any = self.values.get(key, default)
        if value is None:
            hint = f"add `{key} = ...`, with {_KINDS[kind]}"
            if typo := closest(key, self.values, 0.75):
                hint = f"did you mean {key}, where line {self._line(typo)} has {typo}?"
            self.refuse(key, "missing", hint)
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind:
            self.refuse(key, f"{value!r:.40} is the wrong type", f"write {_KINDS[kind]}")
        return value

    def number(self, key: str, default: float | None = None, most: float = MOST_NUMBER) -> Fraction:
        """Return exactly the decimal that was written, which must be from 0 to `most`."""
        value = self.get(key, float, default)
        if not 0 <= value <= most:
            allowed = "0 or more" if value < 0 and most == MOST_NUMBER else f"from 0 to {most:,g}"
            self.refuse(key, f"{value:g} is out of range", f"write a number {allowed}")
        return Fraction(repr(value))

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.get(key, str, default)
        if value not in choices:
            self.refuse(key, f'"{value}" is not known', suggestion(value, choices, "choices"))
        return value

    def strings(self, key: str, default: list[str] | None = None) -> tuple[str, ...]:
        values = self.get(key, list, default)
        for value in values:
            if not isinstance(value, str):
                self.refuse(key, f"{value!r:.40} is the wrong type", f'put it in quotes: "{value}"')
        return tuple(values)

    def existing(self, key: str, name: str) -> Path:
        """Return the path `name` beside the settings file, or refuse `key` if nothing is there."""
        path = self.path.parent / name
        if not os.path.exists(path):
            neighbours = sorted(os.listdir(path.parent)) if os.path.isdir(path.parent) else []
            self.refuse(
                key, f"there is no {name}", suggestion(path.name, neighbours, "files there")
            )
        return path

    def read(self, key: str, name: str) -> bytes:
        path = self.existing(key, name)
        try:
            data = read_file(path)
        except InputError as error:
            self.refuse(key, str(error))
        self.tally["bytes"] += len(data)
        if self.tally["bytes"] > MOST_TOTAL_MIB << 20:
            hint = "a file counts each time that it is named: list one that cases share as provided"
            self.refuse(key, f"with {name}, the files pass the limit of {MOST_TOTAL_MIB} MiB", hint)
        return data

    def table(self, key: str) -> Table:
        return replace(self, values=self.get(key, dict, {}), route=(*self.route, key))

    def tables(self, key: str) -> list[Table]:
        entries = self.values.get(key, [])
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            self.refuse(key, "is the wrong type", f"begin each entry with [[{key}]]")
        return [
            replace(self, values=entry, route=(*self.route, key, number))
            for number, entry in enumerate(entries, 1)
        ]


def read_settings(path: Path, newest_version: int) -> Table:
    """Read a settings file, refusing a newer format. Without `format_version`, it is version 1."""
    _, values = read_toml(path)
    table = Table(path, values)
    version = table.get("format_version", int, 1)
    if not 1 <= version <= newest_version:
        table.refuse("format_version", f"this grader cannot read version {version}", "upgrade it")
    return table


def read_toml(path: Path) -> tuple[str, dict[str, Any]]:
    """Return a file as text that any TOML parser accepts, and its values.

    A no-break space, as pasted from a web page, is a space wherever TOML would refuse it.
    """
    text = with_plain_spaces(read_text(read_file(path, MOST_TOML_MIB)))
    too_deep = f"is nested more than {MOST_DEPTH} deep"
    # The parser recurses for each bracket, and takes quadratic time over a dotted key.
    if line := line_deeper_than(MOST_DEPTH, text):
        raise InputError(f"{path} line {line} {too_deep}", _FLATTEN)
    try:
        values = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        problem = f"{path} is not valid TOML: {error}"
        raise InputError(clip(problem, 1000), _syntax_hint(problem, text)) from None
    except ValueError:  # Python will not convert thousands of digits
        raise InputError(f"{path} {_TOO_LARGE}") from None
    level: list[Any] = [*values.values()]
    for _ in range(MOST_DEPTH):
        if any(type(value) is int and not -(2**63) <= value < 2**63 for value in level):
            raise InputError(f"{path} {_TOO_LARGE}")
        level = [inner for value in level for inner in _inside(value)]
    if level:
        raise InputError(f"{path} {too_deep}", _FLATTEN)
    return text, values


def read_file(path: Path, most_mib: int = MOST_FILE_MIB) -> bytes:
    """Read a file of the instructor's, unless it is too large or might never end."""
    try:
        if path.is_fifo():
            raise InputError(f"cannot read {path}: it is a pipe")
        with path.open("rb") as file:
            data = file.read((most_mib << 20) + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most_mib << 20:
        raise InputError(f"{path} is larger than {most_mib} MiB, which is the limit")
    return data


def _inside(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _syntax_hint(problem: str, text: str) -> str:
    place = re.search(r"\(at line (\d+), column \d+\)$", problem)
    if not place:
        return "look for a quote or a bracket that is never closed"
    line = text.split("\n")[int(place[1]) - 1][:1000]
    hint = next(hint for pattern, hint in _SYNTAX_HINTS if re.search(pattern, line))
    return f"{hint}\nthe line reads: {clip(line)}"
