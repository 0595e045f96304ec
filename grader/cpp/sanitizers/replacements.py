"""Keep the sanitizers apart from what a program defines under the names of library functions.

They are our addition, so they must not call a student's `open`, or start up on their `malloc`.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from importlib import resources

from grader.cpp.tracing.frames import answer, inspection
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Build, Request

_FOLDER = ".grader"  # where build/wrapper.sh finds a file that is linked
_LIST = "readelf --wide --dyn-syms"
_LIBC = "symbols of the C library"
_DEFINED = re.compile(r"^ *\d+: \w+ +\w+ (\w+) +(\w+) +\w+ .*?\d+ (\w+)(@.*)?$", re.M)
_OPERATOR = re.compile(r"_Z(?:n[wa]m|d[la]Pvm?)(?:RKSt9nothrow_t)?")
_CLANG = re.compile(r"/clang(\+\+)?(-[\d.]+)?$")
_ALLOCATOR = {"malloc", "calloc", "realloc", "free"}


def list_symbols(trial: Trial, build: Build) -> Iterator[Request]:
    """Ask what a sanitized program, and each library that was built for it, offers the loader."""
    yield inspection(_of_program(build), build.id, *_LIST.split())
    if libraries := build.target.libraries:
        script = f"{_LIST} {shlex.join(libraries)}"
        yield inspection(_of_libraries(build), build.id, "sh", "-c", script)
    names = _exported(trial, _of_program(build)) | _exported(trial, _of_libraries(build))
    if _LIBC not in trial.evidence and not all(name.startswith("_") for name in names):
        script = f'{_LIST} "$(g++ -print-file-name=libc.so.6)"'
        yield inspection(_LIBC, build.id, "sh", "-c", script)
    clang = next(filter(_CLANG.search, build.target.system_files), None)
    if clang and _namesakes(trial, build):
        yield inspection(_of_clang(build), build.id, clang, "-print-runtime-dir")


def kept_apart(trial: Trial, build: Build, name: str) -> Build | None:
    """Describe a sanitized build again, if what the program defines calls for other linking."""
    added, flags = {}, build.link_flags
    if (folder := trial.evidence.get(_of_clang(build))) and folder.succeeded:
        # Linked into the program, clang's sanitizer would see even its local names.
        flags += ("-shared-libsan", f"-Wl,-rpath,{os.fsdecode(folder.stdout).strip()}")
    if namesakes := _namesakes(trial, build):
        script = f"VERSION {{ {{ local: {'; '.join(namesakes)}; }}; }}\n"
        added[f"{_FOLDER}/namesakes.ld"] = script.encode()
    if operators := sorted(filter(_OPERATOR.fullmatch, _exported(trial, _of_program(build)))):
        own = "".join(f"#define OWN_{each}\n" for each in operators).encode()
        others = resources.files(__package__).joinpath("operators.cpp").read_bytes()
        added[f"{_FOLDER}/operators.cpp"] = own + others
    if not added:
        return None
    return replace(build, id=name, files={**build.files, **added}, link_flags=(*flags, *added))


def misleading(trial: Trial, build: Build) -> str:
    """Name a function of the program's that can make the sanitizers object to right code.

    They cannot see into another allocator's heap, and they stand in for a library's functions.
    """
    allocator = _exported(trial, _of_program(build)) & _ALLOCATOR
    shadowed = _exported(trial, _of_libraries(build)) & _libc_functions(trial)
    return min(allocator | shadowed, default="")


def _namesakes(trial: Trial, build: Build) -> list[str]:
    return sorted(_exported(trial, _of_program(build)) & _libc_functions(trial))


def _exported(trial: Trial, listing: str) -> set[str]:
    """Read a listing's names, less the weak ones of the sanitizer that clang links in."""
    found = _DEFINED.findall(answer(trial, listing)) if listing in trial.evidence else []
    has_sanitizer = any(name == "__asan_init" for _, _, name, _ in found)
    return {
        name
        for _, binding, name, version in found
        if not (version or (has_sanitizer and binding == "WEAK"))
    }


def _libc_functions(trial: Trial) -> set[str]:
    """List the functions alone, since a program may mean to share a variable such as `optarg`."""
    found = _DEFINED.findall(answer(trial, _LIBC)) if _LIBC in trial.evidence else []
    return {name for kind, _, name, _ in found if kind.endswith("FUNC") and name[0] != "_"}


def _of_program(build: Build) -> str:
    return f"symbols of {build.id}"


def _of_libraries(build: Build) -> str:
    return f"symbols of the libraries of {build.id}"


def _of_clang(build: Build) -> str:
    return f"folder of the sanitizers of {build.id}"
