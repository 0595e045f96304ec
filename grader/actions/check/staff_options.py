"""Define the options of `grader check` that a handout does not have."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader.actions.check.options import CheckOptions

if TYPE_CHECKING:
    from grader.course.store.folder import OutFolder


@dataclass(frozen=True, kw_only=True)
class StaffOptions(CheckOptions):
    assignment: str | None
    student: str | None
    times: Path | None
    commit_times: bool
    roster: Path | None
    replace_assignment: bool
    replace_attempts: bool

    @property
    def for_stored_results(self) -> str:
        """Name an option that was given, and that a self-check has no use for."""
        given = {
            "--times": self.times,
            "--commit-times": self.commit_times,
            "--roster": self.roster,
        }
        return next((option for option, value in given.items() if value), "")

    @cached_property
    def out_folder(self) -> OutFolder:
        from grader.course.store.folder import OutFolder  # a self-check needs none of its libraries

        return OutFolder(self.out_path)
