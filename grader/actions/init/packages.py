"""Name the Debian packages of the libraries and tools that a project does not carry."""

from __future__ import annotations

import re
from collections.abc import Iterable
from posixpath import basename

from grader.actions.init.project import Project
from grader.cpp import syntax

TOOLS = ("pkg-config", "flex", "bison")
"""Each of these tools has a package of its own name."""

_HEADERS = {
    r"gtest/.+": "libgtest-dev",
    r"gmock/.+": "libgmock-dev",
    r"catch2/.+": "catch2",
    r"catch\.hpp": "catch",
    r"(doctest/)?doctest\.h": "doctest-dev",
    r"boost/test/.+": "libboost-test-dev",
    r"boost/(?!test/).+": "libboost-dev",
    r"check\.h": "check",
    r"cmocka\.h": "libcmocka-dev",
    r"CUnit/.+": "libcunit1-dev",
    r"CppUTest(Ext)?/.+": "libcpputest-dev",
    r"cppunit/.+": "libcppunit-dev",
    r"criterion/.+": "libcriterion-dev",
    r"readline/.+": "libreadline-dev",
    r"n?curses\.h": "libncurses-dev",
    r"zlib\.h": "zlib1g-dev",
    r"png\.h": "libpng-dev",
    r"gmp(xx)?\.h": "libgmp-dev",
    r"fmt/.+": "libfmt-dev",
    r"expat\.h": "libexpat1-dev",
    r"sqlite3\.h": "libsqlite3-dev",
    r"openssl/.+": "libssl-dev",
    r"gsl/gsl_.+": "libgsl-dev",
    r"nlohmann/.+": "nlohmann-json3-dev",
}
_CLANG = r"clang(?:\+\+)?(-\d+)?"


def of_code(names: Iterable[str], project: Project) -> set[str]:
    """List the packages of the headers that some files may include, and that the project lacks."""
    code = (project.text(name) for name in names if syntax.is_code(name))
    included = {each.name for text in code for each in syntax.includes(text)}
    return _of_headers(each for each in included if not syntax.files_ending_in(each, project.files))


def of_system_files(paths: Iterable[str]) -> set[str]:
    """List the packages of the system's headers that a build has read."""
    return _of_headers(path.rpartition("/include/")[2] for path in paths)


def _of_headers(headers: Iterable[str]) -> set[str]:
    return {_HEADERS[form] for each in headers for form in _HEADERS if re.fullmatch(form, each)}


def of_tools(paths: Iterable[str]) -> set[str]:
    names = set(map(basename, paths))
    clangs = filter(None, (re.fullmatch(_CLANG, name) for name in names))
    return {*names.intersection(TOOLS), *(f"clang{each[1] or ''}" for each in clangs)}


def missed_in(log: str) -> set[str]:
    """List the packages of the tools that a build's log says it could not find."""
    missed = re.findall(
        r"([\w+.-]+):?\s+(?:No such file|(?:[Cc]ommand )?not found|is not a full)", log
    )
    return of_tools([*missed, *(["pkg-config"] if "NOT find PkgConfig" in log else [])])


class Lacking(Exception):
    """The build needs packages that the sandbox was opened without."""

    def __init__(self, packages: Iterable[str]) -> None:
        self.packages = frozenset(packages)
