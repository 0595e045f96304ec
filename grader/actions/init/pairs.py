"""Pair inputs with expected outputs by their names. Only a run shows that a pair is one."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

from grader.assignment.targets import BUILD_FILE
from grader.cpp import syntax

_INPUT = {"in", "inp", "input", "stdin", "entrada", "cmd"}
_SURE = {"expected", "expect", "exp", "correct", "ans", "answer", "golden", "gold", "ref", "key"}
_SURE |= {"reference", "sol", "solution", "ok", "cmp", "cor", "good"}
_OUTPUT = {"out", "output", "stdout", "res", "result", "saida", "salida"}
_OWN = {"my", "mine", "actual", "student", "tmp", "temp", "diff", "log", "err", "stderr", "rc"}
_FILLER = {"test", "case", "testcase", "txt", "dat", "data", "for", "file", "sample", "example"}
_ROLES = _INPUT | _SURE | _OUTPUT | _OWN
_NO_DATA = re.compile(r"(?i)\.(md|rst|html?|sh|bat|py|ya?ml|toml|o|a|so|desc)$|(^|/)(readme|licen)")


@dataclass(frozen=True)
class Pair:
    input: str
    output: str


def is_data(name: str) -> bool:
    return not (syntax.is_code(name) or BUILD_FILE.search(name) or _NO_DATA.search(name))


def certainty(name: str) -> int:
    """Rate a file as an expected output: 2 for `1.out.correct`, 1 for `1.out`, 0 for `1.in`."""
    folder, file = posixpath.split(name)
    whole = set(_words(name))
    if whole & _OWN and not whole & _SURE:
        return 0
    stem, ending = posixpath.splitext(file)
    for words in map(set, map(_words, (ending, stem, *reversed(folder.split("/"))))):
        if words & (_SURE | _OUTPUT):
            return 2 if whole & _SURE else 1
        if words & _INPUT:
            # expected/input1.txt is an answer that has its input's name.
            is_answer = set(_words(posixpath.basename(folder))) <= _SURE | _OUTPUT
            return int(is_answer and bool(_words(posixpath.basename(folder))))
    return 0


def is_input(name: str) -> bool:
    return not certainty(name) and not _INPUT.isdisjoint(_words(name))


def find_pairs(names: Iterable[str]) -> list[Pair]:
    """Pair each input with the likeliest output whose name differs only in words like `out`."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for name in sorted(filter(is_data, names), key=natural):
        groups.setdefault(_key(name), []).append(name)
    pairs = []
    for group in groups.values():
        outputs = [name for name in group if certainty(name)]
        plain = [name for name in group if name not in outputs and _OWN.isdisjoint(_words(name))]
        for name in ([*filter(is_input, plain)] or plain) if outputs else ():
            ending = posixpath.splitext(name)[1]
            best = max(outputs, key=lambda n: (_shared(name, n), certainty(n), n.endswith(ending)))
            pairs.append(Pair(name, best))
    return pairs


def telling_words(name: str) -> list[str]:
    """List the words of a file's name, as written, that say more than that it is a test's."""
    words = re.split(r"[-_. ]+", posixpath.splitext(posixpath.basename(name))[0])
    return [word for word in words if not {*_words(word)} <= _ROLES | _FILLER]


def family(name: str) -> tuple[str, ...]:
    """Return what a case's name shares with those that differ only in their last number."""
    key = _key(name)
    return key[:-1] if key and key[-1].isdigit() else key


def kind(name: str) -> tuple[str, str]:
    """Return a file's folder and ending, which tell input1.txt from its picture, input1.png."""
    return posixpath.dirname(name), posixpath.splitext(name)[1].rstrip("0123456789")


def natural(name: str) -> list[tuple[int, str]]:
    return [
        (int(each), "") if each.isdecimal() else (-1, each) for each in re.split(r"(\d+)", name)
    ]


def _shared(one: str, other: str) -> int:
    """Count the words that two names share, apart from those that tell an output."""
    return len({*_words(one)} & {*_words(other)} - _SURE - _OUTPUT - {"txt"})


def _key(name: str) -> tuple[str, ...]:
    stem, ending = posixpath.splitext(name)
    words = _words(name if re.search(r"\d", ending) else stem)
    return tuple(word for word in words if word not in _ROLES and word not in _FILLER)


def _words(name: str) -> list[str]:
    words = (each.lower() for each in re.findall(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*|\d+", name))
    known = _ROLES | _FILLER
    return [word[:-1] if word[-1] == "s" and word[:-1] in known else word for word in words]
