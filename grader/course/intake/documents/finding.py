"""Pick out and read the documents among one attempt's files."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.course.intake.documents import matching
from grader.course.intake.documents.kinds import recognised
from grader.course.intake.documents.spool import DocumentSpool
from grader.course.intake.files import contents, limits, names
from grader.course.intake.files.tree import TooLarge, Unreadable
from grader.course.intake.files.walk import StudentFile
from grader.course.intake.hand_in import HandIn
from grader.course.intake.lms import canvas
from grader.files.decoding import plain_data
from grader.model import Document, Documents, Wanted
from grader.text.shown import visible

_MOST_NAMED = 10


def find_documents(
    work: HandIn,
    items: Sequence[StudentFile],
    ignored: Collection[StudentFile],
    wanted: Wanted,
    spool: DocumentSpool,
) -> tuple[Documents, dict[StudentFile, str]]:
    """Keep an attempt's documents. Also say of each file that was taken for one why it is not.

    That reason is empty for a file that was kept.
    """
    if not wanted.documents:
        return Documents(), {}
    free = [item for item in items if item not in ignored and _may_be_document(item, wanted)]
    chosen = {item: None for pattern in wanted.documents for item in _named(pattern, free, work)}
    given = set(wanted.provided.values())
    kept: dict[StudentFile, Document] = {}
    reasons: dict[StudentFile, str] = {}
    unread = []
    for item in chosen:
        try:
            data = _read(item, kept.values())
        except Unreadable as fault:
            reasons[item] = f"it {fault}"
            unread.append(f"{item.shown} {fault}")
            continue
        kind, ending, data = recognised(item.name, data)
        if not data.strip():
            reasons[item] = "it is empty"
        elif data in given or (given and kind == "pdf" and plain_data(data) in given):
            reasons[item] = "it is the assignment's own file, unchanged"
        elif (digest := spool.keep(data)) in {each.digest for each in kept.values()}:
            reasons[item] = "it is a copy of another document"
        else:
            kept[item] = Document("", digest, len(data), kind, ending, item.path)
    called = _names(list(kept), work, wanted.documents)
    files = sorted((replace(kept[item], name=called[item]) for item in kept), key=lambda d: d.name)
    why = {item: item.remark for item in items if _is_worth_naming(item) and item not in kept}
    why |= {item: "the assignment ignores it" for item in ignored if item in why} | reasons
    others = [f"{item.shown}: {reason}".removesuffix(": ") for item, reason in why.items()]
    found = Documents(wanted.documents, tuple(files), _few(unread), _few(others))
    return found, dict.fromkeys(kept, "") | reasons


def _may_be_document(item: StudentFile, wanted: Wanted) -> bool:
    if item.node.ignored or item.node.kind == "folder":
        return False
    if names.is_wanted(item.name, wanted.sources):
        return False
    stems = {names.likeness(posixpath.basename(source))[0] for source in wanted.sources}
    is_misnamed = names.likeness(item.name)[0] in stems and contents.is_program(item.node)
    return not is_misnamed


def _named(pattern: str, items: Sequence[StudentFile], work: HandIn) -> list[StudentFile]:
    """List the files that a pattern matches, and those that were probably meant for it.

    A match may be only the unfilled template, so it does not rule the others out.
    """

    def matched(files: Sequence[StudentFile]) -> list[StudentFile]:
        return [item for item in files if matching.matches("/".join(item.parts), pattern)]

    def is_students_own(item: StudentFile) -> bool:
        """Tell whether a file is like `ada.pdf`, in a class that has a file for each student."""
        stem, ending = names.split(item.name)
        is_theirs = any(names.readable(stem) == student.id for student in work.upload.students)
        return is_theirs and ending in names.WRITINGS

    found = matched(items)
    # Any PDF beside a lone source might be the user's own, unless an LMS has named it.
    if not found and (work.upload.lms or not matching.is_wide(pattern)):
        found = matched(work.beside())
    near = (item for item in items if matching.is_near(item.name, pattern) or is_students_own(item))
    return [*found, *near]


def _read(item: StudentFile, kept: Collection[Document]) -> bytes:
    if item.fault:
        raise item.fault
    if len(kept) >= limits.STUDENT_DOCUMENTS:
        raise TooLarge(f"lies beyond the limit of {limits.STUDENT_DOCUMENTS} documents")
    data = item.node.read(limits.DOCUMENT_BYTES)
    if len(data) + sum(each.size for each in kept) > limits.STUDENT_DOCUMENT_BYTES:
        raise TooLarge(f"takes the documents past {limits.STUDENT_DOCUMENT_BYTES >> 20} MiB")
    return data


def _names(
    items: Sequence[StudentFile], work: HandIn, patterns: Sequence[str]
) -> dict[StudentFile, str]:
    """Give each file its own name without Canvas's number, or its path where names clash.

    Only a pattern's own name shows that a number is Canvas's: under `*.pdf`, it may be a part's.
    """
    patterns = [pattern for pattern in patterns if not matching.is_wide(pattern)]

    def plain(item: StudentFile) -> str:
        name = names.without_canvas_counter(item.name)
        is_counted = work.upload.lms == canvas.LAYOUT and len(item.parts) == 1
        is_asked = any(matching.matches(name, pattern) for pattern in patterns)
        return name if is_counted and is_asked else item.name

    uses = Counter(names.folded(plain(item)) for item in items)
    called: dict[StudentFile, str] = {}
    for at, item in enumerate(items):
        name = plain(item) if uses[names.folded(plain(item))] == 1 else "/".join(item.parts)
        name = visible(names.readable(name))[-200:]
        called[item] = f"{at + 1}/{name}" if name in called.values() else name
    return called


def _is_worth_naming(item: StudentFile) -> bool:
    """Tell whether a file could be a document under another name, or could hold one."""
    if item.node.ignored or item.name.lower() in names.MAKEFILES:
        return False
    is_closed = item.fault and (item.node.is_archive or item.node.kind == "folder")
    return bool(is_closed) or names.extension(item.name) in names.WRITINGS


def _few(lines: Sequence[str]) -> tuple[str, ...]:
    more = [f"{len(lines) - _MOST_NAMED:,} more"] if len(lines) > _MOST_NAMED else []
    return (*lines[:_MOST_NAMED], *more)
