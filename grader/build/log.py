"""A build's log, as it would read if every compiler had run at the top of the folder."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Collection

from grader.cpp.syntax import files_ending_in

CALL = b"\x1e"
"""Begins the line with which wrapper.sh gives the sources' folder, its own, and its command."""
_CALL = re.compile(rb"\x1e([^\x1f\n]+)\x1f([^\x1f\n]+)\x1f")
_COLOUR = re.compile(rb"\x1b\[[0-9;]*[mK]")
_PATH = re.compile(rb'^((?:In file included| +) from |fix-it:"|\S*ld: |)([^\s:"][^:"\n]*)(?="?:)')
_ERROR = re.compile(rb"^([^\s:][^:\n]*):\d+:(?:\d+:)? (?:fatal )?error: .*|undefined .*", re.M)


def plain_log(log: bytes, files: Collection[str]) -> bytes:
    """Name each of `files` by its path from the top, and remove colours and our own marks."""
    top = folder = b""
    lines = []

    def from_top(match: re.Match[bytes]) -> bytes:
        path = posixpath.normpath(posixpath.join(folder, match[2])).removeprefix(top + b"/")
        return match[1] + path if os.fsdecode(path) in files else match[0]

    for line in _COLOUR.sub(b"", log).splitlines(keepends=True):
        if call := _CALL.search(line):
            top, folder = call.groups()
            line = line[: call.start()] + line[call.end() :]
        if top:
            line = line if call else _PATH.sub(from_top, line)
            line = re.sub(rb'(?:(?<![\w./"])|(?<= -[IL]))' + re.escape(top) + b"/", b"", line)
        lines.append(line)
    return b"".join(lines).lstrip(b"\n")


def messages(log: bytes) -> bytes:
    """Return on one line what the tools said in a build, without the commands that ran."""
    said = re.sub(rb"(\x1e[^\x1f\n]+\x1f[^\x1f\n]+\x1f).*", rb"\1", log)
    return b" ".join(plain_log(said, ()).split())


def first_error(log: bytes) -> tuple[str, str] | None:
    """Return the file and the words of a plain log's first error. A linker's has no file."""
    found = _ERROR.search(log)
    return (os.fsdecode(found[1] or b""), found[0].decode(errors="replace")) if found else None


def find_file(path: str, files: Collection[str]) -> str | None:
    """Find the file that a program names by `__FILE__`, which is as the compiler was given it."""
    inner = files_ending_in(path, files)
    outer = [file for file in files if f"/{path}".endswith(f"/{file}")]
    return max(outer, key=len, default=inner[0] if len(inner) == 1 else None)
