"""Trace a build's faults to the slips behind them, which the compiler's first guess may miss.

A slip is recognised in the code around a diagnostic. It changes what a student reads, and never
which of the compiler's fixes a program is graded with.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from grader.checks.build.diagnostics.code import LONGEST, Code
from grader.checks.build.diagnostics.diagnostic import SEMICOLON, Advice, ProgramFacts
from grader.checks.build.diagnostics.faults import Fault
from grader.checks.build.diagnostics.slips import (
    braces,
    c90,
    calls,
    clashes,
    classes,
    control,
    conversions,
    declarations,
    directives,
    formats,
    functions,
    heads,
    operators,
    outside,
    separators,
    spelling,
    streams,
    unknown,
    values,
)
from grader.checks.build.diagnostics.slips.braces import BRACE
from grader.checks.build.diagnostics.slips.provided import in_provided_file
from grader.checks.build.diagnostics.slips.site import Site

_OVERRULING: tuple[Callable[[Site], Advice | None], ...] = (
    separators.unclosed_before_stray,
    separators.no_break_space,
    unknown.size_of_type,
    unknown.unlike_the_library,
)
"""These apply even where a name alone made the advice certain."""
_SLIPS: tuple[Callable[[Site], Advice | None], ...] = (
    directives.line_comment,
    directives.include_without_hash,
    directives.broken_include,
    directives.unfinished_include,
    directives.macro,
    directives.merge_conflict,
    separators.odd_quotes,
    unknown.java,
    unknown.undefined_macro,
    spelling.boolean_in_c,
    spelling.borrowed_word,
    spelling.keyword_as_name,
    spelling.misspelt_using,
    spelling.misspelt_keyword,
    outside.stray_text,
    control.else_with_condition,
    braces.unpaired_brace,
    classes.access_outside_class,
    classes.unknown_template,
    classes.hidden_class,
    control.for_header,
    control.not_a_range,
    control.condition_without_brackets,
    control.missing_body,
    control.lone_else,
    control.unguarded,
    heads.no_parameter_list,
    heads.semicolon_before_body,
    heads.body_without_braces,
    heads.misplaced_template,
    functions.member_without_class,
    functions.missing_return,
    functions.main_type,
    functions.overload_in_header,
    functions.called_too_early,
    functions.unused_parameter,
    c90.declaration_in_for,
    c90.late_declaration,
    c90.variable_size,
    declarations.declared_again,
    declarations.type_below,
    declarations.unset,
    declarations.unused,
    declarations.char_counter,
    clashes.taken_name,
    clashes.variable_as_function,
    formats.format_mismatch,
    values.uncalled,
    values.types_in_call,
    values.empty_index,
    values.string_for_character,
    values.character_for_string,
    separators.quote_in_string,
    separators.escaped_quote,
    streams.stream_statement,
    operators.reversed_operator,
    operators.assignment_as_condition,
    operators.no_effect,
    operators.unfinished_statement,
    separators.decimal_comma,
    separators.unended_declaration,
    separators.declaration_list,
    separators.untyped_parameter,
    separators.lone_number,
    separators.extra_bracket,
    separators.unclosed_bracket,
    separators.missing_comma,
    unknown.several_unknown,
)
_MISMATCHES: tuple[Callable[[Site], Advice | None], ...] = (
    clashes.function_as_variable,
    clashes.library_overload,
    classes.constant_container,
    classes.closed_member,
    heads.constructor_twice,
    heads.unlike_its_declaration,
    heads.unlike_its_definition,
    heads.ambiguous_call,
    calls.argument_count,
    calls.no_version,
    calls.third_value,
    calls.called_member,
    calls.missing_member,
    conversions.conversion,
    conversions.operands,
)
"""These name the types in a diagnostic that shows no slip, even one from inside the library."""
_MOST_FAULTS = 100
UNREADABLE: tuple[type[Exception], ...] = (LookupError, ValueError)
"""Code that defeats a slip's search keeps the compiler's advice, and costs no grade."""


def traced(faults: Sequence[Fault], program: ProgramFacts, code: Code) -> list[Fault]:
    """Give each fault the advice of its slip, and leave out what only follows from another."""
    first = faults[:_MOST_FAULTS]
    said: dict[object, str] = defaultdict(str)
    for diagnostic, _ in first:
        said[diagnostic.place and diagnostic.place[:2]] += f"{diagnostic.text}\n"
    told = [_traced(fault, said, program, code) for fault in first]
    kinds: dict[str, str] = {}  # Faults that are told in the same words are told once.
    alike = [
        (
            each,
            replace(advice, kind=kinds.setdefault((advice.several or advice).message, advice.kind)),
        )
        for each, advice in told
    ]
    return list(_independent(alike, code))


def _traced(fault: Fault, said: Mapping[object, str], program: ProgramFacts, code: Code) -> Fault:
    diagnostic, advice = fault
    if not (place := diagnostic.place):
        return fault
    words = program.words(place.file)
    site = Site(diagnostic, place, words, words.index(place), program, code, said[place[:2]])
    found = None
    with suppress(*UNREADABLE):
        if place.file in code.provided:
            found = in_provided_file(site, advice)
        elif not (found := _first(_OVERRULING, site)) and not advice.certain:
            found = None if diagnostic.in_library else _first(_SLIPS, site)
            if not (found or advice.blame):
                advice = _first(_MISMATCHES, site) or advice
    return diagnostic, replace(found, traced=True) if found else advice


def _first(slips: Sequence[Callable[[Site], Advice | None]], site: Site) -> Advice | None:
    return next(filter(None, (slip(site) for slip in slips)), None)


def _independent(faults: Sequence[Fault], code: Code) -> Iterator[Fault]:
    """Yield one fault for each line, and none that may come of an earlier error."""
    kind_on = {
        diagnostic.place[:2]: advice.kind
        for diagnostic, advice in reversed(faults)
        if diagnostic.place and not advice.certain and not _is_about_use((diagnostic, advice))
    }
    lines = (code.lines[file][line - 1][:LONGEST] for file, line in kind_on)
    involved = {word for line in lines for word in re.findall(r"\w+", line)}
    errors: list[Advice] = []
    for diagnostic, advice in faults:
        if diagnostic.place and not advice.certain:
            shares_line = kind_on.get(diagnostic.place[:2], advice.kind) != advice.kind
            # A variable may be unused or unset only through the slip on a line that names it.
            is_involved = _is_about_use((diagnostic, advice)) and advice.name in involved
            if shares_line or is_involved or any(_may_follow(advice, each) for each in errors):
                continue
        elif (
            not diagnostic.place and diagnostic.warning and any(e.upsets == "file" for e in errors)
        ):
            continue
        yield diagnostic, advice
        if diagnostic.place and (
            advice.upsets != "line" or not (diagnostic.warning or advice.certain)
        ):
            errors.append(advice)


def _is_about_use(fault: Fault) -> bool:
    """Tell whether a fault is a warning on how a declared name is used, or is not."""
    diagnostic, advice = fault
    return bool(diagnostic.warning and advice.name) and "implicit decl" not in diagnostic.text


def _may_follow(later: Advice, earlier: Advice) -> bool:
    """Tell whether an error may be the compiler stumbling on after an earlier one."""
    if later.kind == earlier.kind:
        return later.kind == BRACE
    if earlier.kind == SEMICOLON:
        return later.upsets != "line" or not later.hint
    return earlier.upsets != "line" or (later.upsets != "line" and later.kind != SEMICOLON)
