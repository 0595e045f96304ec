"""Recognise slips in directives and comments, which upset the code far from them."""

from __future__ import annotations

import re

from grader.checks.build.diagnostics.code import LONGEST, Place
from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.site import Site
from grader.text.shown import clip

_DEFINE = re.compile(r"\s*#\s*define\s+(\w+)\s*(=?)\s*([^;=]*[^;=\s])\s*(;?)\s*")
_UPSET = (
    r"expected |.*no effect|.*result unused|invalid type argument|'else' without|lvalue req"
    r"|.*defined but|value computed|ISO C90 forbids mixed|extraneous|indirection|unexpected ';'"
)


def macro(site: Site) -> Advice | None:
    """Advise on a constant that is defined with `=` or `;`, where it is used."""
    if not site.says(_UPSET):
        return None
    words = site.words
    near = [at for at in range(site.at - 40, site.at + 40) if words.line(at) == site.place.line]
    for file in sorted(site.code.lines.keys() - site.code.provided):
        for number, line in enumerate(site.code.lines[file], 1):
            match = _DEFINE.fullmatch(line) if len(line) < LONGEST else None
            if not (match and (match[2] or match[4])):
                continue
            is_used = any(
                words[at] == match[1] and (match[2] or words[at + 1] != ";" or words.header(at))
                for at in near
            )
            if is_used or (file, number) == site.place[:2]:
                return _macro(site, file, number, match)
    return None


def _macro(site: Site, file: str, number: int, match: re.Match[str]) -> Advice:
    marks = {match[at]: Place(file, number, match.start(at) + 1) for at in (2, 4) if match[at]}
    listed = " and ".join(f"`{mark}`" for mark in marks)
    return Advice(
        "macro",
        f"this `#define` makes the {listed} part of `{clip(match[1], 30)}`",
        f"write `#define {clip(match[1], 30)} {clip(match[3], 30)}`, without the {listed}",
        upsets="file",
        place=next(iter(marks.values())),
        fixes=tuple(site.edit(at, mark, " ", f"remove `{mark}`") for mark, at in marks.items()),
    )


def line_comment(site: Site) -> Advice | None:
    file, number, column = site.place
    is_at_comment = "//" in site.code.written[file][number - 1][max(column - 2, 0) : column + 1]
    is_stated = site.says(r"C\+\+ style comments|// comments are not")
    if not (is_stated or (site.program.c90 and site.is_syntax_error and is_at_comment)):
        return None
    message = "the assignment's C standard, C90, has no `//` comments"
    hint = "write every comment as `/* ... */`"
    return Advice("//", message, hint, upsets="line" if is_stated else "file", certain=True)


def include_without_hash(site: Site) -> Advice | None:
    line = site.code.lines[site.place.file][site.place.line - 1]
    match = re.match(r"\s*(include(?=\s*[<\"])|define(?= +\w+(?:\(| +\S)))", line[:LONGEST])
    if not match or site.words.function(site.at):
        return None
    place = site.place._replace(column=match.start(1) + 1)
    message, hint = f"`{match[1]}` needs a `#` in front", f"write `#{match[1]}`"
    fixes = (site.edit(place, "", "#", "add `#`"),)
    return Advice("#", message, hint, upsets="file", place=place, fixes=fixes)


def broken_include(site: Site) -> Advice | None:
    line = site.code.lines[site.place.file][site.place.line - 1]
    match = re.fullmatch(r"\s*[^\s#<]{0,9}\s*(<(?:[\w/+]{1,30}\.h|iostream)>)\s*", line[:LONGEST])
    if not match or site.words.function(site.at):
        return None
    message = f"this line names the header {match[1]}, but does not start with `#include`"
    return Advice("include", message, f"write `#include {match[1]}`", upsets="file")


def merge_conflict(site: Site) -> Advice | None:
    if not site.says("version control conflict marker"):
        return None
    hint = "keep one version, and remove the `<<<<<<<`, `=======` and `>>>>>>>` lines"
    return Advice("conflict", "this file has a merge conflict left in it", hint, upsets="file")


def unfinished_include(site: Site) -> Advice | None:
    if not site.says("missing terminating > |expected '>'") or "#" not in site.diagnostic.marked:
        return None
    hint = "write the header's name between `<` and `>`, or remove the line"
    return Advice("no >", "this `#include` has no closing `>`", hint, upsets="file")
