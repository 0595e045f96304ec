"""How the stored files' values are read into the model, and how a refusal names its place."""

from __future__ import annotations

from fractions import Fraction

import cattrs


def strict_converter() -> cattrs.Converter:
    """By itself, cattrs would take 4101 for text and "no" for true."""
    converter = cattrs.Converter()
    for kind in (str, bool):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook(Fraction, _points)
    return converter


def first_problem(error: cattrs.BaseValidationError) -> tuple[str, str]:
    """Its place, such as "submissions[1].id", and what is wrong there."""
    said = cattrs.transform_error(
        error, "", lambda cause, _: "missing" if isinstance(cause, KeyError) else str(cause)
    )
    what, _, where = said[0].rpartition(" @ ")
    return where.lstrip("."), what


def _exactly(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise TypeError(f"{value!r:.40} is not {'text' if kind is str else 'true or false'}")
    return value


def _points(value: object, _: type) -> Fraction:
    """Exactly the decimal or the fraction that was written."""
    try:
        if 0 <= (points := Fraction(str(value))) < 10**15:
            return points
    except (ValueError, ZeroDivisionError):
        pass
    raise ValueError(f"{value!r:.40} is not a number, 0 or more")
