"""Opening assignment.toml, and working out what an author meant by a key that it cannot have."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.assignment.bundled import SETTINGS_NAME
from grader.assignment.late import LATE_KEYS
from grader.files.settings import Table, closest, read_settings, suggestion

FORMAT_VERSION = 1

_Homes = Callable[[], Mapping[str, str]]

# These only choose a hint. What each table accepts is up to the code that reads it.
_HOMES = {
    "at the top of the file, above the first [table]": "format_version name title checker",
    "under [build]": "sources provided optional ignore packages compiler program",
    "under [limits.run]": "cpu_seconds wall_seconds memory_mib output_kib processes",
    "under [criteria.NAME]": "check points deduction deductions requires hidden extra_credit",
    "in an [[examples]] entry": "path score codes review",
    "under [late]": LATE_KEYS,
}
_OTHER_WORDS = {
    "arguments": "args argv",
    "cases": "test tests testcases",
    "comparison": "contains compare",
    "count": "cases number inputs",
    "cpu_seconds": "timeout time time_limit",
    "criteria": "rubric",
    "due": "deadline due_date due_at",
    "each": "folder directory dir glob pattern inputs",
    "environment": "env",
    "exit_status": "exit_code return_code returncode status",
    "documents": "document docs answers written reports writeup",
    "expected": "output stdout expected_output expected_stdout answer",
    "expected_file": "output_file stdout_file",
    "expected_stderr": "stderr",
    "extra_credit": "bonus extra",
    "generator": "generate",
    "grace_minutes": "grace grace_period",
    "hidden": "secret private",
    "ignore": "ignored exclude skip",
    "late": "lateness late_policy",
    "memory_mib": "memory memory_limit",
    "per_day": "penalty penalty_per_day",
    "points": "score max_score marks weight",
    "program": "target executable",
    "sources": "files",
    "stdin": "input",
    "stdin_file": "input_file",
    "text": "comment description message",
    "zero_after_days": "cutoff cutoff_days max_days",
    "zone": "timezone time_zone tz",
}
_FLAGS = ("flags", "cflags", "cxxflags", "std", "standard")


def read_top(folder: Path, more_homes: _Homes = dict) -> Table:
    """Read assignment.toml. `more_homes` gives the place of each key that the checks bring."""
    advise = partial(_meant, more_homes)
    return replace(read_settings(folder / SETTINGS_NAME, FORMAT_VERSION), advise=advise)


def _meant(more_homes: _Homes, table: Table, key: str, allowed: Collection[str]) -> str:
    word = key.casefold().replace("-", "_")
    names = [word, *(name for name, words in _OTHER_WORDS.items() if word in words.split())]
    if table.route == ("criteria",) and not closest(key, allowed):
        return f"give its kind with `check`, or call it one of: {', '.join(allowed)}"
    if here := [name for name in names if name in allowed]:
        return f"did you mean {here[0]}?"
    if word in _FLAGS:
        return "the compiler's flags go in the Makefile"
    if not table.route and word in ("run", "recursion"):
        limits = " or [limits.run]" if word == "run" else ""
        return f"did you mean [criteria.{word}]{limits}?"
    homes = {**_HOMES, **more_homes()}
    everywhere = " ".join(homes.values()).split()
    near = closest(key, [*allowed, *everywhere])
    name = next((name for name in names if name in everywhere), near)
    if name is None or name in allowed:
        return suggestion(key, allowed, "keys here")
    place = " or ".join(home for home, keys in homes.items() if name in keys.split())
    return f"`{key}` belongs {place}" if name == key else f"did you mean {name}? It belongs {place}"
