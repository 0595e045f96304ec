"""Refuse some system calls to commands, and note which of them a command asks for."""

from __future__ import annotations

import ctypes
import errno
import os
import select
import struct

from . import kernel
from .launcher import must

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from .rlimits import Rlimits

    Rule = tuple[int, int, int, int]
    """An instruction is an operation, how many to skip if true and if false, and an operand."""

_ALWAYS_REFUSED = {
    # Calls that the filter would not see.
    "io_uring_setup": (425, 425),
    # Memory that no process would be charged for.
    "memfd_create": (319, 279),
    # Slowing the runner down, or making a program look starved.
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    # Parts of the kernel that coursework has no use for.
    "unshare": (272, 97),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_CALLS = {
    **_ALWAYS_REFUSED,
    "clone": (56, 220),
    "clone3": (435, 435),
    "ioctl": (16, 29),
    "mq_open": (240, 180),
    "msgget": (68, 186),
    "prlimit": (302, 261),
    "ptrace": (101, 117),
    "seccomp": (317, 277),
    "semget": (64, 190),
    "shmget": (29, 194),
    "socket": (41, 198),
    "vfork": (58, 0x3FFFFFFF),  # ARM has none
}
_NUMBERS = {name: numbers[kernel.COLUMN or 0] for name, numbers in _CALLS.items()}
_NAMES = {number: name for name, number in _NUMBERS.items()}
_ARCHITECTURE = (0xC000003E, 0xC00000B7)[kernel.COLUMN or 0]

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _ANSWER = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_ALLOW, _ASK = (_ANSWER, 0, 0, 0x7FFF0000), (_ANSWER, 0, 0, 0x7FC00000)
_KILL = (_ANSWER, 0, 0, 0x80000000)
_UNIX, _INTERNET, _NETLINK = 1, (2, 10), 16
_STREAM_OR_DATAGRAM, _DEFAULT_TCP_OR_UDP = (1, 2), (0, 6, 17)
_GET_TERMINAL_MODES = (0x5401, 0x802C542A)
_UNHEARD = (b"unshare\0", b"\0clone\0", b"\0syscall\0", b"setrlimit", b"prlimit")
_IMPORTS_BYTES = 1 << 18
"""The names that a program imports lie this near its start."""

_SET_FILTER, _WITH_LISTENER, _CONTINUE = 1, 8, 1
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_QUESTION, _REPLY = struct.Struct("QIIiIQQQQ24x"), struct.Struct("QqiI")


class Filter:
    """A filter is assembled once, for all the commands of one kind.

    Calls that are `withheld` are refused too. The name "loopback" stands for TCP and UDP.
    In an `observed` run, a refused call ends the process with SIGSYS. That alone takes precedence
    over an outer filter, such as Docker's, which refuses some calls before a listener hears them.
    Such a run also has each new thread or process, and each use of its limits, held up.
    """

    def __init__(self, withheld: Collection[str], on_terminal: bool, observed: bool) -> None:
        refuse, notice = (_KILL, _ASK) if observed else (_ASK, _ALLOW)
        heard = _Program(_rules(withheld, on_terminal, refuse, notice))
        unheard = _Program(_rules(withheld, on_terminal, _fail(errno.EPERM), _ALLOW))
        self._alive = heard, unheard
        self.heard = must("syscall", _NUMBERS["seccomp"], _SET_FILTER, _WITH_LISTENER, heard.header)
        """This call filters a process, and opens a descriptor for a `Listener`."""
        self.unheard = must("prctl", kernel.SET_SECCOMP, 2, unheard.header)
        """This one also works before Linux 5.0, and inside another listener's sandbox."""


def may_go_unheard(program: bytes) -> bool:
    """Say whether a program imports a way to make calls that Docker or the kernel refuses."""
    return any(program.find(name, 0, _IMPORTS_BYTES) > 0 for name in _UNHEARD)


class _Program:
    def __init__(self, rules: list[Rule]) -> None:
        packed = b"".join(struct.pack("HBBI", *rule) for rule in rules)
        self._code = ctypes.create_string_buffer(packed)
        self.header = struct.pack("HP", len(rules), ctypes.addressof(self._code))


def _rules(withheld: Collection[str], on_terminal: bool, refuse: Rule, notice: Rule) -> list[Rule]:
    unknown = _fail(errno.ENOSYS)
    protocols = [_argument(2), *_when(_DEFAULT_TCP_OR_UDP, _ALLOW), refuse]
    internet = [_argument(1), (_AND, 0, 0, 0xF), *_when(_STREAM_OR_DATAGRAM, *protocols), refuse]
    bodies = {
        "socket": [
            _argument(0),
            *_when([_UNIX], _ALLOW),
            *_when([_NETLINK], _argument(2), *_when([0], _ALLOW), refuse),  # for getaddrinfo
            *_when(() if "loopback" in withheld else _INTERNET, *internet),
            refuse,
        ],
        # A filter cannot read clone3's flags; the C library then falls back to clone.
        "clone3": [unknown],
        "clone": [_argument(0), (_IF_ANY_BIT, 0, 1, kernel.NEW_USERS), refuse, notice],
        "vfork": [notice],
        # Request 0 would make the runner its tracer.
        "ptrace": [_argument(0), *_when([0], refuse), _ALLOW],
        # With a pid, prlimit could lower the limits of a runner that has the same uid.
        "prlimit": [_argument(0), *_when([0], notice), refuse],
        **{name: [refuse] for name in (*_ALWAYS_REFUSED, *withheld) if name in _NUMBERS},
    }
    if on_terminal:
        # This makes isatty(1) false, so `ls` and its like print as they would to a file. The C
        # library knows a terminal by its device number, and still flushes each line.
        requests = [_argument(1), *_when(_GET_TERMINAL_MODES, _fail(errno.ENOTTY)), _ALLOW]
        bodies["ioctl"] = [_argument(0), *_when([1], *requests), _ALLOW]
    rules = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, _ARCHITECTURE), unknown]
    rules += [(_LOAD, 0, 0, 0), (_IF_AT_LEAST, 0, 1, 0x40000000), unknown]  # the x32 table
    for name, body in bodies.items():
        rules += _when([_NUMBERS[name]], *body)
    return [*rules, _ALLOW]


