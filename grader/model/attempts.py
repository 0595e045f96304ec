"""Define one upload of a student's work, and what is remembered of their others."""

from __future__ import annotations

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Attempt:
    """An attempt says where a student's work came from, and when."""

    origin: str = ""
    """This is where the main source was found, as a person would look for it."""
    date: str | None = None
    """This is the date to show, when the download gives one."""
    order: str = ""
    """This sorts a student's attempts, the latest last. It is empty if nothing orders them."""
    late: bool = False
    """Canvas marked this upload late."""
    in_time: bool = False
    """Canvas left these files unmarked, in this upload or in one that it repeats."""
    download_time: str = ""
    """This is the hand-in time in ISO form, with an offset only if the download has one."""
    given_time: str = ""
    """This is the hand-in time that --times gave."""
    repeats: bool = False
    """The upload changed no graded file, so its times are those of an earlier one."""
    by_hand: bool = False
    """A person gave this attempt with --id, or alone and undated."""

    @property
    def is_from_canvas(self) -> bool:
        """Tell whether Canvas named the work: no other LMS marks it late or numbers uploads."""
        return self.late or self.order.isdigit()

    @property
    def rank(self) -> str:
        """Sort dated attempts. Canvas lets an old file be sent again, so its mark comes first."""
        return f"{self.late:d}{self.order}"

    @property
    def commit_time(self) -> str:
        """Return the time that --commit-times gave, in UTC. An LMS's comes with an order."""
        return "" if self.order else self.download_time

    @property
    def is_from_moodle(self) -> bool:
        return "_assignsubmission_" in self.origin

    @property
    def is_marked_late(self) -> bool:
        return self.late and not self.in_time

    def with_earliest_time(self, other: Attempt) -> Attempt:
        """Take the earlier times of this attempt and another that has the same graded files."""
        is_another_upload = bool(self.order and other.order) and self.order != other.order
        return replace(
            self,
            date=_earliest(self.date, other.date) or None,
            in_time=self.in_time or other.in_time,
            download_time=_earliest(self.download_time, other.download_time),
            given_time=_earliest(self.given_time, other.given_time),
            repeats=self.repeats or other.repeats or is_another_upload,
        )


@dataclass(frozen=True)
class History:
    """A history holds what matters about a student's attempts that do not count."""

    replaced_digests: tuple[str, ...] = ()
    """These identify the other sources that the student has handed in."""
    passed_over: tuple[str, ...] = ()
    """These are hashes of the student's other attempts that have been seen."""
    replaced_time: str = ""
    """This is the hand-in time of the attempt that the present one replaced."""
    replaced_late: bool = False
    """The present attempt replaced one that was marked late and had no time."""
    left_out: tuple[str, ...] = ()
    """These files were graded in an earlier attempt, and the present one lacks them."""


def _earliest(*times: str | None) -> str:
    return min(filter(None, times), default="")
