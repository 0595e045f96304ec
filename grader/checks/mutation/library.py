"""The reference's units as a shared library, so that a variant costs a student no build.

Tests are linked to a copy that has no code in it, and get a variant's own as they start.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from grader.assignment.definition import Files
from grader.assignment.targets import Target
from grader.build.inspection import Inspector
from grader.build.log import first_error, plain_log
from grader.build.record import read_record
from grader.build.step import OWN_FOLDER
from grader.build.stubs import stub_step
from grader.errors import GraderFault
from grader.sandbox.execution import Execution
from grader.sandbox.limits import MIB
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import step
from grader.text.shown import clip, decode

LOADED = ".reference.so"
"""A run has the library under this name."""
HOLLOW = f"{OWN_FOLDER}/reference.so"
"""A build has the copy without code under this name."""

_ASSEMBLY = ("-S", "-o", "-", "-fPIC", "-fvisibility=default")
_UNWANTED = ("-g*", "-flto*", "--coverage", "-fprofile*", "-ftest-coverage", "-pg")
_LINKING = ("-shared", "-s", f"-Wl,-soname,./{LOADED},--build-id=none,-Bsymbolic-functions")
_LIBRARY_BYTES = 64 * MIB
_PROGRAM_BITS = 1  # the type of an ELF section that holds code or data


class DoesNotBuild(Exception):
    """Its text is the first error."""


@dataclass(frozen=True)
class Compiled:
    assembly: Mapping[str, str]
    linker: tuple[str, ...] = ()
    """This is the compiler, with the flags that choose its machine and its C++ library."""

    @property
    def symbols(self) -> set[str]:
        return {*re.findall(r"^\s*\.globa?l\s+(\S+)", "\n".join(self.assembly.values()), re.M)}


def compiled(
    inspector: Inspector, target: Target, files: Files, units: Collection[str], flags: Sequence[str]
) -> Compiled:
    """Compile `files` as the build would, but for its warnings, and keep what `units` become."""
    toolchain = inspector.sandbox.toolchain
    ask = (*toolchain.levelling_flags, *flags, *_ASSEMBLY)
    asked = stub_step(inspector.assignment, target, files, toolchain, ask, ("-fno-sanitize=all",))
    environment = asked["environment"]
    environment["GRADER_DROP"] = "\n".join((environment["GRADER_DROP"], *_UNWANTED))
    environment |= {"GRADER_MAKE_FLAGS": "-i", "GRADER_ASK_ALOUD": "yes"}
    asked["keep"] = None
    done = _execute(inspector, asked)
    record = read_record(done.succeeded, done.stdout, done.stderr, asked["files"])
    error = first_error(plain_log(record.log, files))
    if error and error[0]:
        raise DoesNotBuild(clip(error[1], 300))
    calls = {unit: call for call in record.calls for unit in call.answers if unit in units}
    for unit in units:
        if unit not in calls or ".note.GNU-stack" not in calls[unit].answers[unit]:
            raise GraderFault(f"the compiler did not finish the reference's {unit}")
    if not calls:
        return Compiled({})
    last = max(calls.values(), key=lambda call: "++" in call.compiler)
    kept = (flag for flag in last.flags if flag.startswith(("-m", "-stdlib=", "-pthread")))
    return Compiled({n: call.answers[n] for n, call in calls.items()}, (last.compiler, *kept))


def linked(inspector: Inspector, code: Compiled, is_whole: bool) -> bytes:
    """Link a library. If it `is_whole`, it may need nothing but the standard libraries."""
    files = {f"{n}.s": code.assembly[unit] for n, unit in enumerate(sorted(code.assembly))}
    command = [*code.linker, *_LINKING, *["-Wl,-z,defs"] * is_whole, *files, "-lm", "-o", LOADED]
    asked = step(command, inspector.sandbox.toolchain, inspector.assignment.build_limits)
    asked["files"] = {name: text.encode(errors="surrogateescape") for name, text in files.items()}
    asked["fetch"], asked["output_bytes"], asked["streams"] = [LOADED], _LIBRARY_BYTES, "log"
    done = _execute(inspector, asked)
    if done.succeeded:
        return done.fetched[LOADED]
    if error := re.search(
        r"(undefined (reference|symbol)|multiple definition).*", decode(done.stdout)
    ):
        raise DoesNotBuild(clip(error[0], 300))
    raise GraderFault(f"the reference could not be made a library: {clip(done.stdout, 300)}")


def hollow(library: bytes) -> bytes:
    """Erase the code and the data of an ELF library, which leaves what a linker needs."""
    order = "<>"[library[5] - 1]
    is_wide = library[4] == 2
    header, section = ("40xQ10xHH", "4xI16xQQ") if is_wide else ("32xI10xHH", "4xI8xII")
    start, size, count = struct.unpack_from(order + header, library)
    erased = bytearray(library)
    for at in range(start, start + size * count, size):
        kind, offset, length = struct.unpack_from(order + section, library, at)
        if kind == _PROGRAM_BITS:
            erased[offset : offset + length] = bytes(length)
    return bytes(erased)


def link_flags(target: Target, library: bytes) -> tuple[str, ...]:
    """List the flags that link a target to the library, and give that what it needs in turn."""
    made = (name for name in (*target.products, *target.objects) if name.endswith(".a"))
    archives = (f"{OWN_FOLDER}/../{name}" for name in made)
    # A linker takes from a library only what the files before it need.
    named = (flag for flag in target.link_flags if re.match(r"-l.", flag))
    libraries = (re.sub(r"^-l:(?=/)", "", flag) for flag in named)
    # The sandbox leaves room for the stacks of threads if a program names this function.
    threads = re.search(rb"pthread_create|_M_start_thread|thrd_create", library)
    return ("-rdynamic", HOLLOW, *archives, *libraries, *["-Wl,-u,pthread_create"] * bool(threads))


def _execute(inspector: Inspector, asked: Step) -> Execution:
    done = inspector.sandbox.execute(asked)
    if done.ending != "exited":
        problem = f"the build of the reference was stopped ({done.ending})"
        raise GraderFault(problem, "run the same command again, or raise [limits.build]")
    return done
