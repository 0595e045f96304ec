"""Invented downloads, laid out as each LMS lays out its own.

    canvas(tmp_path / "download.zip", [Upload(MARA, source), Upload(ZOE, source, late=True)])

Every builder returns the path of the zip. `unpacked` turns one into a folder.
"""

import io
import tarfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Student:
    first: str
    last: str
    login: str
    """The id in a Blackboard download."""
    user_id: int
    """The id in a Canvas download."""
    participant: int
    """The id in a Moodle download."""
    number: str
    """The student number, and the id in a Gradescope export."""

    @property
    def name(self):
        """The id in a Brightspace download."""
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.edu"


MARA = Student("Mara", "Quill", "mquill", 4101, 5207, "004101")
ZOE = Student("Zoë", "Inkwell", "z_inkwell", 4102, 5208, "004102")
OTTO = Student("Otto", "Van Pretend", "opretend", 4103, 5209, "004103")
OTHER_MARA = Student("Mara", "Quill", "mquill2", 4104, 5210, "004104")


@dataclass(frozen=True)
class Upload:
    """One attempt. Bytes alone are handed in as queens.cpp; no files means typed text."""

    student: Student
    content: bytes | Mapping[str, bytes]
    when: datetime = datetime(2026, 3, 2, 21, 15, 7)
    late: bool = False
    partners: tuple[Student, ...] = ()
    """Only Gradescope names the rest of a group."""

    @property
    def files(self):
        return {"queens.cpp": self.content} if isinstance(self.content, bytes) else self.content


def canvas(path, uploads):
    entries = {}
    for upload in uploads:
        student = upload.student
        name = "".join(filter(str.isalnum, student.last + student.first)).lower()
        prefix = f"{name}_{'LATE_' * upload.late}{student.user_id}"
        for file, data in upload.files.items():
            entries[f"{prefix}_{88001 + len(entries)}_{file}"] = data
        if not upload.files:
            entries[f"{prefix}_text.html"] = b"<p>See my email</p>"
    return write_zip(path, entries)


def blackboard(path, uploads, title="Queens"):
    entries = {}
    for upload in uploads:
        prefix = f"{title}_{upload.student.login}_attempt_{upload.when:%Y-%m-%d-%H-%M-%S}"
        stored = {file: f"{prefix}_{file}" for file in upload.files}
        entries[f"{prefix}.txt"] = receipt(upload, title, stored).encode()
        entries |= {stored[file]: data for file, data in upload.files.items()}
    return write_zip(path, entries)


def receipt(upload, title, stored, comment="There are no student comments for this assignment."):
    files = [f"\tOriginal filename: {own}\n\tFilename: {name}\n" for own, name in stored.items()]
    return (
        f"Name: {upload.student.name} ({upload.student.login})\n"
        f"Assignment: {title}\n"
        f"Date Submitted: {upload.when:%A, %d %B %Y %H:%M:%S} o'clock GMT\n"
        "Current Mark: Needs Marking\n\n"
        "Submission Field:\nThere is no student submission text data for this assignment.\n\n"
        f"Comments:\n{comment}\n\n"
        "Files:\n" + ("\n".join(files) or "No files were attached to this submission.\n")
    )


def moodle(path, uploads, separator="/"):
    """`separator` is "/" for folders, "_/" for older folders and "_" for a flat download."""
    entries = {}
    for upload in uploads:
        prefix = f"{upload.student.name}_{upload.student.participant}_assignsubmission"
        for file, data in upload.files.items():
            entries[f"{prefix}_file{separator}{file}"] = data
        if not upload.files:
            entries[f"{prefix}_onlinetext{separator}onlinetext.html"] = b"<p>See my email</p>"
    return write_zip(path, entries)


def brightspace(path, uploads, separator="/"):
    """`separator` is "/" for folders and " - " for a flat download."""
    entries = {"index.html": b"<html></html>"}
    for upload in uploads:
        student, when = upload.student, upload.when
        date = f"{when:%b} {when.day}, {when.year} {when.hour % 12 or 12}{when:%M %p}"
        for file, data in upload.files.items():
            prefix = f"{66210 + student.user_id}-9042 - {student.name} - {date}"
            entries[f"{prefix}{separator}{file}"] = data
    return write_zip(path, entries)


def gradescope(path, uploads):
    root, entries, lines = "assignment_77_export", {}, ["---"]
    for number, upload in enumerate(uploads, 9001):
        for file, data in upload.files.items():
            entries[f"{root}/submission_{number}/{file}"] = data
        lines += [f"submission_{number}:", "  :submitters:"]
        for student in (upload.student, *upload.partners):
            lines += [
                f"  - :name: {student.name}",
                f"    :sid: '{student.number}'",
                f"    :email: {student.email}",
            ]
        lines += [f"  :created_at: {upload.when}.000000000 Z", "  :score: 0.0"]
    entries[f"{root}/submission_metadata.yml"] = "\n".join([*lines, ""]).encode()
    return write_zip(path, entries)


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(entries, compression="gz"):
    """A value may be a TarInfo, for a member that is not a file."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in entries.items():
            if isinstance(data, tarfile.TarInfo):
                data.name = name
                archive.addfile(data)
            else:
                info = tarfile.TarInfo(name)
                info.size = len(data)
                archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


def write_zip(path, entries):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped(entries))
    return path


def write_folder(path, entries):
    """A name that ends in "/" makes an empty folder."""
    path.mkdir(parents=True, exist_ok=True)
    for name, data in entries.items():
        if name.endswith("/"):
            (path / name).mkdir(parents=True, exist_ok=True)
        else:
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(data)
    return path


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        archive.extractall(path.with_suffix(""))
    return path.with_suffix("")
