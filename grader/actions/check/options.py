"""Define what `check` was asked to do, and take in the work that it names."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from grader.course.intake import Dating, Intake, gather
from grader.course.store import DEFAULT_OUT
from grader.model import Wanted


@dataclass(frozen=True, kw_only=True)
class CheckOptions:
    """These are the options that `grader check` shares with a handout."""

    paths: tuple[Path, ...]
    sandbox: str
    jobs: int | None
    time_limit: float | None
    no_cache: bool
    base_image: str | None
    layout: str
    explain: str | None
    out: Path | None = None
    not_work: tuple[Path, ...] = ()
    """These paths are never taken for a student's work, as a handout's own files must not be."""

    @property
    def graded_paths(self) -> tuple[Path, ...]:
        return self.paths or (Path(),)

    @property
    def out_path(self) -> Path:
        return self.out or DEFAULT_OUT

    def take_in(self, wanted: Wanted, dated: Dating | None = None) -> Intake:
        paths, out = self.graded_paths, self.out_path
        skip = [] if any(is_within(path, out) for path in paths) else [out]
        skip += self.not_work
        return gather(paths, wanted, skip=skip, layout=self.layout, dated=dated)


@dataclass(frozen=True)
class Listener:
    """The callbacks that hear of things while they happen."""

    notify: Callable[[str], None]
    warn: Callable[[str, str], None]
    progress: Callable[[int], AbstractContextManager[Callable[[object], None]]]


def is_within(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