def _when(values: Collection[int], *body: Rule) -> list[Rule]:
    """Follow `body`, which ends in an answer, if what was last loaded is one of `values`."""
    return [rule for value in values for rule in ((_IF_EQUAL, 0, len(body), value), *body)]


def _argument(index: int) -> Rule:
    return _LOAD, 0, 0, 16 + 8 * index


def _fail(number: int) -> Rule:
    return _ANSWER, 0, 0, 0x50000 | number


class Listener:
    """A listener answers the calls that the filter holds up, and notes those that it refuses.

    In an observed run, each new thread and process waits until `starting` has been given the pid
    of its parent, and each new resource limit is compared with the command's `limits`.
    """

    def __init__(self, descriptor: int, starting: Callable[[int], None], limits: Rlimits) -> None:
        self.descriptor, self._starting, self._limits = descriptor, starting, limits
        self.refused: set[str] = set()
        self._waiting = select.poll()
        self._waiting.register(descriptor, select.POLLIN)

    def answer(self) -> bool:
        """Answer a call if one waits, and say whether more may come."""
        events = dict(self._waiting.poll(0)).get(self.descriptor, 0)
        if events & select.POLLIN:
            try:
                self._answer()
            except OSError:  # the caller has been interrupted or killed
                return True
        return not events & select.POLLHUP

    def _answer(self) -> None:
        question = ctypes.create_string_buffer(_QUESTION.size)
        kernel.call("ioctl", self.descriptor, _RECEIVE, question)
        key, pid, _, number, _, _, first, second, third = _QUESTION.unpack(question.raw)
        name = _NAMES[number]
        reply = _REPLY.pack(key, 0, 0, _CONTINUE)
        if name == "vfork" or (name == "clone" and not first & kernel.NEW_USERS):
            self._starting(pid)
        elif name == "prlimit" and not first:
            if self._limits.are_exceeded_by(pid, second, third):
                self.refused.add("setrlimit")
        else:
            self.refused.add(name)
            reply = _REPLY.pack(key, 0, -errno.EPERM, 0)
        kernel.call("ioctl", self.descriptor, _SEND, reply)

    def close(self) -> None:
        os.close(self.descriptor)
