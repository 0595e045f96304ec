"""Define a student, apart from any work or grade of theirs."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    id: str
    name: str | None = None
    aliases: tuple[str, ...] = ()
    """A gradebook may know the student by these other keys, such as an email address."""
    section: str = ""
    """This is the student's section, if a roster gives one."""
