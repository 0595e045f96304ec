"""The files that people save. What a program reads stays bytes; what we read becomes text."""

from __future__ import annotations

import codecs
import json
import math
import re

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_TEXT_NAMES = (".txt", ".in", ".out", ".csv", ".tsv", ".expected")
_BINARY_NAMES = (".bin", ".raw", ".img", ".pbm", ".pgm", ".ppm", ".pnm")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19\x1c-\x1f]")


def encoding_of(data: bytes) -> str:
    """The form of Unicode that a person's text is in, or else Windows-1252.

    The library's statistics are turned off: they take some valid UTF-8 for Windows-1252.
    Another legacy encoding is misread, so nothing may depend on such letters without review.
    """
    from charset_normalizer import from_bytes

    wanted = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    return from_bytes(data, 1, 1, math.inf, wanted, preemptive_behaviour=False)[0].encoding


def read_text(data: bytes) -> str:
    """A person's text, with no byte order mark and with LF endings."""
    data = plain_source(data)
    return data.decode(encoding_of(data))


def plain_source(data: bytes) -> bytes:
    """The same bytes, but for UTF-16, which g++ cannot read, a byte order mark, and line ends."""
    if not (form := json.detect_encoding(data)).startswith("utf-8"):
        data = data.decode(form, "replace").encode()
    while data.startswith(codecs.BOM_UTF8):
        data = data.removeprefix(codecs.BOM_UTF8)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def plain_data(name: str, data: bytes) -> bytes:
    """`plain_source` for a file that is plainly text. Any other stays as it is."""
    if name.lower().endswith(_BINARY_NAMES) or not may_be_text(data):
        return data
    plain = plain_source(data)
    # Almost any bytes are valid UTF-16, but only text is half ASCII, whose letters have a zero.
    is_marked = data.startswith(_WIDE_MARKS) and b"\n" in plain and 4 * data.count(0) >= len(data)
    is_text = name.lower().endswith(_TEXT_NAMES) or is_marked or is_plain_utf8(data)
    return plain if is_text else data


def may_be_text(data: bytes) -> bool:
    return not _CONTROL.search(plain_source(data))


def is_plain_utf8(data: bytes) -> bool:
    """Rather than UTF-16 that happens to be valid as UTF-8."""
    return is_utf8(data) and b"\0" not in data


def is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data
