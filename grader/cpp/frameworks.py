"""Tell a unit-test framework's own code from the instructor's."""

from __future__ import annotations

import re
from collections.abc import Mapping

MACRO_PREFIXES = ("CATCH_", "DOCTEST_", "GTEST_", "GMOCK_", "GOOGLETEST_")
"""The frameworks keep these prefixes for their own macros, and for those that configure them."""
THE_TEST = "the test"
_PATH = re.compile(
    r"(?:^|/)(?:(?:catch2|doctest|gtest|gmock|googletest)/|(?:catch|doctest)\.h|catch_amalgamated)"
)
_OWN = re.compile(
    rb"define (?:DOCTEST_VERSION_MAJOR|INTERNAL_CATCH_TESTCASE)\b"
    rb"|Copyright Catch2 Authors|Copyright 20\d\d,? Google (?:Inc|LLC)"
)
_SAMPLE = re.compile(rb"^TEST(?:_[FP])?\(", re.M)
_TEST_FUNCTION = re.compile(r"DOCTEST_ANON_|C_A_T_C_H|CATCH2_INTERNAL_|_Test::TestBody$")
_OVERRUN = re.compile(rb'std::string\( "(:=\\0", 5|\\0", 3) \)')
_RUNNER = ("doctest::GraderContext::", "Catch::GraderSession::")  # from checks/suite/entry.py


def is_framework(source: bytes) -> bool:
    """Tell whether a source is a framework's. A test copied from Google's samples is not."""
    return bool(_OWN.search(source)) and (len(source) > 1 << 16 or not _SAMPLE.search(source))


def mended(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Correct Catch 1.5.2 to 1.5.5, which read past two strings as they parse their arguments."""
    faulty = (name for name, data in files.items() if _OVERRUN.search(data) and is_framework(data))
    return {name: _OVERRUN.sub(rb'std::string( "\1 - 2 )', files[name]) for name in faulty}


def is_framework_path(path: str) -> bool:
    """Say whether a path is one at which a framework keeps its own files."""
    return bool(_PATH.search(path))


def caller_name(function: str) -> str:
    """Return a function's name, or plain words for a name that a test macro or we made up."""
    if function.startswith(_RUNNER):
        return "the test framework"
    return THE_TEST if _TEST_FUNCTION.search(function) else function
