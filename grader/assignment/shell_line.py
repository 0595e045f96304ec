"""Read a case's `command`, a line for bash, and find what it starts and names."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fnmatch import filter as matching
from posixpath import normpath

from grader.cpp import syntax
from grader.files.settings import Table
from grader.model import Case
from grader.text.shown import decode

_MOST_BYTES = 1 << 16
_REDIRECTION = r"&>>?|\d*[<>]+[&|]?"
_TOKEN = re.compile(
    rf"""#.*|{_REDIRECTION}|[;&|()\n]"""
    r"""|(?:\\[\s\S]|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\$\{[^}]*\}|[^\s'"\\;&|()<>])+"""
)
_BEYOND_TOKENS = re.compile(r"""<<(?!<)|`|\(\(|\[\[|[=?*+@!]\(|\$'|\bcase\s|"[^"]*\$\([^")]*\"""")
_BEFORE_A_COMMAND = re.compile(r"\w+=[\s\S]*|[!{]|if|then|elif|else|while|until|do|time")


def commands_in(line: str) -> list[str]:
    """List the plain words that surely start a command. A line that is hard to read has none."""
    found, is_start, is_file = [], True, False
    for token in () if _BEYOND_TOKENS.search(line) else _TOKEN.findall(line):
        if token in ";&|(\n" or token == ")":
            is_start, is_file = token != ")", False
        elif re.fullmatch(_REDIRECTION, token):
            is_file = True
        elif is_file:
            is_file = False
        elif is_start and not _BEFORE_A_COMMAND.fullmatch(token):
            found += re.findall(r"\A[\w./][\w./+-]*\Z", token)
            is_start = False
    return found


def named_by(case: Case, files: Mapping[str, bytes]) -> tuple[list[str], list[str]]:
    """Return a case's line with the scripts that it leads to, and the other texts they name."""
    scripts, seen = [text for text in (case.setup, case.command) if text], set()
    data: list[str] = []
    for script in scripts:
        for path in paths_in(script, files):
            if path in seen or syntax.is_code(path) or syntax.is_binary(files[path]):
                continue
            seen.add(path)
            is_script = files[path].startswith(b"#!") or path.endswith((".sh", ".py", ".pl"))
            (scripts if is_script else data).append(decode(files[path][:_MOST_BYTES]))
    return scripts, data


def paths_in(script: str, files: Mapping[str, bytes]) -> list[str]:
    """List the files that a script names, as they are or by a pattern."""
    found = []
    for word in dict.fromkeys(map(normpath, words_in(script))):
        if word in files:
            found.append(word)
        elif re.search(r"[*?]", word) and re.search(r"[\w/]", word):
            found += matching(files, word)
    return found


def words_in(line: str) -> list[str]:
    """List what may be a file's name in a line: each word, and each whole string in quotes."""
    quoted = (each[1:-1] for each in re.findall(r"""'[^']*'|"[^"]*\"""", line))
    return [*re.findall(r"""[^\s'"`<>|&;()=]+""", line), *quoted]


def names_file(line: str, path: str) -> bool:
    """Tell whether a line has a file's path as a word, outside its comments."""
    code = _TOKEN.sub(lambda token: "" if token[0].startswith("#") else token[0], line)
    return path in (normpath(re.sub(r"^\$\{?PWD\}?/", "", word)) for word in words_in(code))


def read_command(table: Table) -> str:
    if "command" not in table.values:
        return ""
    if isinstance(table.values["command"], list):
        table.refuse("command", "is a list", 'write one line for the shell: "./main a | sort"')
    line = table.get("command", str).replace("\r\n", "\n").strip()
    if not line:
        table.refuse("command", "is empty", 'write a line for the shell: "./main a | sort"')
    if "\0" in line or len(line.encode()) > _MOST_BYTES:
        problem = "cannot hold a zero byte, or more than 64 KiB"
        table.refuse("command", problem, "put it in a script, and provide that")
    if "arguments" in table.values:
        table.refuse("arguments", "`command` is given too", "write the arguments in that line")
    return line
