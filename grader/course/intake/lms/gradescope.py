"""Read Gradescope's export: numbered folders, and one YAML file that says whose they are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from grader.course.intake.files import limits, names
from grader.course.intake.files.tree import TreeNode, Unreadable
from grader.course.intake.hand_in import LmsLabel, Submitter, Upload
from grader.errors import InputError
from grader.files.decoding import read_text
from grader.text.times import read_time

LAYOUT = "Gradescope export"

FOLDER = re.compile(r"submission_\d+")
METADATA = "submission_metadata.yml"

_BULKY_KEYS = ("results", "history")


def labels(nodes: Sequence[TreeNode]) -> dict[TreeNode, LmsLabel]:
    """Label each submission in the metadata, with an empty folder for any that the export lacks."""
    metadata = next((node for node in nodes if node.name == METADATA and node.kind == "file"), None)
    if metadata is None:
        return {}
    by_name = {node.name: node for node in nodes}
    found = {}
    for key, record in _records(metadata).items():
        if not isinstance(record, dict):
            continue
        submitters = record.get("submitters")
        people = submitters if isinstance(submitters, list) else []
        students = tuple(dict.fromkeys(filter(None, map(_student, people))))
        created = _text(record, "created_at")
        date, time = created.replace("T", " ")[:19], read_time(created)
        students = students or (Submitter(key, (LAYOUT, key)),)
        upload = Upload(students, LAYOUT, date or None, time=time.isoformat() if time else "")
        node = by_name.get(key) or TreeNode(
            key, metadata.path.removesuffix(METADATA) + key, "folder"
        )
        found[node] = LmsLabel(upload, "" if node.kind == "folder" else key, date)
    return found


def _student(record: object) -> Submitter | None:
    name, number, email = (_text(record, key) for key in ("name", "sid", "email"))
    if not (key := number or email or name):
        return None
    aliases = tuple(alias for alias in (email, number) if alias)
    return Submitter(key, (LAYOUT, number, email, name), name or None, aliases, email or name)


def _text(record: object, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    return names.readable(value).strip() if isinstance(value, str) else ""


def _records(metadata: TreeNode) -> dict[str, object]:
    import yaml  # slow to import, and only a Gradescope export needs it

    hint = "export the submissions from Gradescope again"
    try:
        text = read_text(metadata.read(limits.METADATA_BYTES))
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        start = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        records = _value(start, events, {}) if start else None
    except Unreadable as fault:
        raise InputError(f"{metadata.path} {fault}", hint) from None
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{metadata.path} is not valid YAML{where}", hint) from None
    if not isinstance(records, dict):
        raise InputError(f"{metadata.path} lists no submissions", hint)
    return records


def _value(event: Any, events: Iterator[Any], anchors: dict[str, object]) -> object:
    """Build one value from parser events.

    Loading the document would hold every student's autograder output in memory at once, and
    read the student number 004101 as octal.
    """
    import yaml  # slow to import

    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "")
    value: object
    if isinstance(event, yaml.ScalarEvent):
        value = None if event.implicit[0] and event.value in ("~", "null") else event.value
    else:
        inside = takewhile(lambda each: not isinstance(each, yaml.CollectionEndEvent), events)
        members = [_value(member, events, anchors) for member in inside]
        value = members
        if isinstance(event, yaml.MappingStartEvent):
            keys = (str(key).lstrip(":") for key in members[::2])
            pairs = zip(keys, members[1::2], strict=True)
            value = {key: inner for key, inner in pairs if key not in _BULKY_KEYS}
    if event.anchor:
        anchors[event.anchor] = value
    return value
