"""Read the TOML that people write, strictly. Every refusal names the file, line and key."""

from __future__ import annotations

import difflib
import math
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from grader.errors import InputError
from grader.files.decoding import read_text
from grader.files.toml_lines import Route, line_of
from grader.text.shown import clip

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

T = TypeVar("T")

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

    @property
    def prefix(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.route)
        return f"{''.join(steps)}."[1:]

    def refuse(self, key: str, problem: str, hint: str = "") -> NoReturn:
        line = self._line(key)
        place = f"{self.path} line {line}" if line else self.path
        raise InputError(f"{place}: {self.prefix}{key}: {problem}", hint)

    def _line(self, key: str) -> int | None:
        route = (*self.route, *([key] if key in self.values else key.split(".")))
        return line_of(route, read_toml(self.path)[0], tomllib.loads)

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

    def number(self, key: str, default: float | None = None, most: float = math.inf) -> Fraction:
        """Return exactly the decimal that was written, which must be from 0 to `most`."""
        value = self.get(key, float, default)
        if not (0 <= value <= most and math.isfinite(value)):
            allowed = "0 or more" if most == math.inf else f"from 0 to {most:g}"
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
        if not path.exists():
            neighbours = sorted(near.name for near in path.parent.glob("*"))
            self.refuse(
                key, f"there is no {name}", suggestion(path.name, neighbours, "files there")
            )
        return path

    def read(self, key: str, name: str) -> bytes:
        try:
            return self.existing(key, name).read_bytes()
        except OSError as error:
            self.refuse(key, f"cannot read {name}: {error.strerror}")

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
    try:
        lines = read_text(path.read_bytes()).split("\n")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    while True:
        text = "\n".join(lines)
        try:
            return text, tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            problem = f"{path} is not valid TOML: {error}"
        place = re.search(r"\(at line (\d+), column (\d+)\)$", problem)
        if not place:
            raise InputError(problem, "look for a quote or a bracket that is never closed")
        row, column = int(place[1]) - 1, int(place[2]) - 1
        line = lines[row]
        if line[column : column + 1] != "\N{NO-BREAK SPACE}":
            hint = next(hint for pattern, hint in _SYNTAX_HINTS if re.search(pattern, line))
            raise InputError(problem, f"{hint}\nthe line reads: {clip(line)}")
        lines[row] = f"{line[:column]} {line[column + 1 :]}"
