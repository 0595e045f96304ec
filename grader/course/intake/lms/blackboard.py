"""Read Blackboard's downloads, which hold every attempt with a receipt that says whose it is."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.course.intake.files import names
from grader.course.intake.files.tree import TreeNode, Unreadable
from grader.course.intake.hand_in import LmsLabel, Submitter, Upload
from grader.files.decoding import read_text

LAYOUT = "Blackboard download"

NAME = re.compile(
    r"(?P<prefix>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<stamp>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)


@dataclass(frozen=True)
class _Receipt:
    name: str
    username: str
    originals: dict[str, str]
    """This maps each file's name in the download to the student's own name for it."""


def labels(nodes: Sequence[TreeNode]) -> dict[TreeNode, LmsLabel]:
    matches = {node: match for node in nodes if (match := NAME.fullmatch(node.name))}
    receipts = {node: _receipt(node) for node, match in matches.items() if not match["file"]}
    # Where "attempt" is translated, only a receipt shows that this is Blackboard at all.
    words = {"attempt"} | {matches[node]["word"] for node in receipts if receipts[node].username}
    matches = {node: match for node, match in matches.items() if match["word"] in words}
    receipts = {node: receipt for node, receipt in receipts.items() if node in matches}
    prefixes = {node: names.readable(match["prefix"]) for node, match in matches.items()}
    by_prefix = {prefixes[node]: receipt for node, receipt in receipts.items()}
    students = _students(set(prefixes.values()), by_prefix)

    found = {}
    for node, match in matches.items():
        date = "{}-{}-{} {}:{}:{}".format(*match["stamp"].split("-"))
        upload = Upload((students[prefixes[node]],), LAYOUT, date, time=date)
        ignored = "" if match["file"] else "Blackboard's receipt, with any typed text"
        found[node] = LmsLabel(upload, match["file"] or node.name, date, ignored)
    by_name = {names.readable(node.name): node for node in nodes}
    for node, receipt in receipts.items():
        own = found[node]
        for stored, original in receipt.originals.items():
            # A receipt quotes its student, so it may never claim a file of another attempt.
            file = by_name.get(stored)
            if file and file is not node and found.get(file, own).upload == own.upload:
                found[file] = LmsLabel(own.upload, original, own.order)
    return found


def _students(prefixes: Collection[str], receipts: dict[str, _Receipt]) -> dict[str, Submitter]:
    """Split each `title_username`, either half of which may hold underscores."""
    usernames = {
        prefix: receipt.username
        for prefix, receipt in receipts.items()
        if receipt.username and prefix.endswith(f"_{receipt.username}")
    }
    titles = {prefix.removesuffix(username) for prefix, username in usernames.items()}
    shared = os.path.commonprefix(list(prefixes))  # noqa: RUF071 (these are not paths)
    usual = shared[: shared.rfind("_") + 1]
    students = {}
    for prefix in prefixes:
        receipt = receipts.get(prefix, _Receipt("", "", {}))
        starts = (prefix[:end] for end in range(len(prefix), 0, -1))
        title = next((start for start in starts if start in titles), usual)
        username = receipt.username or prefix.removeprefix(title or prefix.rpartition("_")[0] + "_")
        qualifier = prefix.removesuffix(f"_{username}")
        students[prefix] = Submitter(
            username or prefix, (LAYOUT, prefix), receipt.name or None, (), qualifier
        )
    return students


def _receipt(node: TreeNode) -> _Receipt:
    """Parse a receipt by its shape, as labels are translated: the name first, the files last."""
    try:
        text = names.readable(read_text(node.read()))
    except Unreadable:
        text = ""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    fields = [re.split(r"[:：]", line, maxsplit=1) for line in lines]
    values = [field[1].strip() for field in fields if len(field) == 2]
    name, username = values[0] if values else "", ""
    if name.endswith(")") and "(" in name:
        name, _, username = name.removesuffix(")").rpartition("(")
    last_heading = max((at for at, value in enumerate(values) if not value), default=len(values))
    files = values[last_heading + 1 :]
    originals = [re.split(r"[/\\]", original)[-1] for original in files[::2]]
    return _Receipt(name.strip(), username.strip(), dict(zip(files[1::2], originals, strict=False)))
