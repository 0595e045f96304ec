"""Reading the record that make.sh and wrapper.sh leave of a build that was inspected."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection
from dataclasses import dataclass

from grader.text.shown import decode

_INCLUDE_FOLDER = re.compile(r"^-(?:I|iquote|isystem|idirafter)\n?(.+)", re.M)
_SIZE = re.compile(r"^ *(\d+) \./(.+)", re.M)


@dataclass(frozen=True)
class Folder:
    """The folder in which a command ran."""

    path: str
    tops: tuple[str, ...]
    """The absolute paths that stand for the top of the assignment's folder, innermost first."""

    def name_of(self, path: str) -> str:
        """Name a file from the top of the assignment's folder, or absolutely if it is outside."""
        whole = posixpath.normpath(posixpath.join(self.path, path))
        top = next((top for top in self.tops if f"{whole}/".startswith(f"{top}/")), None)
        return whole if top is None else whole[len(top) + 1 :]


@dataclass(frozen=True)
class Call:
    """One call of a compiler. Its files are named from the top of the assignment's folder."""

    folder: Folder
    compiler: str
    links: bool
    output: str
    """The file that it was told to write, which is empty if the compiler chooses."""
    inputs: tuple[str, ...]
    """The objects and libraries that it was given."""
    flags: tuple[str, ...]
    answers: dict[str, str]
    """What the compiler printed when it was asked about each source."""

    @property
    def include_folders(self) -> tuple[str, ...]:
        return tuple(map(self.folder.name_of, _INCLUDE_FOLDER.findall("\n".join(self.flags))))

    def output_of(self, source: str) -> str:
        default = "a.out" if self.links else f"{posixpath.basename(source).rpartition('.')[0]}.o"
        return self.output or self.folder.name_of(default)


@dataclass(frozen=True)
class Record:
    succeeded: bool
    log: bytes
    calls: tuple[Call, ...]
    written: tuple[str, ...]
    """The files that the build made or changed."""
    sizes: dict[str, int]
    """The bytes in each file that is there afterwards."""


def read_record(succeeded: bool, printed: bytes, log: bytes, given: Collection[str]) -> Record:
    tops: tuple[str, ...] = ()
    calls: list[Call] = []
    lists: dict[str, str] = {}
    for entry in decode(printed).split("\x1e")[1:]:
        kind, *fields = entry.split("\x1f")
        if kind == "root":
            tops = (fields[1], fields[0])
        elif kind == "call":
            path, compiler, stage, output, inputs, flags, _ = fields
            folder = Folder(path, tops)
            named = tuple(map(folder.name_of, inputs.split("\n")[1:]))
            output, words = output and folder.name_of(output), tuple(flags.split("\n")[1:])
            calls.append(Call(folder, compiler, stage == "link", output, named, words, {}))
        elif kind == "source":
            calls[-1].answers[calls[-1].folder.name_of(fields[0])] = fields[1]
        else:
            lists[kind] = fields[0]
    sizes = {file: int(size) for size, file in _SIZE.findall(lists["sizes"])}
    written = {*map(posixpath.normpath, lists["changed"].splitlines()), *(sizes.keys() - given)}
    return Record(succeeded, log, tuple(calls), tuple(sorted(written)), sizes)
