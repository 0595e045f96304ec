"""Reading the text files that people save, and writing files that are never half there."""

from __future__ import annotations

import codecs
import os
from pathlib import Path

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def sniff_encoding(data: bytes) -> str:
    """Name a codec that decodes `data` and encodes it back unchanged.

    A byte order mark stays in the decoded text, as U+FEFF.
    """
    candidates = [name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)]
    # UTF-16 without a mark: in mostly ASCII text, every other byte is zero.
    even, odd = data[:2048:2], data[1:2048:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        candidates.append("utf-16-le")
    elif even.count(0) > len(even) / 2 > odd.count(0):
        candidates.append("utf-16-be")
    for name in (*candidates, "utf-8", "cp1252"):
        try:
            data.decode(name)
        except UnicodeDecodeError:
            continue
        return name
    return "latin-1"


def plain_text(data: bytes) -> str:
    """Decode a text file however it was saved: no byte order mark, and LF line endings."""
    data = data.removeprefix(codecs.BOM_UTF8)
    text = data.decode(sniff_encoding(data)).lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def replace_file(path: Path, data: bytes, *, durable: bool = False) -> None:
    """Replace `path` atomically. `durable` also waits for the disk, for what cannot be remade."""
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
