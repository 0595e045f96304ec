"""Look for an assignment's Debian packages on this machine, where we never install anything."""

from __future__ import annotations

import shutil
import subprocess
from collections.abc import Sequence


def missing_packages(packages: Sequence[str]) -> list[str] | None:
    """List the packages that this machine lacks, or return None if it has no dpkg to ask."""
    if not packages:
        return []
    if not (query := shutil.which("dpkg-query")):
        return None
    fields = "--showformat=${db:Status-Status} ${Package}, ${Provides}\n"
    listing = subprocess.run([query, "--show", fields], capture_output=True, check=False).stdout
    lines = (line.partition(" ") for line in listing.decode(errors="replace").splitlines())
    entries = ", ".join(names for status, _, names in lines if status == "installed")
    present = {entry.partition(" ")[0] for entry in entries.split(", ")}
    return [name for name in packages if name not in present]


def lacking(packages: Sequence[str]) -> tuple[str, str] | None:
    """Say which packages this machine lacks or may lack, and give a hint."""
    if (missing := missing_packages(packages)) == []:
        return None
    names = missing or packages
    needs = f"the assignment needs Debian's {', '.join(names)}"
    if missing is None:
        return f"{needs}, which this machine may lack", "install the like, or use --sandbox docker"
    hint = f"sudo apt install {' '.join(names)}, or use --sandbox docker"
    return f"{needs}, which this machine lacks", hint
