"""Read what Moodle's worksheet says of a student's work, and how its downloads name a group."""

from __future__ import annotations

import re
import time
import unicodedata

from grader.text.times import read_time

EXTENSION = re.compile(r"Extension granted until: *(.{0,80}?) *(?: -|$)", re.IGNORECASE)

# A download escapes a name as HTML, and then drops what a file's name may not have.
_DROPPED = re.compile(r"""(?:amp|lt|gt|quot|#0?39);|[&<>"'`|:\\/]""")


def group_key(name: str) -> str:
    """Reduce a group's name to what the worksheet's `R&D` and the download's `Ramp;D` share."""
    name = _DROPPED.sub("", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(name.replace("_", " ").split())


def awaited(status: str, modified: str, due: str) -> str:
    """Say why a student may not be given 0 for missing work, going by three cells of their row."""
    if not status.casefold().startswith("no submission"):
        return status.partition(" - ")[0] or (
            f"handed in {modified}" if modified.strip("-") else ""
        )
    for text in (*EXTENSION.findall(status), due):
        if text.strip("-") and not _has_passed(text):
            return f"not due until {text}"
    return ""


def _has_passed(text: str) -> bool:
    """Tell whether a time is surely past. The worksheet names no zone, so it is this machine's."""
    when = read_time(text)
    return when is not None and when.replace(tzinfo=None).timetuple()[:6] < time.localtime()[:6]
