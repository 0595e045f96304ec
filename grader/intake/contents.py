"""What a file's bytes say about it."""

from __future__ import annotations

import codecs
import re

from grader.files import plain_text, sniff_encoding
from grader.intake.tree import Node, Unreadable

_DISGUISES = (
    ((b"%PDF-",), "a PDF"),
    ((b"PK\x03\x04",), "a Word document or a zip archive"),
    ((b"\xd0\xcf\x11\xe0",), "a Word document"),
    ((b"{\\rtf",), "rich text (RTF)"),
    ((b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"), "a compiled program"),
    ((b"\x1f\x8b", b"Rar!\x1a", b"7z\xbc\xaf"), "an archive"),
    ((b"\x89PNG", b"\xff\xd8\xff"), "a picture"),
)
_MAIN = re.compile(r"\bmain\s*\(")


def source_text(node: Node) -> tuple[str, str]:
    """A source's text, and a name for its encoding unless that is plain UTF-8."""
    data = node.read()
    for marks, kind in _DISGUISES:
        if data.startswith(marks):
            raise Unreadable(f"is {kind}, not plain text")
    if data.startswith(codecs.BOM_UTF8):
        return plain_text(data), "UTF-8 with a byte order mark"
    codec = sniff_encoding(data)
    known = {"utf-8": "", "cp1252": "Latin-1 or Windows-1252", "latin-1": "an 8-bit encoding"}
    return plain_text(data), known.get(codec, codec[:6].upper())


def has_main(node: Node) -> bool:
    return bool(_MAIN.search(plain_text(node.head())))


def is_program(node: Node) -> bool:
    """For a file whose name does not say: does it read as C++ from its first line?"""
    text = plain_text(node.head()).lstrip()
    return text.startswith(("#include", "//", "/*")) and bool(_MAIN.search(text))
