"""Give commands a user with a name and a home, on a machine with a name."""

from __future__ import annotations

import os

from . import HOST
from .network import NAME_SERVER

NAME, SHELL = "student", "/bin/sh"
_LISTS = ("passwd", "group", "protocols", "services")
_PORTS = (("echo", 7), ("daytime", 13), ("ftp", 21), ("smtp", 25), ("http", 80), ("https", 443))


def entries(uid: int, gid: int, home: str) -> dict[str, str]:
    """Return the user's line of /etc/passwd, and that of /etc/group."""
    return {
        "passwd": f"{NAME}:x:{uid}:{gid}:Student:{home}:{SHELL}\n",
        "group": f"{NAME}:x:{gid}:\n",
    }


def etc_files(uid: int, gid: int, home: str) -> dict[str, str]:
    """Return the files of /etc in which the C library looks up users, hosts and ports."""
    own = entries(uid, gid, home)
    return {
        "passwd": f"{own['passwd']}root:x:0:0::/root:{SHELL}\nnobody:x:65534:65534::/:{SHELL}\n",
        "group": f"{own['group']}root:x:0:\nnogroup:x:65534:\n",
        "hosts": f"127.0.0.1 localhost {HOST}\n::1 ip6-localhost\n",
        "nsswitch.conf": "".join(f"{name}: files\n" for name in _LISTS) + "hosts: files dns\n",
        "protocols": "ip 0 IP\nicmp 1 ICMP\ntcp 6 TCP\nudp 17 UDP\n",
        "services": "".join(f"{name} {port}/tcp\n{name} {port}/udp\n" for name, port in _PORTS),
        "resolv.conf": f"nameserver {NAME_SERVER}\n",
    }


def environment(name: str, home: str) -> dict[str, str]:
    return {"USER": name, "LOGNAME": name, "HOME": home, "SHELL": SHELL, "PWD": os.getcwd()}
