"""Takes from Python what Windows lacks, and tells the grader's own modules that they are there."""

import builtins
import os
import signal
import socket
import sys

MODULES = "fcntl grp pty pwd resource termios tty"
NAMES = {
    os: "chown fchmod fork geteuid getgid getuid killpg mkfifo nice O_NOFOLLOW O_NONBLOCK "
    "sched_getaffinity setsid statvfs sysconf uname wait",
    signal: "alarm SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT",
}


class Without:
    def __init__(self, module, names="", **instead):
        vars(self).update(instead, _module=module, _names=names.split())

    def __getattr__(self, name):
        if name in self._names:
            raise AttributeError(f"Windows has no {self._module.__name__}.{name}")
        return getattr(self._module, name)


SEEN = {module.__name__: Without(module, names) for module, names in NAMES.items()}
SEEN |= {"sys": Without(sys, platform="win32"), "socket": Without(socket, "AF_UNIX")}


def importing(name, globals=None, *rest, real=builtins.__import__, **more):
    """Libraries still see Linux, since they would otherwise call Windows itself."""
    if (globals or {}).get("__name__", "").startswith(("grader", "getpass")):
        if name in MODULES.split():
            raise ModuleNotFoundError(f"Windows has no {name}")
        if name in SEEN:
            return SEEN[name]
    return real(name, globals, *rest, **more)


builtins.__import__ = importing
