"""Say why a program died, for someone who has not yet met a signal."""

from __future__ import annotations

import re

from grader.cpp.language import Language
from grader.cpp.probe.calls import Calls, Flag
from grader.model import Finding
from grader.sandbox.execution import Execution
from grader.sandbox.limits import Limits, size_text
from grader.text.shown import clip

# Linux's numbers, since that is where the program ran, whatever this machine is.
ABORT, SEGMENTATION_FAULT, FILE_TOO_LARGE = 6, 11, 25

_SENT = "something in the program sent that signal; look for raise(), kill() or alarm()"
_SIGNALS = {
    4: ("ran into an illegal instruction (SIGILL)", ""),
    5: ("hit a trap (SIGTRAP)", ""),
    ABORT: ("aborted (SIGABRT)", ""),
    7: ("used an impossible address (bus error, SIGBUS)", ""),
    8: (
        "divided by zero, or overflowed a division (SIGFPE)",
        "check the right-hand side of each / and % on integers",
    ),
    9: ("was killed (SIGKILL)", "it either sent that signal itself or exhausted the memory"),
    SEGMENTATION_FAULT: ("used memory that is not its own (segmentation fault)", ""),
    13: (
        "wrote to a pipe that nothing reads (SIGPIPE)",
        "check that its reader has not closed or ended",
    ),
    31: ("made a system call that does not exist (SIGSYS)", ""),
}
"""A signal that has many causes gets no hint, since any list of them would mislead someone."""
RECURSION_HINT = (
    "check that the base case can be reached, and that each call moves towards it; if so, the "
    "input needs too many calls"
)
_NAMES = {
    1: "a hang-up signal (SIGHUP)",
    2: "an interrupt (SIGINT)",
    3: "a request to quit (SIGQUIT)",
    10: "a user signal (SIGUSR1)",
    12: "a user signal (SIGUSR2)",
    14: "an alarm (SIGALRM)",
    15: "a request to terminate (SIGTERM)",
    24: "a processor-time signal (SIGXCPU)",
}
_EXCEPTION = re.compile(rb"throwing an instance of '([^\n]{1,200})'\n(?:  what\(\):  (.*))?")
_ASSERTION = re.compile(rb": ([\w./-]{1,300}):(\d{1,7}): [^\n]{0,300}Assertion `(.{1,300})' failed")
_BAD_INDEX = re.compile(rb"\w+::\w+: __\w+ \(which is (\d{1,20})\) >=? .*\(which is (\d{1,20})\)")
_LIBRARY_THROWS = (
    (rb"std::invalid_argument sto[a-z]+", "the text is empty, or does not start with a number"),
    (rb"std::out_of_range sto[a-z]+", "the number in the text is too large for its type"),
    (rb"std::out_of_range (_Map_base|(unordered_)?map)::at", "the key is not in the map"),
    (rb"std::(length_error|bad_array_new_length) .*", "a size is negative, or far too large"),
    (rb"std::logic_error basic_string:.* null .*", "a string was made from 0 or a null pointer"),
)
_HEAP_DAMAGE = re.compile(rb"^(?:free|malloc|munmap_chunk)\(\): |^double free|^corrupted ", re.M)


def explain_crash(run: Execution, calls: Calls, limits: Limits, language: Language) -> Finding:
    if Flag.STACK_OVERFLOW in calls.flags:
        return _stack_overflow(calls, limits, language)
    if run.status == ABORT and (finding := _abort(run.stderr[-4096:])):
        return finding
    name = _NAMES.get(run.status, f"signal {run.status}")
    what, hint = _SIGNALS.get(run.status, (f"was ended by {name}", _SENT))
    return Finding("crash", f"the program {what}", hint)


def _stack_overflow(calls: Calls, limits: Limits, language: Language) -> Finding:
    message = f"the program ran out of stack space ({size_text(limits.stack_bytes)})"
    deepest = max(calls.functions, key=lambda function: function.depth, default=None)
    if deepest and deepest.depth > 100:
        return Finding("crash", f"{message}: {deepest.name} kept calling itself", RECURSION_HINT)
    hint = f"check how deep the calls go, and use {language.large_array} for a large local array"
    return Finding("crash", message, hint)


def _abort(stderr: bytes) -> Finding | None:
    if thrown := _EXCEPTION.search(stderr):
        return _uncaught(thrown[1], thrown[2] or b"")
    if failed := _ASSERTION.search(stderr):
        return Finding(
            "crash",
            f"the program stopped because assert({clip(failed[3])}) was false",
            file=failed[1].decode(),
            line=int(failed[2]),
        )
    if b"stack smashing detected" in stderr:
        return Finding("crash", "the program wrote past the end of a local array")
    if _HEAP_DAMAGE.search(stderr):
        message = "the program freed memory twice or wrongly, or wrote outside it"
        return Finding("crash", message)
    return None


def _uncaught(kind: bytes, what: bytes) -> Finding:
    """Describe an uncaught exception, putting the library's own words into plainer ones."""
    said, hint = clip(what, 150), "fix what makes it throw, or catch it with `try` and `catch`"
    if bad := _BAD_INDEX.match(what):
        index, size = int(bad[1]), int(bad[2])
        index = index - (1 << 64) if index >= 1 << 63 else index  # it was negative
        said = f"index {index:,} was asked for, but the size is {size:,}"
        hint = "indexes start at 0, so the last is one less than the size"
        if index == -1 and b"string" in what:
            hint = "-1 is also string::npos, which find() returns when it finds nothing"
    plain = (text for pattern, text in _LIBRARY_THROWS if re.fullmatch(pattern, kind + b" " + what))
    said = next(plain, said)
    message = f"the program threw {clip(kind)}, and nothing caught it"
    return Finding("crash", message, hint, detail=(said,) if said else ())
