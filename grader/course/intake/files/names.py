"""Guess a file's or a folder's contents from its name."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from grader.files.decoding import encoding_of

SOURCES = frozenset({"cpp", "cc", "cxx", "c++", "cp"})
HEADERS = frozenset({"h", "hpp", "hh", "hxx", "h++", "inc", "inl", "ipp", "tpp", "tcc"})
CODE = SOURCES | HEADERS
UNITS = ("cpp", "c")
"""`likeness` gives these kinds to files that are compiled."""
ARCHIVES = frozenset({"zip", "tar", "tgz", "tbz2", "txz", "rar", "7z"})
DOCUMENTS = frozenset({"pdf", "doc", "docx", "odt", "rtf", "pages", "txt", "png", "jpg", "jpeg"})
WRITINGS = DOCUMENTS | {
    *("md", "markdown", "rst", "tex", "ipynb", "html", "htm", "svg"),
    *("gif", "webp", "heic", "bmp", "tif", "tiff", "xlsx", "ods", "pptx", "odp"),
}
"""Written answers come with these endings. `DOCUMENTS` has those that are sent in place of code."""
MAKEFILES = frozenset({"makefile", "gnumakefile", "cmakelists.txt"})

_NEAR = 0.7
_DEBRIS = re.compile(
    r"\._|~\$|(__MACOSX|__pycache__|node_modules|venv|CMakeFiles|Thumbs\.db|desktop\.ini)$"
    r"|.*\.(dSYM|xcodeproj|tlog)$"
    # A student with one name may be enrolled with "." as the other.
    r"|\.(?!.*_(assignsubmission|attempt)_)",
    re.DOTALL,
)
_LEFTOVER = re.compile(r"tempcoderunnerfile|pch|stdafx|targetver")
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_CANVAS_COUNTER = re.compile(rf"-(?:\d{{1,3}}|{_UUID})(?=\.[^.]*$)")
_COPY_MARK = re.compile(rf"(?:-{_UUID}|[-_ ]\d{{1,3}}| ?\(\d+\)|(?: -)? copy)$")
_SET_ASIDE = re.compile(
    r"old(er)?|backups?|bak|copy|prev(ious)?|orig(inal)?|drafts?|archived?|te?mp|scratch|broken"
    r"|build|debug|release|tests?|testing|starter|template|skeleton|examples?|samples?"
)
_VERSION = re.compile(r"try|attempts?|versions?")
_PROJECT = re.compile(
    r"src|sources?|includes?|libs?|bin|obj|out|output|docs?|data|code|cpp|cmake|main|master|app"
    r"|my|new|final|fixed|working|v|x|solutions?|solver|helpers?|utils?|folder|files?"
    r"|assign(ment)?|asn|hw|homework|labs?|pa|proj(ect)?|prog(ram)?|work|cs|csci|untitled"
    r"|console|application|hello|world"
)
_COUNT = re.compile(r"n|two|three|four|five|six|seven|eight|nine|ten")
_CLASS = re.compile(r"class|students|sections?|handins|download|gradebook|export")
_COURSE_PAPER = re.compile(
    r"readme|license|handout|assignment|instructions|rubric|syllabus|spec|roster|grades|scores"
    r"|notes?|index|expected|output|results|manifest"
)


def folded(name: str) -> str:
    """Fold a name as macOS and Windows do to compare it."""
    return unicodedata.normalize("NFC", name).casefold()


def readable(name: str) -> str:
    """Make a name fit to be an id, with accents composed and legacy bytes read as letters."""
    data = name.encode("utf-8", "surrogateescape")
    return unicodedata.normalize("NFC", data.decode(encoding_of(data)))


def printable(path: str) -> str:
    """Spell a path so that it encodes as UTF-8, and still differs from every other."""
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


@lru_cache(maxsize=4096)
def split(name: str) -> tuple[str, str]:
    """Split off a lower-case extension, seeing through `.cpp.txt`, `.cpp.cpp` and `.tar.gz`."""
    stem, _, extension = name.rstrip(". ").rpartition(".")
    if not stem:
        return name, ""
    extension = extension.lower()
    inner_stem, _, inner = stem.rpartition(".")
    inner = _COPY_MARK.sub("", inner.lower())
    if inner_stem and extension in ("gz", "bz2", "xz") and inner == "tar":
        return inner_stem, inner
    if inner_stem and extension in ("txt", inner) and inner in CODE | {"c"}:
        return inner_stem, inner
    return stem, extension


def extension(name: str) -> str:
    return split(name)[1]


@lru_cache(maxsize=4096)
def likeness(name: str) -> tuple[str, str]:
    """Return a name's stem and kind, without what browsers, editors and an LMS add to it."""
    stem, kind = split(name)
    stem = folded(stem).strip().removeprefix("copy of ")
    for _ in range(3):
        stem = _COPY_MARK.sub("", stem)
    return stem, "cpp" if kind in SOURCES else "h" if kind in HEADERS else kind


