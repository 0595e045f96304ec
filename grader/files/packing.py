"""Write zips, and list the Python libraries that one must carry to a machine with no pip."""

from __future__ import annotations

import io
import re
import stat
import zipfile
from collections.abc import Collection, Mapping
from importlib import metadata

from grader.errors import GraderFault

_OLDER_PYTHON = re.compile(r"""\s*python_(full_)?version\s*<=?\s*['"]3\.1\d[.\d]*['"]\s*""")


def zipped(
    members: Mapping[str, bytes],
    executable: Collection[str] = (),
    *,
    comment: bytes = b"",
    method: int = zipfile.ZIP_DEFLATED,
) -> bytes:
    """Zip files under a fixed date, so that equal inputs give equal zips."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = comment
        for name, content in members.items():
            entry = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, wherever it is made, or unzip ignores the mode
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(entry, content, method)
    return data.getvalue()


def library_files(library: metadata.Distribution) -> dict[str, bytes]:
    """Read a library's licence and its pure Python, which suits any machine."""
    files = {}
    for file in sorted(library.files or ()):
        if file.name.upper().startswith(("LICEN", "NOTICE", "COPYING")):
            files[f"licences/{library.name}/{'/'.join(file.parts[1:])}"] = file.read_binary()
        elif file.suffix in (".py", ".pem") and not {"..", "tests"} & set(file.parts):
            files[file.as_posix()] = file.read_binary()
    if not any(name.endswith(".py") for name in files):
        hint = "install the grader with pip, in a virtual environment"
        raise GraderFault(f"the installed {library.name} does not list its files", hint)
    return files


def needed_by(name: str, unused: Collection[str] = ()) -> list[metadata.Distribution]:
    """List the libraries that a package needs on Linux under Python 3.10, even indirectly."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [name]
    for wanted in waiting:
        try:
            found[wanted] = metadata.distribution(wanted)
        except metadata.PackageNotFoundError:
            raise GraderFault(f"{wanted} is not installed", "install the grader again") from None
        for requirement, _, marker in (r.partition(";") for r in found[wanted].requires or ()):
            more = re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")
            if more not in (*waiting, *unused) and (not marker or _OLDER_PYTHON.fullmatch(marker)):
                waiting.append(more)
    return [found[each] for each in sorted(waiting[1:])]
