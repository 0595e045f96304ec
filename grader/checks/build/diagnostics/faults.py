"""Decide which of a build's diagnostics are faults of their own, and where each lies."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from grader.checks.build.diagnostics.advice import advise
from grader.checks.build.diagnostics.code import LONGEST, Code, Place
from grader.checks.build.diagnostics.diagnostic import SEMICOLON, Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.reading import read_diagnostics

Fault = tuple[Diagnostic, Advice]
# What g++ says first, the cause that it may name only afterwards, and how many lines further up.
_SYMPTOMS = (
    (r"declared void", r"^(?!.*declared void)", 0),
    (r"^(invalid conversion|cannot convert)", r"^too (few|many) arguments", 0),
    (r"^expected primary-expression before '}'", r"^expected ';' before '}'", 2),
)


def read_faults(log: str, program: ProgramFacts, code: Code) -> list[Fault]:
    """List a build's faults in the compiler's order, but with errors before warnings."""
    diagnostics = sorted(read_diagnostics(log, code), key=lambda one: one.warning)
    return list(_causes([(each, advise(each, program)) for each in diagnostics], code))


def _causes(faults: Sequence[Fault], code: Code) -> Iterator[Fault]:
    """Yield the faults that are not just the compiler stumbling on after an earlier one."""
    real = [diagnostic for diagnostic, _ in faults if not diagnostic.warning]
    explained = {
        symptom: {
            (one.place.file, one.place.line + below)
            for one in real
            if one.place and re.search(cause, one.text)
            for below in range(reach + 1)
        }
        for symptom, cause, reach in _SYMPTOMS
    }
    broken: set[tuple[str, int]] = set()
    lost_names: set[str] = set()
    unreadable_from: dict[str, int] = {}
    kinds: set[str] = set()
    misread = False
    for diagnostic, advice in faults:
        file, number, _ = diagnostic.place or ("", 0, 0)
        if diagnostic.place:
            if number >= unreadable_from.get(file, number + 1):
                continue
            symptoms = (symptom for symptom in explained if re.search(symptom, diagnostic.text))
            if any((file, number) in explained[symptom] for symptom in symptoms):
                continue
            if (file, number) in broken and (diagnostic.warning or not advice.certain):
                continue
        if advice.kind not in kinds and not advice.certain:
            if advice.name in lost_names:
                continue
            if misread and advice.blame == "student":  # what it lacks may only have been misread
                continue
            if misread and (advice.upsets != "line" or (diagnostic.warning and advice.name)):
                continue
        kinds.add(advice.kind)
        yield diagnostic, advice
        if not diagnostic.place or (diagnostic.warning and advice.upsets == "line"):
            continue
        broken.add((file, number))
        misread = misread or advice.upsets != "line"
        if advice.upsets == "file":
            unreadable_from[file] = number
        skipped = code.lines[file][number - 1 : number + (0 if advice.upsets == "line" else 2)]
        if advice.blame == "student":  # the caller's line is sound, but may have declared a name
            lost_names.update(re.findall(r"\w[ &*>]+(\w+) *[;=({]", skipped[0][:LONGEST]))
            continue
        for text in (*skipped, diagnostic.text):
            lost_names.update(re.findall(r"\w+", text[:LONGEST]))


def best_place(fault: Fault, code: Code) -> Place | None:
    diagnostic, advice = fault
    if advice.kind != SEMICOLON or not diagnostic.place or diagnostic.before.strip():
        return advice.place or diagnostic.place
    # The compiler misses a `;` only on reaching the next word, which may be lines further down.
    file, number, _ = diagnostic.place
    for earlier in range(number - 1, max(number - 50, 0), -1):
        line = code.lines[file][earlier - 1].rstrip()
        if line and not line.lstrip().startswith("#"):
            return Place(file, earlier, len(line) + 1)
    return diagnostic.place
