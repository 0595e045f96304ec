"""Call an instructor's `generate(random, size)`, in a process that can be given up."""

from __future__ import annotations

import contextlib
import functools
import os
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.assignment.authors_code import AuthorsCode
from grader.assignment.case_files import GENERATOR as KEY
from grader.assignment.workers import Lost, Workers
from grader.errors import GraderFault, InputError
from grader.files.decoding import plain_data
from grader.files.settings import Table

PATIENCE_SECONDS = 10.0
MOST_INPUT_MIB, MOST_TOTAL_MIB = 8, 64


@dataclass(frozen=True)
class Generated:
    inputs: dict[int, bytes]
    files: list[str]
    """The generator read these files of the assignment's, among them its own."""


def generate(entry: Table, name: str, sizes: Sequence[int]) -> Generated:
    """Make an input of each size. The seed has the entry's name, so no two entries share one."""
    path = entry.existing(KEY, entry.get(KEY, str))
    first, second = (_generate(entry, path, name, sizes) for _ in range(2))
    for size in (size for size in sizes if first.inputs[size] != second.inputs[size]):
        problem = f"for size {size:,}, two calls with the same seed gave different inputs"
        entry.refuse(KEY, problem, "take every random choice from its argument `random`")
    return first


def _generate(entry: Table, path: Path, name: str, sizes: Sequence[int]) -> Generated:
    code, home = AuthorsCode(KEY, path.absolute()), entry.path.parent.absolute()
    inputs: dict[int, bytes] = {}
    files: list[str] = []
    with contextlib.closing(Workers(PATIENCE_SECONDS)) as workers:
        for size in sizes:
            try:
                inputs[size], files = workers.call(_in_worker, code, home, f"{name} {size}", size)
            except Lost as lost:
                entry.refuse(KEY, f"for size {size:,}, {code.lost(lost)}")
            except GraderFault as fault:
                entry.refuse(KEY, f"for size {size:,}, {fault}")
            except InputError as error:
                entry.refuse(KEY, str(error), error.hint)
            if sum(map(len, inputs.values())) > MOST_TOTAL_MIB << 20:
                problem = f"by size {size:,}, the inputs pass the limit of {MOST_TOTAL_MIB} MiB"
                entry.refuse(KEY, problem, "make them smaller, or fewer")
    return Generated(inputs, files)


def _in_worker(code: AuthorsCode, home: Path, seed: str, size: int) -> tuple[bytes, list[str]]:
    module, opened = _loaded(code, home)
    random.seed(f"module {seed}")  # for a helper that calls the module's own functions
    with code.blamed():
        text = module.generate(random.Random(seed), size)
    if not isinstance(text, str):
        hint = "return the whole input as one string"
        raise InputError(f"for size {size:,}, generate returned {text!r:.40}, not text", hint)
    if len(text) > MOST_INPUT_MIB << 20:
        problem = f"generate returned {len(text):,} characters, and the limit is"
        raise InputError(f"for size {size:,}, {problem} {MOST_INPUT_MIB} MiB", "make it shorter")
    with code.blamed():
        return plain_data(text.encode()), sorted(_own_files(opened, home))


@functools.cache
def _loaded(code: AuthorsCode, home: Path) -> tuple[ModuleType, set[str]]:
    """Import a generator from its source, and watch from then on which files it reads."""
    opened: set[str] = set()

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str) and not arguments[2] & os.O_WRONLY:
            opened.add(os.path.abspath(arguments[0]))

    os.chdir(home)
    sys.pycache_prefix, sys.dont_write_bytecode = os.devnull, True
    sys.addaudithook(note)
    random.seed(KEY)
    return code.load("generate", "random, size"), opened


def _own_files(opened: set[str], home: Path) -> Iterator[str]:
    """Name files from the assignment's folder, leaving out those of Python and its packages."""
    for path in map(Path, [*opened]):
        if path.is_file() and not any(map(path.is_relative_to, _installed(home))):
            yield Path(
                os.path.relpath(path.parent.resolve() / path.name, home.resolve())
            ).as_posix()


@functools.cache
def _installed(home: Path) -> list[str]:
    return [folder for folder in sys.path if folder and not home.is_relative_to(folder)]
