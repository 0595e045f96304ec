"""Write zips."""

from __future__ import annotations

import io
import stat
import zipfile
from collections.abc import Collection, Mapping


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
