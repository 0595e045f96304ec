"""Share the class out and write each marker's page, for `grader assign`."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from grader.course.marking.dealing import shared_out
from grader.course.store.applying import decided, undecided
from grader.course.store.documents import stored_documents
from grader.course.store.folder import OutFolder
from grader.course.store.merge import safe_stem
from grader.course.store.shares import SharedBy, Shares, read_shares, write_shares
from grader.course.store.sources import source_texts
from grader.errors import InputError
from grader.files.writing import replace_file
from grader.model import ClassResults, Decision, Result, Signature, Signed
from grader.reports import marking
from grader.reports.html.documents import carrying, to_carry
from grader.reports.marking.data import Paper

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Share:
    marker: str
    page: Path
    students: int
    waiting: int
    new: int
    taken_over: Mapping[str, int]
    """This counts the students who came from each other marker."""
    sections: tuple[str, ...]
    """If the shares are by section, these sections are the marker's."""
    strays: int
    """This many of the students have stayed here, though their section is another marker's."""
    linked: int
    """The page has no room for this many documents, and links to them in the results folder."""


def assign(
    folder: OutFolder, names: Sequence[str], rebalance: bool = False, by: SharedBy | None = None
) -> list[Share]:
    """Share the class among the named markers. `names` and `by` stay as they were, if not given."""
    with folder.held() as results:
        before, log = read_shares(folder.path), folder.log()
        shares = replace(before, markers=_markers(names, before), by=by or before.by)
        if shares.by == "student":
            shares = replace(shares, sections={})
        elif not any(student.section for student in results.students):
            hint = "check the class with a --roster that has a section column, or give --by student"
            raise InputError("no student has a section to share out by", hint)
        if rebalance:
            shares = shares.without({one.id for one in results.submissions if not _begun(one)})
        shares = shared_out(shares, results.submissions)
        for dropped in set(before.markers) - set(shares.markers):
            _page(folder, dropped).unlink(missing_ok=True)
        write_shares(folder.path, shares)

    made = []
    dealt: dict[str | None, list[Result]] = {}
    for one in results.submissions:
        dealt.setdefault(shares.marker_of(one.id), []).append(one)
    for marker in shares.markers:
        own = dealt.get(marker, [])
        papers = [_paper(folder, results, one, log.get(one.id, ())) for one in own]
        page = _page(folder, marker)
        page.parent.mkdir(exist_ok=True)
        carried, linked = to_carry(each for paper in papers for each in paper.documents)
        replace_file(
            page, carrying(marking.render(results, marker, shares.cohort, papers), carried)
        )
        came = Counter(before.marker_of(one.id) or "" for one in own)
        new = came.pop("", 0)
        del came[marker]
        waiting = sum(one.status == "review" for one in own)
        owners = [(s, shares.marker_of_section(s)) for s in (one.student.section for one in own)]
        sections = tuple(sorted({section for section, owner in owners if owner == marker}))
        strays = sum(owner not in (None, marker) for _, owner in owners)
        made.append(
            Share(marker, page, len(own), waiting, new, came, sections, strays, len(linked))
        )
    return made


def _begun(result: Result) -> bool:
    return any(each.kind in ("mark", "comment", "accept") for each in result.decisions)


def _markers(names: Sequence[str], before: Shares) -> tuple[str, ...]:
    """Check the markers' names. One who differs only in case keeps the earlier spelling."""
    if not (names or before.markers):
        raise InputError("nobody has a share yet", "name the markers: grader assign ann bo")
    earlier = {*before.markers, *(name for had in before.students.values() for name in had)}
    spellings = {name.casefold(): name for name in earlier}
    chosen: dict[str, str] = {}
    for name in (unicodedata.normalize("NFC", " ".join(name.split())) for name in names):
        if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
            rule = f"a name has 1 to {_LONGEST_NAME} printable characters"
            raise InputError(f'"{name[:80]}" cannot name a marker', rule)
        if name.endswith(",") or ("," in name and " " not in name):
            raise InputError(f"{name} looks like a list", "put only spaces between the names")
        if same := chosen.get(name.casefold()):
            hint = "name each once; tell two people apart by more than capitals"
            raise InputError(f"{same} and {name} are the same marker", hint)
        chosen[name.casefold()] = name
    return tuple(spellings.get(key, name) for key, name in chosen.items()) or before.markers


def _page(folder: OutFolder, marker: str) -> Path:
    return folder.path / "marking" / f"{safe_stem(marker, set())}.html"


def _paper(
    folder: OutFolder, results: ClassResults, result: Result, log: Sequence[Decision]
) -> Paper:
    files = source_texts(folder.path, result)
    documents = list(stored_documents(folder.path, result))
    # A penalty stops at what was earned, which marking will raise. With ample points it does not.
    ample = Decision("adjust", Signature("", ""), points=Signed(2 * result.attainable))
    late = result.lateness and decided(result, [*log, ample], results.late).lateness
    penalty = late.penalty if late else Fraction()
    return Paper(result, undecided(result), log, files, documents, penalty)
