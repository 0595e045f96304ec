"""Read the files that people save. What a program reads stays bytes; what we read is text."""

from __future__ import annotations

import codecs
import json
import math
import re

_CONTROL = re.compile(rb"[\0-\x08\x0e-\x19\x1c-\x1f]")


def encoding_of(data: bytes) -> str:
    """Name the form of Unicode that a person's text is in, or else Windows-1252.

    The library's statistics are turned off: they take some valid UTF-8 for Windows-1252.
    Another legacy encoding is misread, so nothing may depend on such letters without review.
    """
    if data.isascii() and b"\0" not in data:
        return "utf_8"
    from charset_normalizer import from_bytes  # slow to import, and most text is plain ASCII

    wanted = [json.detect_encoding(data).removesuffix("-sig"), "cp1252", "latin_1"]
    return from_bytes(data, 1, 1, math.inf, wanted, preemptive_behaviour=False)[0].encoding


def read_text(data: bytes) -> str:
    """Decode a person's text, leaving no byte order mark and only LF line ends."""
    data = plain_source(data)
    return data.decode(encoding_of(data))


def plain_source(data: bytes) -> bytes:
    """Convert UTF-16, which g++ cannot read, drop a byte order mark, and end lines with LF.

    Stored decisions name a source by the digest of these bytes, so the result must not change.
    """
    if not (form := json.detect_encoding(data)).startswith("utf-8"):
        data = data.decode(form, "replace").encode()
    data = re.sub(rb"\A(?:\xef\xbb\xbf)+", b"", data)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def plain_data(data: bytes) -> bytes:
    """Turn Unicode text into UTF-8 with LF line ends, and leave any other bytes alone."""
    return plain_source(data) if is_unicode_text(data) else data


def is_unicode_text(data: bytes) -> bool:
    """Tell whether the data is UTF-8, or UTF-16 with its mark, and has no control characters."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return not is_binary(data.decode("utf-16" if is_wide else "utf-8").encode())
    except UnicodeDecodeError:
        return False


def is_legacy_text(data: bytes) -> bool:
    """Tell whether the data is neither Unicode nor binary, and so is text in another encoding."""
    return not (is_unicode_text(data) or is_binary(data))


def is_binary(data: bytes) -> bool:
    """Tell whether the data has control bytes other than those that a terminal's text may have."""
    return bool(_CONTROL.search(data))


def is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data
