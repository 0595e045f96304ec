"""Read the stored files' values into the model, and name the place of any that is refused."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import cattrs

from grader.course.store import backup
from grader.course.store.migrations import Migrations, newest_version
from grader.errors import InputError
from grader.model import Signed
from grader.text.shown import clip

T = TypeVar("T")

MOST_MIB = 1024
"""No stored file is larger than this."""

_NUMBER = re.compile(r"[-+ \d./]{1,2000}([eE][-+]?\d{1,3})?")
"""A longer exponent would take minutes to work out."""

_fraction = lru_cache(Fraction)
"""Parsed fractions are cached, since a class has few distinct numbers."""


def strict_converter(*, omit_if_default: bool = False) -> cattrs.Converter:
    """Make a converter that checks types: plain cattrs takes 4101 for text and "no" for true."""
    converter = cattrs.Converter(omit_if_default=omit_if_default)
    for kind in (str, bool):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(Fraction, _points)
    converter.register_structure_hook_func(lambda kind: kind is Signed, _points)
    converter.register_unstructure_hook(Fraction, str)
    return converter


def read_json(path: Path, migrations: Migrations, structure: Callable[[Any], T]) -> T:
    return parse_json(path, read_stored(path), migrations, structure)


def read_stored(path: Path) -> bytes:
    with open_stored(path) as stream:
        return stream.read()


@contextmanager
def open_stored(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.stat().st_size > MOST_MIB << 20:
            raise _damaged(path, f"it is larger than {MOST_MIB:,} MiB")
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def parse_json(path: Path, text: bytes, migrations: Migrations, structure: Callable[[Any], T]) -> T:
    """Parse a stored file, migrate it to the newest format, and pass it to `structure`."""
    try:
        data = json.loads(text)
        if type(found := data["format_version"]) is not int:
            raise ValueError(f"{found!r:.40} is not a format version")
        if found not in range(1, newest_version(migrations) + 1):
            problem = f"{path} has format version {found}, which this grader cannot read"
            raise InputError(problem, "upgrade the grader")
        for migrate in migrations[found - 1 :]:
            migrate(data)
        return structure(data)
    except cattrs.BaseValidationError as error:
        cause = ": ".join(filter(None, first_problem(error)))
    except RecursionError:
        cause = "it is nested too deeply"
    except (TypeError, AttributeError):
        cause = "it is not laid out as ours is"
    except (ValueError, KeyError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
    raise _damaged(path, cause)


def _damaged(path: Path, cause: str) -> InputError:
    copy = backup.copy_of(path)
    cure = f"copy {copy} over it" if copy.exists() else "restore the file"
    hint = f"nothing was changed; {cure}, or choose another folder with --out"
    return InputError(f"{path} is damaged, or is not ours: {clip(cause, 300)}", hint)


def first_problem(error: cattrs.BaseValidationError) -> tuple[str, str]:
    """Return the place of the first error, such as "submissions[1].id", and what is wrong there."""
    said = cattrs.transform_error(
        error, "", lambda cause, _: "missing" if isinstance(cause, KeyError) else str(cause)
    )
    what, _, where = said[0].rpartition(" @ ")
    return where.lstrip("."), what


def _exactly(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise TypeError(f"{value!r:.40} is not {'text' if kind is str else 'true or false'}")
    return value


def _points(value: object, kind: object) -> Fraction:
    """Read points as exactly the decimal or the fraction that was written."""
    try:
        points = _fraction(text if _NUMBER.fullmatch(text := str(value)) else "")
        if abs(points) < 10**15 and (points >= 0 or kind is Signed):
            return points
    except (ValueError, ZeroDivisionError):
        pass
    wanted = "a number" if kind is Signed else "a number, 0 or more"
    raise ValueError(f"{value!r:.40} is not {wanted}")
