"""Find where each local variable lies in its function's frame, from the debugging information."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from grader.cpp.tracing.frames import answer, inspection
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Run

_ENTRY = re.compile(r" *<(\d+)><([0-9a-f]+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)")
_ATTRIBUTE = re.compile(r" *<[0-9a-f]+> +DW_AT_(\w+) *: (?:\(indirect[^)]*\): )?(.*)")
_IN_FRAME = re.compile(r"\(DW_OP_fbreg: (-\d+)(; DW_OP_deref)?\)")
_CALL_BYTES = 16  # on x86-64, between the frame pointer and the address that g++ counts from
_MOST_NESTING = 4

Holds = Literal["", "number", "char", "bool", "pointer"]


@dataclass(frozen=True)
class Variable:
    """A variable is a function's local, or one data member of such a local."""

    name: str
    line: int
    is_array: bool
    depth: int
    """The variable begins this many bytes below the top of the frame."""
    size: int
    member: str = ""
    holds: Holds = ""
    """It, or each of its elements, holds this. That is empty for anything else, as for a struct."""
    is_sized_at_run_time: bool = False


@dataclass
class _Entry:
    tag: str
    values: dict[str, str] = field(default_factory=dict)
    children: list[_Entry] = field(default_factory=list)

    def number(self, attribute: str) -> int:
        value = re.match(r"<?(0x[0-9a-f]+|\d+)>?$", self.values.get(attribute, "").strip())
        return int(value[1], 0) if value else 0


_Entries = Mapping[int, _Entry]


def list_variables(name: str, build: str) -> Run:
    return inspection(name, build, "readelf", "--debug-dump=info")


def read_variables(trial: Trial, name: str, beyond: int) -> dict[int, list[Variable]]:
    """Map each function's address to its variables. An array sized at run time is at `beyond`."""
    if trial.evidence[name].ending == "output":  # too many to list, as with Catch2
        return {}
    entries = _entries(answer(trial, name))
    on_x86 = trial.toolchain.machine.startswith("x86_64")
    variables = {}
    for entry in entries.values():
        if entry.tag == "subprogram" and entry.number("low_pc") and "frame_base" in entry.values:
            from_call = "cfa" in entry.values["frame_base"]
            if from_call or on_x86:  # clang counts from the frame pointer, which ARM places freely
                base = _CALL_BYTES if from_call and on_x86 else 0
                variables[entry.number("low_pc")] = list(_locals(entry, base, beyond, entries))
    return variables


def _entries(text: str) -> _Entries:
    entries = {}
    open_entries = [_Entry("")]
    for line in text.split("\n"):
        if attribute := _ATTRIBUTE.match(line):
            open_entries[-1].values[attribute[1]] = attribute[2]
        elif header := _ENTRY.match(line):
            entries[int(header[2], 16)] = entry = _Entry(header[3])
            del open_entries[int(header[1]) + 1 :]
            open_entries[-1].children.append(entry)
            open_entries.append(entry)
    return entries


def _locals(scope: _Entry, base: int, beyond: int, entries: _Entries) -> Iterator[Variable]:
    for entry in scope.children:
        if entry.tag == "lexical_block":
            yield from _locals(entry, base, beyond, entries)
        place = _IN_FRAME.search(entry.values.get("location", ""))
        declared = entries.get(entry.number("abstract_origin"), entry)
        if entry.tag == "variable" and place and "decl_line" in declared.values:
            name, line = declared.values.get("name", ""), declared.number("decl_line")
            if place[2]:
                holds = _holds(_type_of(declared, entries), entries)
                yield Variable(name, line, True, beyond, 1, "", holds, is_sized_at_run_time=True)
                continue
            for member, offset, kind in _parts(_type_of(declared, entries), entries):
                depth, size = -int(place[1]) - base - offset, _size(kind, entries)
                is_array = kind.tag == "array_type"
                yield Variable(name, line, is_array, depth, size, member, _holds(kind, entries))


def _parts(kind: _Entry, entries: _Entries, nesting: int = 0) -> list[tuple[str, int, _Entry]]:
    """List the innermost members that the student named, with their offsets, or else the whole."""
    parts = []
    for member in kind.children if kind.tag != "union_type" and nesting < _MOST_NESTING else ():
        name = member.values.get("name", "")
        if "data_member_location" in member.values and not re.match("_[_A-Z]", name):
            start = member.number("data_member_location")
            for inner, offset, its in _parts(_type_of(member, entries), entries, nesting + 1):
                parts.append((".".join(filter(None, (name, inner))), start + offset, its))
    return parts if any(name for name, _, _ in parts) else [("", 0, kind)]


def _type_of(entry: _Entry, entries: _Entries) -> _Entry:
    kind = entries.get(entry.number("type"), _Entry(""))
    is_alias = kind.tag in ("typedef", "const_type", "volatile_type")
    return _type_of(kind, entries) if is_alias else kind


def _holds(kind: _Entry, entries: _Entries) -> Holds:
    if kind.tag == "array_type":
        return _holds(_type_of(kind, entries), entries)
    if kind.tag != "base_type":
        return "pointer" if kind.tag == "pointer_type" else ""
    name = kind.values.get("name", "").strip()
    return "char" if name.endswith("char") else "bool" if name == "bool" else "number"


def _size(kind: _Entry, entries: _Entries) -> int:
    if kind.tag != "array_type":
        return kind.number("byte_size") or (8 if kind.tag == "pointer_type" else 0)
    lengths = (each.number("count") or each.number("upper_bound") + 1 for each in kind.children)
    return math.prod(lengths) * _size(_type_of(kind, entries), entries)
