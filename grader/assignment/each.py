"""Read `each`: one `[[cases]]` entry that stands for a case per file."""

from __future__ import annotations

import glob
import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from grader.assignment.case_files import CaseTable, case_table
from grader.assignment.shell_line import names_file, words_in
from grader.files.decoding import plain_data, read_text
from grader.files.settings import Table, closest
from grader.text.shown import clip, decode, some

KEY = "each"
MOST_CASES = 10_000

_OUTPUTS = (".out", ".ans", ".expected")
_ANSWERS = (*_OUTPUTS, ".err", ".rc")
_RIVALS = {
    "stdin": ("stdin", "stdin_file", "transcript_file"),
    "stdout": ("expected", "expected_file", "transcript_file"),
    "command": ("command", "arguments"),
    "stderr": ("expected_stderr",),
    "status": ("exit_status",),
}
"""A stem's file of each role says what these keys would."""
_EXPECTATIONS = (*_RIVALS["stdout"], "expected_files", "expected_stderr", "exit_status")
_FORM = 'give the inputs or the commands, as in "cases/*.in" or "tests/*.run"'


@dataclass(frozen=True)
class _Stem:
    path: str
    """This is the matched file's path without its ending."""
    files: Mapping[str, str]
    """Each role, such as "stdin", maps to the path of the file that plays it."""


def folder_cases(
    entry: Table, provided: Collection[str], has_checker: bool, recording: bool
) -> list[CaseTable]:
    """Make a table for each file that matches. For `recording`, outputs need not exist yet."""
    pattern = _pattern(entry)
    stems = [_stem(entry, path) for path in _matches(entry, pattern)]
    if recording and entry.values.keys().isdisjoint(_RIVALS["stdout"]):
        stems = _with_future_answers(stems)
    lacking = [stem.path for stem in stems if "stdout" not in stem.files]
    has_other_judge = has_checker or not entry.values.keys().isdisjoint(_EXPECTATIONS)
    if lacking and (len(lacking) < len(stems) or not has_other_judge):
        problem = f"there is no .out, .ans or .expected file for {some(lacking, 5)}"
        entry.refuse(KEY, problem, "add it, even if it is empty, or run `grader record`")
    start = len(re.split(r"[*?[]", pattern)[0].rpartition("/")[0])
    return [_table(entry, stem, stem.path[start:].lstrip("/"), provided) for stem in stems]


def refuse_strays(entry: Table, used: Collection[str]) -> None:
    """Refuse an output that fits the pattern and that no case uses, since its input is lost."""
    start, ending = posixpath.splitext(_pattern(entry))
    home = entry.path.parent
    for path in (path for answer in _ANSWERS for path in _glob(home, start + answer)):
        if path not in used and posixpath.basename(path) != "a.out":
            stem = posixpath.splitext(path)[0]
            hint = "add that file, or remove this one"
            if (home / f"{stem}.run").is_file():
                hint = f'{stem}.run is there, so write each = "{start}.run"'
            entry.refuse(KEY, f"{path} has no {stem}{ending}", hint)


def _pattern(entry: Table) -> str:
    written = entry.get(KEY, str)
    pattern = posixpath.normpath(written)

    def refuse(hint: str) -> NoReturn:
        entry.refuse(KEY, f'"{clip(written, 200)}" cannot be used', hint)

    if pattern.startswith(("/", "../")):
        refuse("the files must lie in the assignment's folder")
    if "\\" in pattern:
        refuse("write / between folders")
    ending = posixpath.splitext(pattern)[1]
    if not (pattern.isprintable() and re.fullmatch(r"\.\w+", ending)) or ending in _ANSWERS:
        refuse(_FORM)
    return pattern


def _glob(home: Path, pattern: str) -> Iterator[str]:
    found = glob.iglob(pattern, root_dir=home, recursive=True)
    return (path.replace(os.sep, "/") for path in found if not os.path.isdir(home / path))


def _matches(entry: Table, pattern: str) -> list[str]:
    """List the files that match, in natural order: 2 comes before 10."""
    home, paths = entry.path.parent, []
    for path in _glob(home, pattern):
        paths.append(path)
        if not path.isprintable():
            entry.refuse(KEY, f"{clip(path, 200)} has an invisible character", "rename the file")
        if len(paths) > MOST_CASES:
            entry.refuse(KEY, f"more than {MOST_CASES:,} files match", "keep fewer")
    if not paths:
        entry.refuse(KEY, f"no file matches {pattern}", _nearest(entry, pattern))

    def natural(path: str) -> tuple[list[str | int], str]:
        pieces = re.split(r"(\d+)", posixpath.splitext(path)[0].casefold())
        return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], path

    return sorted(set(paths), key=natural)


def _nearest(entry: Table, pattern: str) -> str:
    home, folder = entry.path.parent, posixpath.dirname(pattern)
    if not glob.has_magic(folder):
        entry.existing(KEY, folder)
    paths = sorted(_glob(home, f"{folder}/*" if folder else "*"))
    patterns = (posixpath.join(folder, f"*{posixpath.splitext(path)[1]}") for path in paths)
    usable = {each for each in patterns if "." in each and not each.endswith(_ANSWERS)}
    if near := closest(pattern, usable):
        return f"did you mean {near}?"
    return f"the files there are: {some(paths)}" if paths else _FORM


