"""Tell whether a container is as good as new, once a session's processes and folder are gone.

We give commands nowhere else to write, but an engine or a base image may: with a volume, say.
"""

from __future__ import annotations

import os
import stat

from . import kernel

_MOST_ENTRIES = 5000


def none_left(user: int | None) -> bool:
    if not (user and kernel.CAN_FILTER):  # the filter is what refuses the kernel's keys
        return False
    points = (point for point in kernel.mount_points() if not point.startswith(("/proc", "/sys")))
    paths = [point for point in points if not os.statvfs(point).f_flag & os.ST_RDONLY]
    for path in paths:
        details = os.lstat(path)
        anyones = stat.S_ISREG(details.st_mode) and details.st_mode & stat.S_IWOTH
        if details.st_uid == user or anyones or len(paths) > _MOST_ENTRIES:
            return False
        if stat.S_ISDIR(details.st_mode):
            paths += (os.path.join(path, name) for name in os.listdir(path))
    return True
