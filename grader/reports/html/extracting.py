"""Get a document's words as plain lines, which a marker can read and comment on."""

from __future__ import annotations

import html
import io
import re

from grader.files.decoding import read_text
from grader.model import DocumentKind, DocumentReader

_PACKED = {"docx": "word/document.xml", "odt": "content.xml"}
_MOST_UNPACKED = 16 << 20
_MOST_TAGS = 1_000_000
_MOST_TEXT = 2 << 20
_RAISED = {'<w:vertAlign w:val="superscript"': "<sup", '<w:vertAlign w:val="subscript"': "<sub"}

# Each branch stops at the next bracket or takes all that is left, so the time is linear.
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(script|style|title|w:instrText|w:delText|mc:Fallback|wp:posOffset)\b(?![^<>]*/>)"
    r".*?(?:</\1\s*>|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"<(/?[a-z][\w:-]*(?![\w:-])|[!?])[^<>]*>", re.IGNORECASE)
_STANDS_FOR = {
    tag: text
    for text, tags in {
        "\n": "br /p /div /li /tr /pre /h1 /h2 /h3 /h4 /h5 /h6 /w:p w:br /text:p /text:h "
        "text:line-break",
        "\t": "/td /th w:tab text:tab",
        " ": "text:s",
        "- ": "li",
        "^": "sup",
        "_": "sub",
        "^(": "m:sup",
        "_(": "m:sub",
        "(": "m:num m:den m:d",
        ")/": "/m:num",
        ")": "/m:sup /m:sub /m:den /m:d",
        "[picture]": "img svg w:drawing w:pict w:object draw:frame",
    }.items()
    for tag in tags.split()
}


def document_text(kind: DocumentKind, read: DocumentReader) -> str | None:
    """Return a document's text, or None if it has none that we can get at, or far too much."""
    if kind not in ("text", "html", *_PACKED) or not (data := read()):
        return None
    if kind == "text":
        return read_text(data) if len(data) <= _MOST_TEXT else None
    markup = read_text(data) if kind == "html" else _unpacked(data, _PACKED[kind])
    if markup is None or markup.count("<") > _MOST_TAGS:
        return None
    for tag, plain in _RAISED.items():
        markup = markup.replace(tag, plain)
    text = _TAG.sub(lambda tag: _STANDS_FOR.get(tag[1].lower(), ""), _UNSEEN.sub("", markup))
    if len(text) > _MOST_TEXT:
        return None
    lines = (line.rstrip() for line in html.unescape(text).replace("\xa0", " ").split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")


def _unpacked(data: bytes, name: str) -> str | None:
    import zipfile  # slow to import, and most classes hand in no such file

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Only these two methods unpack no more than is asked for.
            if archive.getinfo(name).compress_type not in (
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            ):
                return None
            with archive.open(name) as member:
                markup = member.read(_MOST_UNPACKED + 1)
    except Exception:  # zipfile has a dozen exceptions for a damaged archive
        return None
    return read_text(markup) if len(markup) <= _MOST_UNPACKED else None
