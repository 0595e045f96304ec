"""Read when a student's repository was last committed to.

Its .git is untrusted. A library reads it, since git would run programs that its config names, and
does so in a process with limits, since a small file there can unpack to gigabytes or never end.
"""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from pathlib import Path

from grader.assignment.workers import Lost, Workers
from grader.course.intake.hand_in import HandIn
from grader.text.shown import clip, some

MOST_SECONDS, MOST_MIB = 10, 1024


@dataclass
class CommitTimes:
    """This dates hand-ins by their repositories, and remembers which it could not, and why."""

    _failures: dict[str, list[str]] = field(default_factory=dict)
    _workers: Workers = field(default_factory=lambda: Workers(MOST_SECONDS))

    def dated(self, work: HandIn) -> HandIn:
        if work.upload.lms:  # its own time, or its mark, is not the student's to set
            return work
        try:
            self._workers.start(__name__)
            time = self._workers.call(_last_commit, _repository(Path(work.origin)))
        except (_Unreadable, Lost) as error:
            gave_up = "reading its .git took too long, or too much memory"
            why = gave_up if isinstance(error, Lost) else str(error)
            self._failures.setdefault(why, []).append(work.origin)
            return work
        date = f"{time:%Y-%m-%d %H:%M:%S} UTC"
        return replace(work, upload=replace(work.upload, date=date, time=time.isoformat()))

    def warnings(self) -> Iterator[tuple[str, str]]:
        for why, origins in self._failures.items():
            yield f"no commit time for {some(origins)}: {why}", "clone it again, or use --times"

    def close(self) -> None:
        self._workers.close()


class _Unreadable(Exception):
    pass


def _repository(folder: Path) -> str:
    """Find the clone that is a student's folder, or the only one in it. Never look further up."""
    found = [folder] if os.path.lexists(folder / ".git") else []
    with contextlib.suppress(OSError):
        inner = (each for each in folder.iterdir() if not each.is_symlink())
        found = found or [each for each in inner if os.path.lexists(each / ".git")]
    if len(found) != 1:
        raise _Unreadable("it holds several repositories" if found else "it is not a repository")
    git = found[0] / ".git"
    if git.is_symlink() or not git.is_dir() or os.path.lexists(git / "commondir"):
        raise _Unreadable("its .git points elsewhere, and links are never followed")
    return os.path.abspath(found[0])


def _last_commit(clone: str) -> datetime:
    from dulwich.objects import Commit
    from dulwich.repo import Repo

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MIB << 20, MOST_MIB << 20))
    try:
        with Repo(clone, bare=False) as repository:
            commit = repository[repository.head()]
        if not isinstance(commit, Commit):
            raise KeyError
        return datetime.fromtimestamp(commit.commit_time, timezone.utc)
    except KeyError:
        raise _Unreadable("its HEAD names no commit that it holds") from None
    except Exception as error:  # the library has no one error for a damaged repository
        raise _Unreadable(f"its .git cannot be read ({clip(type(error).__name__)})") from None
