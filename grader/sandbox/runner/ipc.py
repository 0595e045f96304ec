"""List, measure and remove System V objects, which outlive the processes that make them."""

from __future__ import annotations

import os

from . import kernel

CALLS = ("shmget", "semget", "msgget")
_ITEM_BYTES = 64
"""The kernel spends this much on each semaphore, and on each message beside its text."""


def can_be_listed() -> bool:
    return os.path.exists("/proc/sysvipc/shm")


def made_by(uid: int) -> dict[tuple[str, int], dict[str, int]]:
    """Map the kind and id of each of a user's objects to its row in the kernel's table."""
    found = {}
    for kind in ("shm", "sem", "msg"):
        table = [
            line.split() for line in kernel.read(f"/proc/sysvipc/{kind}").decode().splitlines()
        ]
        for values in table[1:]:
            row = {table[0][column]: int(value) for column, value in enumerate(values)}
            if row["cuid"] == uid:
                found[kind, int(values[1])] = row
    return found


def size(row: dict[str, int]) -> int:
    items = row.get("nsems", 0) + row.get("qnum", 0)
    return row.get("rss", 0) + row.get("cbytes", 0) + _ITEM_BYTES * items


def remove(kind: str, number: int) -> None:
    kernel.call(f"{kind}ctl", number, 0, 0)
