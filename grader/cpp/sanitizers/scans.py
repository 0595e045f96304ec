"""Read a call of scanf, and the declarations of the variables that it is given."""

from __future__ import annotations

import re
from dataclasses import dataclass

from grader.cpp import syntax

_SCANS = ("scanf", "fscanf", "sscanf")
_CONVERSION = re.compile(r"%%|%(\*?)\d*[hlLzjt]*([a-zA-Z]|\[\^?\]?[^]]*\])")
_NUMBERS = {"char", "short", "int", "long", "float", "double", "signed", "unsigned", "size_t"}
_DECLARATOR = re.compile(r"((?:\* |const )*)(\w+)((?: \[[^][]*\])*)(?: = .*)?")


@dataclass(frozen=True)
class Conversion:
    is_string: bool
    argument: tuple[str, ...]
    """These are the tokens of the argument that the conversion stores into."""


def conversions(code: str) -> list[Conversion]:
    """List what each call of scanf in some code stores, where its format is written in the call."""
    words, found = syntax.tokens(code), []
    for at in (at for at, word in enumerate(words[:-1]) if word in _SCANS):
        arguments = _split(words[at + 2 : syntax.closing(words, at + 1)])[words[at] != "scanf" :]
        if arguments and "".join(arguments[0]).startswith('"'):
            matches = _CONVERSION.findall("".join(arguments[0]))
            kinds = [kind for skipped, kind in matches if kind and not skipped]
            pairs = zip(kinds, arguments[1:], strict=False)
            found += [Conversion(kind[0] in "s[", tuple(argument)) for kind, argument in pairs]
    return found


def is_number(argument: tuple[str, ...], above: str) -> bool:
    """Tell whether an argument such as `n`, `all[i]` or `p->age` is a number and no pointer.

    The last declaration of its name in the source `above` it decides.
    """
    named = re.fullmatch(r"(?:\w.* (?:\.|- >) )?(\w+)((?: \[[^][]*\])*)", " ".join(argument))
    return bool(named and _depth(named[1], above) == named[2].count("["))


def _depth(name: str, source: str) -> int | None:
    """Count the `*` and `[]` in a name's last declaration, if that has a type of number."""
    words, depth = syntax.tokens(source), None
    for at, word in enumerate(words[:-1]):
        if word in _NUMBERS and words[at + 1] not in _NUMBERS:
            end = at + 1
            while end < len(words) and words[end] not in (";", ")", "}", *_NUMBERS):
                if words[end] in ("(", "{") and "=" not in words[at:end]:
                    break
                end = syntax.closing(words, end) + 1
            for part in _split(words[at + 1 : end]):
                if (found := _DECLARATOR.fullmatch(" ".join(part))) and found[2] == name:
                    depth = found[1].count("*") + found[3].count("[")
        elif words[at + 1] == name and (word == "*" or word.isidentifier()):
            before = words[at - (word == "*")]
            if before.isidentifier() and before not in (*_NUMBERS, "return", "else"):
                depth = None  # it may be declared with another type
    return depth


def _split(words: list[str]) -> list[list[str]]:
    """Split tokens at the commas that lie outside all brackets."""
    parts: list[list[str]] = [[]]
    at = 0
    while at < len(words):
        end = syntax.closing(words, at) + 1
        if words[at] == ",":
            parts.append([])
        else:
            parts[-1] += words[at:end]
        at = end
    return parts
