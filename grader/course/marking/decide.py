"""Turn what a person gives to `grader mark`, `adjust`, `override` and `withdraw` into decisions."""

from __future__ import annotations

import datetime
import getpass
import math
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.course.store.applying import MARK_UNUSED, lost_corrections, mark_score, pinned
from grader.errors import InputError
from grader.files.settings import suggestion
from grader.model import Decision, Override, Result, Signature, Signed
from grader.reports.decisions import quote_of, what
from grader.text.numbers import points
from grader.text.shown import decode, plural, visible

MOST_CHARACTERS = 10_000
_MOST_DAYS = 366


@dataclass(frozen=True)
class Marking:
    """A marking is what a person says: one criterion's mark, a comment, or both."""

    criterion: str = ""
    score: float | None = None
    items: Sequence[str] = ()
    comment: str = ""
    file: str = ""
    line: int | None = None
    accept: str = ""
    """This is the code of a note to settle, which asks for review."""


def signed(author: str = "") -> Signature:
    now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    return Signature(visible(author.strip() or _login()), now)


def marks(
    result: Result, said: Marking, by: Signature, sources: dict[str, bytes]
) -> list[Decision]:
    """Turn a marking into decisions. A comment at a line is its own, so a new mark leaves it."""
    text = _text(said.comment)
    criteria = {criterion.id: criterion for criterion in result.criteria}
    if said.criterion and said.criterion not in criteria:
        hint = suggestion(said.criterion, criteria, "criteria")
        raise InputError(f"there is no criterion called {said.criterion}", hint)
    comment = Decision("comment", by, text, said.criterion, source_digest=result.source_digest)
    made = []
    if said.file:
        if said.file not in sources and said.file in (d.name for d in result.documents.files):
            hint = "leave --at out, and name the page in the comment"
            raise InputError(f"{said.file} has no lines to comment on", hint)
        made.append(replace(comment, file=said.file, line=said.line, quote=_quote(said, sources)))
        comment = replace(comment, reason="")
    if said.accept:
        if said.accept not in result.doubts:
            hint = suggestion(said.accept, result.doubts, "notes that ask for review")
            raise InputError(f"{result.id} has no note {said.accept} to settle", hint)
        unused = lost_corrections(result) if said.accept == MARK_UNUSED else []
        settles = tuple(mark.criterion for mark in unused)
        # Words that were given for a hidden criterion's mark stay hidden here too.
        hidden = True if said.criterion and criteria[said.criterion].hidden else None
        made.append(
            replace(comment, kind="accept", criterion=said.accept, settles=settles, hidden=hidden)
        )
    if said.score is not None or said.items:
        if not said.criterion:
            hint = f"name one after the id: {', '.join(criteria)}"
            raise InputError("a score or an item needs a criterion", hint)
        criterion, items = criteria[said.criterion], tuple(dict.fromkeys(said.items))
        if unknown := [item for item in items if item not in criterion.items]:
            hint = suggestion(unknown[0], criterion.items, "items")
            raise InputError(f"{criterion.id} has no item called {unknown[0]}", hint)
        if said.score is not None and not 0 <= said.score <= float(criterion.max_score):
            most = points(criterion.max_score)
            raise InputError(f"{criterion.id} takes a score from 0 to {most}, not {said.score:g}")
        score = None if said.score is None else _exactly(said.score)
        mark = replace(comment, kind="mark", points=score, out_of=criterion.max_score, items=items)
        made.append(_given_again(pinned(mark, result), result))
    elif comment.reason and not said.accept:
        made.append(comment)
    if not made:
        raise InputError("there is nothing to record", "add --score, --item or --comment")
    return [pinned(each, result) for each in made]


def replacement(before: Result, said: Marking) -> str:
    """Say which of a result's marks a new marking replaces, if it replaces any."""
    old = next(
        (d for d in before.decisions if (d.kind, d.criterion) == ("mark", said.criterion)), None
    )
    if old is None or (said.score is None and not said.items):
        return ""
    criterion = next(each for each in before.criteria if each.id == said.criterion)
    worth = f"{points(mark_score(old, criterion))}/{points(old.out_of or criterion.max_score)}"
    items = f" ({', '.join(old.items)})" if old.items else ""
    text = f"This replaces {old.by.author}'s mark of {worth}{items} for {criterion.id}."
    if said.items and said.score is None:
        text += " To combine a score and items, give them all in one command."
    return text


