"""Archives whose bytes depend on their contents alone."""

from __future__ import annotations

import io
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

FEEDBACK = "feedback.txt"

_OURS = b"grader feedback"


def zipped(files: Mapping[str, bytes], *, compress: bool = True) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = _OURS
        for name in sorted(files):
            info = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            info.create_system, info.external_attr = 3, 0o100644 << 16  # an ordinary Unix file
            archive.writestr(info, files[name], zipfile.ZIP_DEFLATED if compress else None)
    return data.getvalue()


def tarred(name: str, contents: bytes) -> bytes:
    data, info = io.BytesIO(), tarfile.TarInfo(name)
    info.size, info.mtime = len(contents), 946_684_800
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.addfile(info, io.BytesIO(contents))
    return data.getvalue()


def may_replace(path: Path) -> bool:
    """An earlier zip of ours may go. Any other file could be the download."""
    if not path.is_file():
        return not path.exists()
    data = path.read_bytes()
    return not data or data.endswith(_OURS)
