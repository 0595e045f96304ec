"""Word a class's commonest faults as sentences, each true of every student whom it counts.

They rest on the findings alone, so no decision changes them.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from grader.model import Finding, Result
from grader.reports.html.values import Json, present, prose
from grader.text.shown import clip, plural

_PARTICULAR = re.compile(r"""(`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|(?<![\w.])\d+(?:[,.]\d+)*(?!\w))""")
_COUNT = re.compile(r"\d+(,\d{3})*")
_MESSAGE_WIDTH = 240

_Key = TypeVar("_Key", bound=Hashable)


class _Occurrence(NamedTuple):
    student: int
    finding: Finding
    is_note: bool


def common_faults(results: Sequence[Result]) -> list[Json]:
    """List faults, commonest first and notes last. A student is an index into `results`."""
    seen = [
        _Occurrence(student, finding, is_note)
        for student, result in enumerate(results)
        for is_note, findings in ((False, result.findings), (True, result.notes))
        for finding in findings
    ]
    groups = _grouped(seen, lambda finding: (finding.code, _headline(finding)))
    sharing = Counter(code for code, _ in groups)
    faults = [
        _fault(group, did) | {"key": prose(f"{code}: {did}" if did and sharing[code] > 1 else code)}
        for (code, did), group in groups.items()
    ]
    return sorted(faults, key=lambda each: ("kind" in each, -len(each["members"]), each["key"]))


def _headline(finding: Finding) -> str:
    return "raised a doubt for a person to settle" if finding.review else finding.headline


def _fault(group: Sequence[_Occurrence], did: str) -> Json:
    code, members = group[0].finding.code, sorted(_students(group))
    alike = max(_grouped(group, _template).values(), key=lambda some: len(_students(some)))
    example = max(alike, key=lambda each: _example_rank(each.finding))
    shared, everyone = len(_students(alike)), plural(len(members), "student")
    kind = "note" if all(each.is_note for each in group) else ""
    is_said = example.finding.headline_only and not example.finding.review
    if not did and shared == len(members):
        sentence = f"For {everyone}{_cases(alike)}, {_shared_message(alike)}."
    else:
        sentence = f"{everyone} {did or f'had the finding `{code}`'}."
        if shared > max(1, len(members) // 5) and not is_said:
            some = f"{shared:,} of them" if shared < len(members) else "each"
            is_named = bool(example.finding.case) and f"“{example.finding.case}”" in did
            sentence += f" For {some}{'' if is_named else _cases(alike)}, {_shared_message(alike)}."
    return present(
        code=prose(code),
        kind="doubt" if example.finding.review else kind,
        sentence=prose(sentence),
        members=members,
        example=_example(example, sentence),
    )


def _grouped(
    seen: Iterable[_Occurrence], key: Callable[[Finding], _Key]
) -> dict[_Key, list[_Occurrence]]:
    groups: dict[_Key, list[_Occurrence]] = {}
    for each in seen:
        groups.setdefault(key(each.finding), []).append(each)
    return groups


def _students(seen: Iterable[_Occurrence]) -> set[int]:
    return {each.student for each in seen}


def _pieces(finding: Finding) -> list[str]:
    """Split a message so that every odd piece is a number, a quotation or the name it points at."""
    return _PARTICULAR.split(_message(finding))


def _message(finding: Finding) -> str:
    message, shown = clip(finding.message, _MESSAGE_WIDTH).rstrip("."), finding.excerpt
    if not (shown and finding.file) or "`" in message:
        return message
    name = shown.text[shown.start : shown.start + shown.width]
    words = message.split(" ")
    if name.isidentifier() and words.count(name) == 1:
        words[words.index(name)] = f"`{name}`"
    return " ".join(words)


def _template(finding: Finding) -> tuple[str, ...]:
    return tuple(_pieces(finding)[::2])


def _shared_message(alike: Sequence[_Occurrence]) -> str:
    """Say what messages of one template share. An opening count that differs becomes its range."""
    said: list[str] = []
    for column in zip(*(_pieces(each.finding) for each in alike), strict=True):
        if len(set(column)) == 1:
            said.append(column[0])
        elif said == [""] and all(map(_COUNT.fullmatch, column)):
            counts = sorted(column, key=lambda count: int(count.replace(",", "")))
            said.append(f"between {counts[0]} and {counts[-1]}")
        else:
            said.append("…")
    return "".join(said)


def _cases(alike: Sequence[_Occurrence]) -> str:
    """Name the case that the messages hold for, since they may be false of a program's others."""
    everyone = _students(alike)
    by_case = _grouped(alike, lambda finding: finding.case)
    shared = [case for case, some in by_case.items() if _students(some) == everyone]
    if not shared:
        return ", in one case or more"
    return f", in “{shared[0]}”" if shared[0] else ""


def _example_rank(finding: Finding) -> tuple[bool, ...]:
    """Rank a finding as an example to show a class."""
    return not finding.hidden, bool(finding.file and finding.line), bool(finding.line)


def _example(example: _Occurrence, sentence: str) -> Json:
    found = example.finding
    message = _message(found)
    return present(
        student=example.student,
        place=found.line and prose(f"{found.file or found.stream or 'output'} line {found.line}"),
        message=message not in sentence and message,
        source=found.file and found.excerpt and prose(found.excerpt.text.strip()),
        hidden=found.hidden,
    )