def added(log: Sequence[Decision], new: Sequence[Decision]) -> list[Decision]:
    """Append decisions to a log, so that the same command, typed again, doubles nothing."""
    live = {_gist(each): number for number, each in enumerate(log, 1) if not each.withdrawn}
    for each in new:
        if each.kind in ("adjust", "extend") and (number := live.get(_gist(each))):
            by = log[number - 1].by
            raise InputError(
                f"that is decision {number} already, by {by.author} on {by.time[:10]}: "
                f"{what(each)}, for the same reason",
                "nothing was changed; if it is to count twice, give another --reason",
            )
    # A mark, or what settles one, acts on what came before it, so it can be news a second time.
    news = (each for each in new if each.kind == "mark" or each.settles or _gist(each) not in live)
    return [*log, *news]


def adjustment(result: Result, amount: float, reason: str, by: Signature) -> Decision:
    if not (math.isfinite(amount) and 0 < abs(amount) <= float(result.max_score)):
        most = points(result.max_score)
        raise InputError(f"--by takes points from -{most} to {most}, other than 0, not {amount:g}")
    return Decision("adjust", by, _reason(reason), points=_exactly(amount))


def extension(days: float, reason: str, by: Signature) -> Decision:
    if not 0 < days <= _MOST_DAYS:
        raise InputError(f"--extend takes days above 0 and up to {_MOST_DAYS}, not {days:g}")
    return Decision("extend", by, _reason(reason), points=_exactly(days))


def override(result: Result, score: float | None, reason: str, by: Signature) -> Override:
    if score is None or not reason.strip():
        raise InputError("an override needs a score and a reason", 'add --score N --reason "why"')
    if not 0 <= score <= float(result.attainable):
        raise InputError(f"the score must be from 0 to {points(result.attainable)}, not {score:g}")
    why = visible(" ".join(reason.split()))
    return Override(
        _exactly(score), why, by.author, by.time, result.source_digest, result.max_score
    )


def withdrawn(log: Sequence[Decision], number: int, by: Signature) -> list[Decision]:
    if not 1 <= number <= len(log):
        hint = "leave the number out, to list them"
        raise InputError(f"there is no decision {number}, of {plural(len(log), 'decision')}", hint)
    if earlier := log[number - 1].withdrawn:
        raise InputError(f"{earlier.author} has already withdrawn decision {number}")
    return [*log[: number - 1], replace(log[number - 1], withdrawn=by), *log[number:]]


def _given_again(mark: Decision, result: Result) -> Decision:
    """Let a mark answer for an unused one that it repeats under another name."""
    for old in lost_corrections(result):
        is_same = (old.points, old.out_of) == (mark.points, mark.out_of)
        if is_same and not mark.manual and old.corrects in (None, mark.corrects):
            return replace(mark, settles=(old.criterion,))
    return mark


def _gist(decision: Decision) -> Decision:
    """Return what a decision says, apart from who typed it, when, and with what capitals."""
    words = " ".join(decision.reason.casefold().split()).rstrip(".")
    return replace(decision, by=Signature("", ""), reason=words, key="")


def _quote(said: Marking, sources: dict[str, bytes]) -> str:
    if not said.comment.strip():
        raise InputError("a place needs a comment", 'add --comment "what you saw there"')
    if said.file not in sources:
        hint = suggestion(said.file, sources, "files that were graded")
        raise InputError(f"this student has no file called {said.file}", hint)
    lines = sources[said.file].removesuffix(b"\n").split(b"\n")
    if not said.line or not 1 <= said.line <= len(lines):
        raise InputError(f"{said.file} has {plural(len(lines), 'line')}, so no line {said.line}")
    return quote_of(decode(lines[said.line - 1]))


def _exactly(value: float) -> Signed:
    return Signed(Fraction(repr(value)))


def _reason(text: str) -> str:
    if not text.strip():
        raise InputError("an adjustment needs a reason", 'add --reason "why"; the student sees it')
    return _text(text)


def _text(text: str) -> str:
    """Check a comment's length and make it safe to show, keeping its line breaks."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"a comment may have {MOST_CHARACTERS:,} characters, not {len(text):,}")
    return "\n".join(visible(line.expandtabs(4)).rstrip() for line in text.strip().splitlines())


def _login() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (ImportError, KeyError, OSError):
        return "unknown" if sys.platform == "win32" else f"uid {os.getuid()}"