def resembles(name: str, wanted: str) -> bool:
    """Tell whether `name` is a copy's, like `List (2).cpp.txt`. Parts 1 and 2 are not copies."""
    stem, kind = likeness(wanted)
    if likeness(name) != (stem, kind):
        return False
    return folded(name).removeprefix("copy of ").strip().startswith(folded(split(wanted)[0]))


def is_copy(name: str, original: str) -> bool:
    """Tell whether `name` resembles `original` and ends alike: board.hpp is not board.h."""
    return extension(name) == extension(original) and resembles(name, original)


def spelling(name: str) -> tuple[str, str]:
    """Return the letters and digits of a name's stem, and its kind."""
    return re.sub(r"[\W_]", "", folded(split(name)[0])), likeness(name)[1]


def nearness(name: str, wanted: str) -> float:
    """Rate from 0 to 1 how likely `name` is `wanted` misspelt, or with something added.

    A name that is not near it gets 0, as does one of another kind or with another number.
    """
    (letters, kind), (asked, asked_kind) = spelling(name), spelling(wanted)
    numbers, asked_numbers = (
        {digits.lstrip("0") for digits in re.findall(r"\d+", split(each)[0])}
        for each in (name, wanted)
    )
    if kind != asked_kind or not asked_numbers <= numbers:
        return 0
    ratio = SequenceMatcher(None, letters, asked).ratio()
    return ratio if asked in letters or ratio >= _NEAR else 0


def is_source(name: str, sources: Sequence[str]) -> bool:
    kind = extension(name)
    if kind in SOURCES:
        return True
    kinds = set(map(extension, sources))
    return kinds <= HEADERS if kind in HEADERS else kind in kinds


def is_wanted(name: str, sources: Sequence[str]) -> bool:
    return any(resembles(name, source.rpartition("/")[2]) for source in sources)


def without_canvas_counter(name: str) -> str:
    return _CANVAS_COUNTER.sub("", name)


def is_debris(name: str) -> bool:
    return bool(_DEBRIS.match(name))


def is_leftover(name: str) -> bool:
    """Tell whether a name is that of code which an IDE wrote for itself."""
    return bool(_LEFTOVER.fullmatch(likeness(name)[0]))


@lru_cache(maxsize=4096)
def is_set_aside(name: str) -> bool:
    """Tell whether a name is like `old` or `build`, where nobody keeps the work to hand in."""
    return _mentions(name, _SET_ASIDE)


def is_project_part(stem: str, sources: Sequence[str]) -> bool:
    """Tell whether a name is like `src`, `backup` or `hw2_v2`: part of a project, not a student."""
    is_spare = _mentions(stem, _SET_ASIDE) or _mentions(stem, _VERSION) or is_leftover(stem)
    return is_spare or is_generic(stem, sources)


def is_generic(stem: str, sources: Sequence[str]) -> bool:
    """Tell whether any student might choose a name, as `hw2`, or `three_towers` for towers.cpp."""
    own = {word for source in sources for word in _words(split(source)[0])}
    words = _words(stem)
    if own.intersection(words):
        words = [word for word in words if not _COUNT.fullmatch(word)]
    student_number = re.search(r"\d{5}", stem)
    known = all(word in own or _PROJECT.fullmatch(word) for word in words)
    return bool(words) and known and not student_number


def suggests_class(name: str) -> bool:
    words = _words(name)
    return "submissions" in words or (len(words) <= 3 and _mentions(name, _CLASS))


def is_course_paper(stem: str) -> bool:
    return _mentions(stem, _COURSE_PAPER) or stem.lower() == "cmakelists"


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def _mentions(name: str, vocabulary: re.Pattern[str]) -> bool:
    return any(vocabulary.fullmatch(word) for word in _words(name))
