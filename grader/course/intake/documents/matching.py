"""Tell by their names which files are the documents that an assignment asks for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from grader.course.intake.files import names
from grader.model import Wanted

_BY_PRODUCTS = re.compile(
    r"(\.(o|obj|d|exe|out|gch|aux|log|toc|fls|fdb_latexmk|synctex(\.gz)?|bbl|blg|bak|swp)|~)$"
)
"""Compilers, LaTeX and editors leave such files under the name of what was written."""


def matches(path: str, pattern: str) -> bool:
    """Tell whether a file has a pattern's name, apart from capitals and the marks of a copy.

    A pattern's folders count only if the file is in a folder too, since an LMS may flatten them.
    """
    *folders, name = names.folded(path).split("/")
    *asked_folders, glob = names.folded(pattern).split("/")
    if not all(map(fnmatchcase, reversed(folders), reversed(asked_folders))):
        return False
    ending = names.extension(name)
    is_code = ending in names.CODE | names.ARCHIVES | {"c"} or name in names.MAKEFILES
    if (is_code or _BY_PRODUCTS.search(name)) and not glob.endswith(f".{ending}"):
        return False
    spellings = (name, names.without_canvas_counter(name), f"{names.likeness(name)[0]}.{ending}")
    return name not in names.MAKEFILES and any(fnmatchcase(each, glob) for each in spellings)


def is_near(name: str, pattern: str) -> bool:
    """Tell whether a name like `Ada_answer.docx` was meant for a pattern like `answers.pdf`."""
    ending = names.extension(name)
    stem = posixpath.splitext(posixpath.basename(pattern))[0]
    if ending not in names.WRITINGS or is_wide(pattern):
        return False
    return names.nearness(name, f"{stem}.{ending}") > 0


def is_wide(pattern: str) -> bool:
    """Tell whether a pattern says only what kind of file it wants, as `*.pdf` does."""
    return not re.search(r"\w", posixpath.basename(pattern).rpartition(".")[0] or pattern)


def replaces(later: str, earlier: str) -> bool:
    """Tell whether two documents' names differ only in ending, capitals or the marks of a copy."""
    (new, plain_new), (old, plain_old) = (
        (names.folded(names.split(name)[0]), names.likeness(name)[0]) for name in (later, earlier)
    )
    return new in (old, plain_old) or old == plain_new


def documents_among(paths: Sequence[Path], wanted: Wanted) -> list[Path]:
    """Select the typed paths that are documents beside a typed source, and so go with it."""
    homes = {path.parent for path in paths if names.is_wanted(path.name, wanted.sources)}
    patterns = [pattern for pattern in wanted.documents if not is_wide(pattern)]
    return [
        path
        for path in paths
        if path.parent in homes and any(matches(path.name, each) for each in patterns)
        if path.is_file()
    ]
