"""Advise on an error that the compiler places in a file which the student cannot change."""

from __future__ import annotations

from dataclasses import replace
from posixpath import basename

from grader.checks.build.diagnostics.diagnostic import Advice
from grader.checks.build.diagnostics.slips.braces import find_brace
from grader.checks.build.diagnostics.slips.directives import macro
from grader.checks.build.diagnostics.slips.site import Site
from grader.cpp import syntax
from grader.text.shown import clip


def in_provided_file(site: Site, advice: Advice) -> Advice | None:
    """Point at the student's header if it runs on into this file, and ask for no edit here."""
    code, file = site.code, site.place.file
    if advice.blame or (advice.place and advice.place.file not in code.provided):
        return None
    included = {basename(each.name) for each in syntax.includes("\n".join(code.lines[file]))}
    for header in sorted(code.lines.keys() - code.provided):
        if basename(header) in included and (own := site.program.words(header)).words:
            end = replace(site, place=own.places[-1], words=own, at=len(own.words) - 1)
            if found := find_brace(end) or _unended(end):
                return replace(found, place=found.place or end.place)
    if found := macro(site):
        return found
    if site.diagnostic.fatal and '"' in site.diagnostic.marked:
        return replace(advice, hint="if it is yours to write, hand it in under exactly this name")
    message = f"the provided {clip(file, 40)} does not compile with your code"
    hint = "leave this file as it is, and check what it uses from yours"
    return replace(advice, kind="provided", message=message, hint=hint)


def _unended(end: Site) -> Advice | None:
    """Advise on a header whose last declaration lacks its `;`."""
    words, last = end.words, end.at
    head = words.statement(words.partners.get(last, last))
    is_type = words[last] == "}" and words[head.start] in ("struct", "class", "enum", "union")
    is_type = is_type and words[head.stop - 1] != ")"
    is_prototype = words[last] == ")" and not words[words.partners.get(last, 0) - 1].isupper()
    if not (is_type or is_prototype):
        return None
    hint = "add it at the marked place"
    return Advice("unended", "a `;` is missing", hint, upsets="file", place=words.after(last))
