"""Tell what a document is from its bytes, since its name may be wrong."""

from __future__ import annotations

import re

from grader.course.intake.files import names
from grader.files.decoding import is_binary, is_utf8, plain_data, plain_source
from grader.model import DocumentKind

_PICTURES = {
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
}
_PDF = re.compile(rb"%PDF-\d")
_PDF_HEADER_BYTES = 1024
"""Readers look this far into a file for a PDF's header."""
_OPENED_ELSEWHERE = names.WRITINGS - {"html", "htm", "svg", "pdf"}


def recognised(name: str, data: bytes) -> tuple[DocumentKind, str, bytes]:
    """Return a document's kind, a safe ending for it, and its bytes, with Unicode text as UTF-8."""
    ending = names.extension(name)
    if _PDF.match(data) or (ending == "pdf" and _PDF.search(data, 0, _PDF_HEADER_BYTES)):
        return "pdf", "pdf", data
    for picture, mark in _PICTURES.items():
        if re.match(mark, data, re.DOTALL):
            return "picture", picture, data
    if data.startswith(b"PK\x03\x04") and ending in ("docx", "odt"):
        return "docx" if ending == "docx" else "odt", ending, data
    if data.startswith(b"{\\rtf"):
        return "other", "rtf", data
    # These endings vouch for UTF-16 with no byte order mark, and for a pasted control character.
    if ending in ("txt", "md") and is_utf8(text := plain_source(data)):
        return "text", ending, text
    if is_binary(text := plain_data(data)):
        return "other", ending if ending in _OPENED_ELSEWHERE else "bin", data
    if ending in ("html", "htm", "xhtml", "svg"):
        return "svg" if ending == "svg" else "html", "txt", text
    return "text", ending if ending in ("md", "tex", "ipynb") else "txt", text
