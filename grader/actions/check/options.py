"""Define what `check` was asked to do, and take in the work that it names."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from grader.course.intake import Dating, Intake, gather
from grader.course.store import DEFAULT_OUT
from grader.files.cache import cache_folder
from grader.model import Wanted

if TYPE_CHECKING:
    from grader.course.store.folder import OutFolder


@dataclass(frozen=True)
class Handout:
    """A handout is the student's .pyz that has started a `check`."""

    file: Path
    assignment: Path
    notice: str


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    paths: tuple[Path, ...]
    out: Path | None
    assignment: str | None
    handout: Handout | None
    sandbox: str
    jobs: int | None
    time_limit: float | None
    no_cache: bool
    base_image: str | None
    student: str | None
    layout: str
    explain: str | None
    times: Path | None
    commit_times: bool
    roster: Path | None
    replace_assignment: bool
    replace_attempts: bool

    @property
    def graded_paths(self) -> tuple[Path, ...]:
        return self.paths or (Path(),)

    @property
    def out_path(self) -> Path:
        return self.out or DEFAULT_OUT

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

    def take_in(self, wanted: Wanted, dated: Dating | None = None) -> Intake:
        paths, out = self.graded_paths, self.out_path
        skip = [] if any(is_within(path, out) for path in paths) else [out]
        skip += [self.handout.file, cache_folder()] if self.handout else []
        return gather(paths, wanted, skip=skip, layout=self.layout, dated=dated)


@dataclass(frozen=True)
class Listener:
    """The callbacks that hear of things while they happen."""

    notify: Callable[[str], None]
    warn: Callable[[str, str], None]
    progress: Callable[[int], AbstractContextManager[Callable[[object], None]]]


def is_within(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
