"""Limit what is spent on unpacking, so that one upload cannot fill the disk or the memory."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass

from grader.course.intake.files import limits
from grader.course.intake.files.tree import TooLarge


@dataclass
class _Budget:
    left: int
    excess: str

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise TooLarge(self.excess)


class Allowance(ExitStack):
    """An allowance covers a download, or all of one student's archives, and keeps them open."""

    def __init__(self, *, whole_class: bool = False) -> None:
        super().__init__()
        self.whole_class = whole_class
        entries, disk, unpacked = (
            (limits.DOWNLOAD_ENTRIES, limits.DOWNLOAD_BYTES, limits.DOWNLOAD_BYTES)
            if whole_class
            else (limits.ARCHIVE_ENTRIES, limits.STUDENT_DISK_BYTES, limits.STUDENT_UNPACKED_BYTES)
        )
        too_much = "unpacks to more than the limit of {:,} MiB"
        self.entries = _Budget(entries, f"has more entries than the limit of {entries:,}")
        self.disk = _Budget(disk, too_much.format(disk // limits.MIB))
        self.unpacked = _Budget(unpacked, too_much.format(unpacked // limits.MIB))
