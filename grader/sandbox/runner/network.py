"""Give commands a loopback of their own, and count their attempts to reach beyond it."""

from __future__ import annotations

import struct

from . import NETWORK_SETTINGS, kernel
from .kernel import socket

NAME_SERVER = "127.0.0.53"
_SET_FLAGS, _UP = 0x8914, 1
_NO_SUCH_NAME = b"\x81\x83"


class NameServer:
    """This tells a command that no other host exists, and notes that it asked for one."""

    def __init__(self) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._socket.bind((NAME_SERVER, 53))
        self.descriptor = self._socket.fileno()
        self.refused: set[str] = set()

    def answer(self) -> bool:
        """Answer a question, and say whether more may come."""
        self.refused.add("network")
        try:
            question, asker = self._socket.recvfrom(512)
            self._socket.sendto(question[:2] + _NO_SUCH_NAME + question[4:], asker)
        except OSError:  # the asker has gone
            pass
        return True

    def close(self) -> None:
        self._socket.close()


def start_loopback() -> None:
    """Set up a new network namespace as far as the kernel lets us. `is_ready` tells the rest."""
    try:
        plug = socket.socket()
        kernel.call("ioctl", plug.fileno(), _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
        plug.close()
    except OSError:
        return
    for name, value in NETWORK_SETTINGS.items():
        kernel.try_write(_path(name), value)


def is_ready() -> bool:
    found = {name: kernel.read(_path(name)).decode().strip() for name in NETWORK_SETTINGS}
    return found == NETWORK_SETTINGS


def _path(setting: str) -> str:
    return "/proc/sys/" + setting.replace(".", "/")


def unroutable() -> int:
    """Count the connections and packets so far that were meant for another machine."""
    rows = [line.split() for line in kernel.read("/proc/net/snmp").splitlines()[:2]]
    count = int(rows[1][rows[0].index(b"OutNoRoutes")]) if rows else 0
    if kernel.read("/proc/net/if_inet6"):  # or else even ::1 has no route
        count += int(kernel.read("/proc/net/snmp6").partition(b"Ip6OutNoRoutes")[2].split()[0])
    return count