def _stem(entry: Table, matched: str) -> _Stem:
    path, ending = posixpath.splitext(matched)
    home = entry.path.parent
    outputs = [path + each for each in _OUTPUTS if os.path.lexists(home / (path + each))]
    if outputs[1:]:
        entry.refuse(KEY, f"both {outputs[0]} and {outputs[1]} are there", "keep one of them")
    endings = {"stdin": ".in" if ending == ".run" else ending, "command": ".run", "setup": ".pre"}
    endings |= {"stderr": ".err", "status": ".rc"}
    files = {role: path + each for role, each in endings.items()}
    files = {role: file for role, file in files.items() if os.path.lexists(home / file)}
    if "command" not in files:
        files.pop("setup", None)
    elif os.path.lexists(home / f"{path}.other"):
        files["file"] = f"{path}.other"
    if outputs:
        files["stdout"] = outputs[0]
    for role, file in files.items():
        for key in filter(entry.values.__contains__, _RIVALS.get(role, ())):
            entry.refuse(key, f"`{KEY}` takes this from {file}", "keep one of them")
    return _Stem(path, files)


def _with_future_answers(stems: Sequence[_Stem]) -> list[_Stem]:
    """Give each stem that has no output yet the answers that all the others have."""
    done = [stem.files for stem in stems if "stdout" in stem.files]
    endings = {"stdout": ".out"}
    for role in ("stdout", "stderr", "status") if done else ():
        if all(role in files for files in done):
            endings[role] = posixpath.splitext(done[-1][role])[1]

    def completed(stem: _Stem) -> _Stem:
        new = {role: stem.path + ending for role, ending in endings.items()}
        return stem if "stdout" in stem.files else _Stem(stem.path, {**new, **stem.files})

    return [*map(completed, stems)]


def _table(entry: Table, stem: _Stem, name: str, provided: Collection[str]) -> CaseTable:
    group, files = entry.get("name", str), stem.files
    values: dict[str, Any] = {key: value for key, value in entry.values.items() if key != KEY}
    values["name"] = f"{group}/{name}"

    def read(role: str, unrecorded: bytes = b"") -> bytes:
        is_there = os.path.lexists(entry.path.parent / files[role])
        return entry.read(KEY, files[role]) if is_there else unrecorded

    for role, key in (("stdin", "stdin_file"), ("stdout", "expected_file")):
        if role in files:
            values[key] = files[role]
    if "stderr" in files:
        values["expected_stderr"] = decode(plain_data(read("stderr")))
    if "status" in files:
        values["exit_status"] = _status(entry, files["status"], read("status", b"0"))
    if "command" in files:
        if not (line := read_text(read("command")).strip()):
            entry.refuse(KEY, f"{files['command']} is empty", "write the command in it")
        named = _named_inputs(entry, stem, line, provided)
        if "stdin" in files and names_file(line, own_input := files["stdin"]):
            # With the file on stdin too, a program that reads the wrong one would pass.
            del values["stdin_file"]
            named |= {} if own_input in provided else {own_input: own_input}
        if named:
            values["files"] = {**named, **entry.table("files").values}
        values["command"] = line
        if "file" in files:
            own = entry.table("expected_files").values
            values["expected_files"] = {_written(entry, files, line): files["file"], **own}
    roles = ("stdout", "stderr", "status", "file")
    answers = {role: files[role] for role in roles if role in files}
    setup = read_text(read("setup")).strip() if "setup" in files else ""
    return case_table(
        entry,
        values,
        group=group,
        stem=stem.path,
        setup=setup,
        parts=(*files.values(),),
        answers=answers,
    )


def _written(entry: Table, files: Mapping[str, str], line: str) -> str:
    """Find where a line writes the file that its stem's `.other` holds the right content of."""
    name = posixpath.basename(files["file"])
    paths = (path for path in map(posixpath.normpath, words_in(line)) if path != files["file"])
    if not (found := [path for path in paths if posixpath.basename(path) == name]):
        hint = f"have it write to a path such as tests-out/{name}, or remove {files['file']}"
        entry.refuse(KEY, f"{files['command']} names no other file called {name}", hint)
    return found[0]


def _status(entry: Table, path: str, data: bytes) -> int:
    text = read_text(data).strip()
    if not (re.fullmatch(r"[0-9]{1,3}", text) and int(text) < 256):
        hint = "write the exit status in it, from 0 to 255"
        entry.refuse(KEY, f'{path} holds "{clip(text)}"', hint)
    return int(text)


def _named_inputs(
    entry: Table, stem: _Stem, line: str, provided: Collection[str]
) -> dict[str, str]:
    """Find the inputs beside a command's file that it names, and that are not provided anyway."""
    named = {}
    for path in map(posixpath.normpath, words_in(line)):
        is_beside = posixpath.dirname(path) == posixpath.dirname(stem.path)
        if not (is_beside and os.path.isfile(entry.path.parent / path)):
            continue
        owner = entry.path.parent / f"{posixpath.splitext(path)[0]}.run"
        if path.endswith(_ANSWERS) and owner.is_file():
            problem = f"{stem.files['command']} names {path}, which no run may see"
            entry.refuse(KEY, problem, "print the output: the grader compares it with that file")
        is_provided = any(f"{path}/".startswith(f"{each}/") for each in provided)
        is_input = path.endswith(".in") or path.startswith(f"{stem.path}.")
        if is_input and not is_provided:
            named[path] = path
    return named
