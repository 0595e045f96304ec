"""Write report.html, one offline file that holds the class as data and draws pages on demand."""

from __future__ import annotations

import base64
import hashlib
import html
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from importlib import resources
from string import Template
from typing import Any

from grader.model import ClassResults, Result
from grader.reports.html.data import class_data, student_data
from grader.reports.html.documents import StoredDocument

_SCRIPTS = (
    *("data", "dom", "view", "table", "faults", "splits", "plots", "overview"),
    *("source", "documents", "finding", "decisions", "command", "student", "main"),
)


def render(
    results: ClassResults,
    sources: Callable[[str], Mapping[str, str]],
    documents: Callable[[Result], Iterable[StoredDocument]] = lambda result: (),
) -> Iterator[bytes]:
    """Yield the report in pieces. `sources(id)` gives a student's files by name, or none."""
    data = class_data(results, sources, documents)
    scripts = [asset(f"{name}.js") for name in _SCRIPTS]
    return _pieces(asset("page.html"), asset("report.css"), scripts, data)


def with_student(
    page: bytes,
    at: int,
    result: Result,
    files: Mapping[str, str],
    maximum: Fraction,
    documents: Iterable[StoredDocument] = (),
) -> bytes:
    """Replace the student at place `at` in a written page. `maximum` is the class's highest."""
    start = page.index(b"\n", page.index(b'<script type="application/json" id="data">')) + 1
    stop = page.index(b"\n]", start)
    lines = page[start:stop].split(b",\n")
    lines[at] = _embedded(student_data(result, files, maximum, len(lines), documents))
    return b"".join([page[:start], b",\n".join(lines), page[stop:]])


def one_file(body: str, style: str, scripts: list[str], data: dict[str, Any]) -> bytes:
    return b"".join(_pieces(body, style, scripts, data))


def _pieces(body: str, style: str, scripts: list[str], data: dict[str, Any]) -> Iterator[bytes]:
    """Assemble a page, encoding a student at a time: as text, one emoji would quadruple it."""
    script = "\n".join(['"use strict";', *scripts])
    values = {"title": html.escape(data["title"]), "style": style, "script": script}
    values |= {"style_hash": _hash(style), "script_hash": _hash(script)}
    page = asset("frame.html").replace("$body\n", body)
    before, after = (_encoded(Template(half).substitute(values)) for half in page.split("$data"))
    shared = _embedded({key: value for key, value in data.items() if key != "students"})
    yield from (before, shared[:-1], b',"students":[\n')
    for at, student in enumerate(data["students"]):
        yield (b",\n" if at else b"") + _embedded(student)
    yield from (b"\n]}", after)


def _embedded(data: dict[str, Any]) -> bytes:
    """Encode JSON as one line that is safe in a script, where only "</script" and "<!--" matter."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return _encoded(text.replace("<", "\\u003c"))


def _encoded(text: str) -> bytes:
    """Encode text, turning an id or a name that is not UTF-8 into an escape that JSON reads."""
    return text.encode(errors="backslashreplace")


def asset(name: str, package: str = __name__) -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    """Return the hash by which a Content-Security-Policy names a script or style that it allows."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
