"""Track what a session's commands share beyond their folder, and clear it after each of them."""

from __future__ import annotations

import os
import pwd
import stat

from . import WRITABLE, account, folder, ipc, network, processes
from .launcher import Launcher
from .opens import Opens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protocol import Setup

QUEUES = "/dev/mqueue"
_TEMPORARY = ("/tmp", "/var/tmp", "/run/lock")


class Machine:
    """This is the machine as commands see it.

    It is `isolated` if its network and its System V objects are the session's alone. Its POSIX
    message queues are listed in the folder `queues`, if anywhere.
    """

    def __init__(self, setup: Setup, isolated: bool, queues: str = QUEUES) -> None:
        self._setup = setup
        self.launcher = Launcher(setup["runtime"])
        self._uid = setup["user"] or os.geteuid()
        self.has_network = isolated and network.is_ready()
        self._name = account.NAME if isolated else _name_of(self._uid)
        self.withheld = [] if self.has_network else ["loopback"]
        """Commands are refused these, since we could not keep them apart or clear them away."""
        if not ipc.can_be_listed():
            self.withheld += ipc.CALLS
        shared = ["/dev/shm"]
        if queues != QUEUES or os.path.ismount(QUEUES):
            shared.append(queues)
        else:
            self.withheld.append("mq_open")
        if os.getpid() == 1:
            shared.append("/var/tmp")
        elif setup["user"]:  # only a spare uid tells whose a file there is
            shared += _TEMPORARY
        self._shared = [path for path in shared if os.access(path, os.R_OK)]
        self._unroutable = network.unroutable() if self.has_network else 0
        self._old_paths, self._old_objects = self._paths(), ipc.made_by(self._uid)

    def begin(self) -> None:
        """Note what is there before a command starts."""
        if os.getpid() != 1:  # or else it is as `clear` left it
            self._old_paths, self._old_objects = self._paths(), ipc.made_by(self._uid)
        self._lookups = Opens([] if self._name else ["/etc/passwd"])

    def environment(self) -> dict[str, str]:
        return account.environment(self._name or account.NAME, self._setup["home"])

    def object_bytes(self) -> int:
        """Add up the memory in the command's System V objects."""
        return sum(map(ipc.size, self._new_objects().values()))

    def refused(self) -> set[str]:
        """Name what the command has been refused, as far as the machine's own state shows."""
        found = set()
        if self.has_network and (count := network.unroutable()) > self._unroutable:
            self._unroutable = count
            found.add("network")
        if self._lookups.close():
            found.add("user")
        on_host = (self._setup["scratch"], self._setup["home"], "/dev/shm")
        if any(map(folder.is_full, WRITABLE if os.getpid() == 1 else on_host)):
            found.add("space")
        return found

    def clear(self) -> None:
        """Remove what the command has left, but nothing that another program is using."""
        for key, row in self._new_objects().items():
            if not row.get("nattch"):
                with processes.As(self._setup["user"]):
                    ipc.remove(*key)
        for path in self._shared if os.getpid() == 1 else ():
            folder.reclaim(path, 0o1777)
        for path in filter(self._is_leftover, self._paths() - self._old_paths):
            folder.remove(path)

    def _new_objects(self) -> dict[tuple[str, int], dict[str, int]]:
        found = ipc.made_by(self._uid)
        return {key: row for key, row in found.items() if key not in self._old_objects}

    def _paths(self) -> set[str]:
        return {f"{parent}/{name}" for parent in self._shared for name in os.listdir(parent)}

    def _is_leftover(self, path: str) -> bool:
        try:
            details = os.lstat(path)
        except FileNotFoundError:  # another program's
            return False
        if details.st_uid == self._uid:
            return bool(self._setup["user"]) or not processes.have_mapped(details)
        # A link to root's file belongs to root, whoever made it.
        return (
            self._setup["dedicated"] and details.st_nlink > 1 and not stat.S_ISDIR(details.st_mode)
        )


def _name_of(uid: int) -> str | None:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:  # a spare uid, and the host's users are not ours to add to
        return None
