"""Find the brace that a file lacks or has too many of, by its indentation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.checks.build.diagnostics.words import CONTROLS, NAME, TYPES, Words

BRACE = "brace"
"""Advice of this kind is on all the braces of a file, so it has no repeats."""

_UNCLOSED = (
    r"expected '}'|.* at end of input|.*definition is not allowed|qualified-id in declaration"
    r"|ISO C forbids nested|'else' without|expected .* before 'else'|expected 'while'"
)
_LABELS = ("case", "default", "public", "private", "protected")
_WHOLE_FILE = "indent the code, and pair each `{` with its `}`"


class _Misfit(NamedTuple):
    """The indentation disagrees with a brace at the word `at`."""

    kind: Literal["unclosed", "unopened", "early"]
    brace: int
    at: int


class _Block(NamedTuple):
    """An open block has the indentation of the line that starts it, and that of its body."""

    brace: int
    outer: int
    inner: int | None = None

    def is_left_by(self, word: str, depth: int) -> bool:
        if word == "}":
            return depth < self.outer
        return depth <= self.outer or depth - self.outer < (self.inner or 0) - depth


def unpaired_brace(site: Site) -> Advice | None:
    if _surplus(site) > 0 and not (site.says(_UNCLOSED) or _is_at_else(site)):
        return None
    return find_brace(site)


def find_brace(site: Site) -> Advice | None:
    """Name a place only if that one brace explains all of the file's indentation."""
    words, lines, surplus = site.words, site.code.lines[site.place.file], _surplus(site)
    if not surplus or any(re.match(r"\s*#\s*el(se|if)", line) for line in lines):
        return None
    misfits = list(_misfits(words, lines))
    only = misfits[0] if len(misfits) == abs(surplus) == 1 else None
    if surplus > 0:
        if only and only.kind == "unclosed" and (advice := _unclosed(site, only)):
            return advice
        message = f"this file has {surplus} more `{{` than `}}`, so a block never ends"
        return Advice(BRACE, message, _WHOLE_FILE, upsets="file")
    if only and only.kind == "unopened" and (advice := _unopened(site, only.brace, lines)):
        return advice
    if (last := _bodiless(words, site.at)) is not None:
        return _add_opening(site, last, "a `{` is missing here, to start the function's body")
    is_outside = not words.function(site.at) and not site.diagnostic.warning
    if _is_at_else(site) or (is_outside and any(each.name < site.at for each in words.functions)):
        message = f"this file has {-surplus} more `}}` than `{{`, so a block ends too early"
        return Advice(BRACE, message, _WHOLE_FILE, upsets="file")
    return None


def _surplus(site: Site) -> int:
    return site.words.words.count("{") - site.words.words.count("}")


def _is_at_else(site: Site) -> bool:
    return site.words[site.at] == "else" and site.is_syntax_error


def _unclosed(site: Site, misfit: _Misfit) -> Advice | None:
    words, (_, brace, at) = site.words, misfit
    is_empty = at == brace + 1 and words[at] != "}"
    is_statement = words[at] in (*CONTROLS, "return") or words[at + 1] in ("(", "=", "<<", ">>")
    follows_statement = words[at - 1] in (";", "{", "}") and words.bracket(at) is None
    if is_empty or not follows_statement or (is_statement and _depth(words, at) == 1):
        return None
    is_type = {"struct", "class"} & {words[each] for each in words.statement(brace)}
    closing = "};" if is_type and words[brace - 1] != ")" else "}"
    hint = f"by the indentation, a `{closing}` belongs after line {words.line(at - 1)}"
    fixes = (site.edit(words.after(at - 1), "", closing, f"add `{closing}` after it"),)
    message = "this `{` is never closed by a `}`"
    return Advice(BRACE, message, hint, upsets="file", place=words.places[brace], fixes=fixes)


def _unopened(site: Site, brace: int, lines: Sequence[str]) -> Advice | None:
    words, closing = site.words, site.words.places[brace]
    depth = _indent(lines[closing.line - 1])
    starts = (at for at in range(brace - 1, -1, -1) if words.starts_line(at))
    first = next((at for at in starts if _indent(lines[words.line(at) - 1]) <= depth), None)
    if first is None or not words.starts_line(brace):
        return None
    last = next(at for at in range(first, brace) if words.starts_line(at + 1))
    is_level = _indent(lines[words.line(first) - 1]) == depth
    if is_level and last + 1 < brace and words[last] in (")", "else", "do") and site.at > last:
        message = f"a `{{` is missing here, for the `}}` on line {closing.line}"
        return _add_opening(site, last, message)
    # A `}` with indented lines before it may close a `{` that they lack, and is not surely spare.
    if site.at < brace or words[brace - 1] != "}" or last + 1 < brace:
        return None
    fixes = (site.edit(closing, "}", "", "remove `}`"),)
    message, hint = "this `}` has no `{`", "by the indentation, it is one too many: remove it"
    return Advice(BRACE, message, hint, upsets="file", place=closing, fixes=fixes)


def _bodiless(words: Words, before: int) -> int | None:
    """Find the `)` of a function's first line that is followed by a statement."""
    for at in words.find(")", range(before + 1)):
        kind = words[words.partners.get(at, 0) - 2]
        is_followed = NAME.fullmatch(words[at + 1]) and words[at + 1] not in ("const", "noexcept")
        if kind in (*TYPES, "void") and is_followed and _depth(words, at) == 0:
            return at
    return None


def _add_opening(site: Site, last: int, message: str) -> Advice:
    place = site.words.after(last)
    fixes = (site.edit(place, "", "{", "add `{`"),)
    hint = "add it at the marked place"
    return Advice(BRACE, message, hint, upsets="file", place=place, fixes=fixes)


def _misfits(words: Words, lines: Sequence[str]) -> Iterator[_Misfit]:
    depths = [_indent(line) for line in lines]
    blocks: list[_Block] = []
    for at, word in enumerate(words.words):
        depth, is_first = depths[words.line(at) - 1], words.starts_line(at)
        if is_first and word not in _LABELS:
            while blocks and blocks[-1].is_left_by(word, depth):
                yield _Misfit("unclosed", blocks.pop().brace, at)
            if blocks and blocks[-1].inner is None:
                blocks[-1] = blocks[-1]._replace(inner=depth)
        if word == "{":
            owner = words.partners.get(at - 1, at) if words[at - 1] == ")" and not is_first else at
            blocks.append(_Block(at, depths[words.line(owner) - 1]))
        elif word == "}" and (not blocks or (is_first and depth > blocks[-1].outer)):
            yield _Misfit("unopened", at, at)
        elif word == "}":
            block = blocks.pop()
            if words.line(block.brace) < words.line(at) and depth > block.outer:
                yield _Misfit("early", at, at)
    yield from (_Misfit("unclosed", block.brace, len(words.words)) for block in blocks)


def _depth(words: Words, at: int) -> int:
    return words.words[:at].count("{") - words.words[:at].count("}")


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))
