"""Judge a file by its bytes."""

from __future__ import annotations

import re
from itertools import islice

from grader.course.intake.files.tree import TreeNode, Unreadable
from grader.cpp import syntax
from grader.files.decoding import plain_source
from grader.text.shown import decode

_DISGUISES = (
    ((b"%PDF-",), "a PDF"),
    ((b"PK\x03\x04",), "a Word document or a zip archive"),
    ((b"\xd0\xcf\x11\xe0",), "a Word document"),
    ((b"{\\rtf",), "rich text (RTF)"),
    ((b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"), "a compiled program"),
    ((b"\x1f\x8b", b"Rar!\x1a", b"7z\xbc\xaf"), "an archive"),
    ((b"\x89PNG", b"\xff\xd8\xff"), "a picture"),
)
_PREAMBLE = re.compile(r"^[ \t]*(#[ \t]*(include[ \t]*<|pragma).*|using namespace std;)", re.M)
_TESTS = re.compile(r"^[ \t]*(TEST\w*|SCENARIO) *\(", re.M)
_EMPTY_MAIN = re.compile(r"(int main \( [^(){}]{0,60}\) \{ (return 0 ; )?\})?")


def source_bytes(node: TreeNode) -> bytes:
    """Read a file as it was saved, or raise `Unreadable` if it cannot be a source at all."""
    data = node.read()
    for marks, kind in _DISGUISES:
        if data.startswith(marks):
            raise Unreadable(f"is {kind}, not plain text")
    return data


def first_text(node: TreeNode) -> str:
    """Decode a file's first 64 KiB, which is enough to tell what a source is for."""
    return decode(plain_source(node.head()))


def has_main(node: TreeNode) -> bool:
    return syntax.has_main(first_text(node))


def has_tests(text: str) -> bool:
    """Tell whether a source holds unit tests, whose framework has a `main`."""
    return bool(_TESTS.search(text))


def is_program(node: TreeNode) -> bool:
    """Tell whether a file reads as a C++ program from its first line, whatever its name."""
    text = first_text(node).lstrip()
    return text.startswith(("#include", "//", "/*")) and syntax.has_main(text)


def does_nothing(text: str) -> bool:
    """Tell whether a source holds only comments, library headers and an empty `main`, if any."""
    tokens = (token for _, token in syntax.numbered_tokens(_PREAMBLE.sub("", text)))
    return bool(_EMPTY_MAIN.fullmatch(" ".join(islice(tokens, 60))))  # more than it can match
