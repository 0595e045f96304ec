"""Name feedback for Canvas, which goes by two numbers and shows it under that upload's name."""

from __future__ import annotations

import contextlib
import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Iterable

from grader.course.feedback.origins import CANVAS, FEEDBACK, Origin, Withheld, origin_of
from grader.course.feedback.printing import as_docx, as_html, as_pdf
from grader.course.intake.files import names
from grader.course.names import squashed
from grader.files.packing import zipped
from grader.model import FileFate, Result

_PREFACE = "This is the feedback on your work, and not your own file.\n\n"
_PRINTERS = {"pdf": as_pdf, "docx": as_docx, "html": as_html}


def entry(
    result: Result, origin: Origin, files: Iterable[FileFate], text: str
) -> tuple[str, bytes]:
    if not origin.upload:
        raise Withheld("they uploaded no file, and Canvas takes feedback only on one")
    # A group's name may end in a short number. Any more could come from the student's file name.
    numbers = [word for word in origin.name.split("_")[1:] if word.isdecimal()]
    if numbers[1:] or any(len(number) >= len(origin.user) for number in numbers):
        raise Withheld(f"the numbers in {origin.entry} can be read in more than one way")
    uploads = _current(result, origin, files)
    for upload in sorted(uploads, key=lambda each: names.extension(each.file) in _PRINTERS):
        if openable := _openable_as(upload.file, text):
            name, data = openable
            return f"{_whose(upload)}_{upload.upload}_{name}", data
    raise Withheld(f"Canvas would show the feedback as {origin.file}, which would not open")


def _current(result: Result, origin: Origin, files: Iterable[FileFate]) -> list[Origin]:
    """List the uploads of the last attempt seen, which a person may have passed over with --id."""
    graded, later = [origin], []
    for file in (each for each in files if not _is_carried(each, result)):
        with contextlib.suppress(Withheld):
            other = origin_of(result, file.path)
            if not (other and other.lms == CANVAS and other.upload):
                continue
            if file.fate != "superseded":
                graded.append(other)
            elif result.attempt.by_hand and _age(other) > _age(origin):
                later.append(other)
    return [max(later, key=_age)] if later else graded


def _is_carried(file: FileFate, result: Result) -> bool:
    """Tell whether a file is graded although it came with an earlier attempt."""
    own = {each.origin: not each.earlier for each in result.documents.files}
    return file.fate == "graded" and not own.get(file.path, not result.documents.alone)


def _age(upload: Origin) -> tuple[bool, int]:
    return upload.late, int(upload.upload)


def _whose(upload: Origin) -> str:
    """Make the start of a file's name, with no number before the user's, whatever the name was."""
    if not upload.name and not upload.entry.startswith("_"):
        return f"anon_{upload.user}"
    name = squashed(upload.name)
    prefix = "student" if name in ("", "anon") or name.isdecimal() else ""
    return f"{prefix}{name}_{upload.user}"


def _openable_as(shown_as: str, text: str) -> tuple[str, bytes] | None:
    """Make a name and contents that open under the name `shown_as`, if we can make such a file."""
    kind = names.extension(shown_as)
    if kind in names.CODE | {"c"}:
        return FEEDBACK, _commented(_PREFACE + text).encode()
    if kind in ("", "txt", "md"):
        return FEEDBACK, (_PREFACE + text).encode()
    if kind in _PRINTERS:
        return f"feedback.{kind}", _PRINTERS[kind](_PREFACE + text)
    if kind == "zip":
        return "feedback.zip", zipped({FEEDBACK: text.encode()}, method=zipfile.ZIP_STORED)
    if shown_as.lower().endswith(".tar"):
        return "feedback.tar", _tarred(text.encode())
    if kind in ("tar", "tgz") and shown_as.lower().endswith("gz"):
        return "feedback.tgz", gzip.compress(_tarred(text.encode()), mtime=0)
    return None


def _tarred(feedback: bytes) -> bytes:
    data, info = io.BytesIO(), tarfile.TarInfo(FEEDBACK)
    info.size, info.mtime = len(feedback), 946_684_800  # a fixed date, as in our zips
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.addfile(info, io.BytesIO(feedback))
    return data.getvalue()


def _commented(text: str) -> str:
    """Turn text into line comments, which no `*/` ends and no final backslash or trigraph joins."""
    lines = (f"// {line}".rstrip() for line in text.splitlines())
    return "".join(re.sub(r"(\\|\?\?/)$", r"\1 //", line) + "\n" for line in lines)
