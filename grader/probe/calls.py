"""Reading the probe's record of calls. sandbox/kit/probe_table.h defines and explains it."""

from __future__ import annotations

import enum
import re
import struct
from dataclasses import dataclass

from grader.sandbox.execution import Execution
from grader.text.shown import clip

_HEADER = struct.Struct("<IIIi")
_FUNCTION = struct.Struct("<5Q3Ii200s")


class Flag(enum.IntFlag):
    WATCHING = 1
    NEEDS_REBUILD = 2
    TOO_MANY = 4
    STACK_OVERFLOW = 8
    OUT_OF_MEMORY = 16
    STOPPED_EARLY = 32
    CALLED_EXIT = 64


@dataclass(frozen=True)
class Function:
    calls: int
    descents: int
    largest_descent: int
    work: int
    printed_before: int
    depth: int
    fan_out: int
    printed: int
    first_caller: int
    signature: bytes

    @property
    def is_main(self) -> bool:
        return self.signature.startswith(b"main\0")

    @property
    def name(self) -> str:
        """As the student wrote it: no return type, template arguments or parameters."""
        text = self.signature.partition(b"\0")[0].decode(errors="replace")
        text = text.replace("(anonymous namespace)::", "").replace("operator()", "operator")
        removed = 1
        while removed:
            text, removed = re.subn(r"<[^<>]*>|\([^()]*\)( const)?|\[abi:\w+\]", "", text)
        words = re.split(r"[<(]", text)[0].split() or ["a function"]
        owner, is_lambda, _ = words[-1].partition("::{lambda")
        return clip(
            f"a lambda in {owner}" if is_lambda else words[-1].replace("operator", "operator()")
        )


@dataclass(frozen=True)
class Calls:
    flags: Flag
    functions: tuple[Function, ...] = ()
    threads: int = 0
    recursing: Function | None = None
    """The function that was inside itself when the last call was made."""


def read_calls(probe: Execution | None) -> Calls:
    """A table that is missing, or that a stray pointer has damaged, has no flags."""
    table = (probe and probe.fetched) or b""
    if len(table) < _HEADER.size:
        return Calls(Flag(0))
    flags, count, threads, recursing = _HEADER.unpack_from(table)
    if (
        len(table) != _HEADER.size + count * _FUNCTION.size
        or flags > sum(Flag)
        or recursing >= count
    ):
        return Calls(Flag(0))
    functions = tuple(Function(*row) for row in _FUNCTION.iter_unpack(table[_HEADER.size :]))
    return Calls(Flag(flags), functions, threads, functions[recursing] if recursing >= 0 else None)
