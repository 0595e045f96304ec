"""Turn what `make` printed into the few findings that a beginner should start with."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.checks.build.diagnostics.advice import advise
from grader.checks.build.diagnostics.code import Code, read_code
from grader.checks.build.diagnostics.consequences import sure_faults
from grader.checks.build.diagnostics.faults import Fault, best_place, read_faults
from grader.checks.build.diagnostics.program import outside_literals, read_facts
from grader.checks.build.diagnostics.reading import tidied
from grader.checks.build.diagnostics.slips import traced
from grader.model import Excerpt, Finding
from grader.text.shown import clip, excerpt

MOST_FINDINGS = 3

_MOST_ITEMS = 6
_HEADLINES = {
    "compile-error": "had code that does not compile or link",
    "compile-warning": "got a compiler warning",
}
_MACHINERY = r"'(doctest::detail|Catch)::\w*(Decomposer|Expr)"


@dataclass(frozen=True)
class Diagnosis:
    findings: tuple[Finding, ...]
    left_out: int = 0
    """This many further faults are not shown, some of which may only follow from these."""


def diagnose(
    code: str, log: str, sources: Mapping[str, str], provided: Collection[str] = ()
) -> Diagnosis:
    """Report the first few faults of a failed build as findings with `code`, and count the rest."""
    files = read_code(sources, provided)
    program = read_facts(log, files)
    if not (faults := read_faults(log, program, files)):
        return Diagnosis((_unplaced(code, log),))
    # `faults` also decide what is fixed and reviewed, so only a copy gets the stricter reading.
    strict = outside_literals(program, files)
    told = traced([(each, advise(each, strict)) for each, _ in faults], strict, files)
    stated, kinds = _by_kind(faults), _by_kind([*sure_faults(told, strict)])
    if _undecoded(stated, files) != _undecoded(kinds, files):
        kinds = stated  # The file's encoding may be the cause, which a person is asked about.
    shown = kinds[:MOST_FINDINGS]
    findings = [_finding(code, repeats, files) for repeats in shown]
    if _in_doubt([repeats[0] for repeats in stated[:MOST_FINDINGS]], files):
        findings = [replace(finding, review=True) for finding in findings]
    return Diagnosis(tuple(findings), max(len(kinds), len(_by_kind(told))) - len(shown))


def _unplaced(code: str, log: str) -> Finding:
    """Report a failure for which the log names no line."""
    first = tuple(clip(line, 200) for line in tidied(log) if line)[:8]
    message, hint = "the build failed", "run `make` yourself and start with the first message"
    if "cc1plus: error: '::main' must return 'int'" in log:
        message = "`main` must return `int`"
        hint = "write `int main()`, or `signed main()` if `int` is a macro"
    return Finding(code, message, hint, detail=first, headline=_HEADLINES[code])


def _by_kind(faults: Sequence[Fault]) -> list[list[Fault]]:
    kinds: dict[str, list[Fault]] = {}
    for fault in faults:
        kinds.setdefault(fault[1].kind, []).append(fault)
    return list(kinds.values())


def _undecoded(kinds: Sequence[Sequence[Fault]], files: Code) -> set[tuple[str, int]]:
    """Collect the lines that would be shown and whose code is not UTF-8."""
    places = filter(None, (best_place(repeats[0], files) for repeats in kinds[:MOST_FINDINGS]))
    return {(file, line) for file, line, _ in places if "\ufffd" in files.lines[file][line - 1]}


def _in_doubt(faults: Sequence[Fault], files: Code) -> bool:
    """Tell whether every fault may lie outside the student's files, so that a person should look.

    The student cannot change a provided file, though their code may still be the cause. What seems
    to be missing from theirs counts only if no unexplained error came before it.
    """
    blames = [advice.blame for _, advice in faults]
    places = (best_place(fault, files) for fault in faults)
    outside = (
        blame or (place and place.file in files.provided)
        for blame, place in zip(blames, places, strict=True)
    )
    return blames[0] != "student" and all(outside)


def _finding(code: str, repeats: Sequence[Fault], files: Code) -> Finding:
    diagnostic, advice = repeats[0]
    places = list(dict.fromkeys(best_place(fault, files) for fault in repeats))
    detail = list(advice.detail)
    if advice.message != clip(diagnostic.text, 160) and not re.search(_MACHINERY, diagnostic.text):
        level = "warning" if diagnostic.warning else "error"
        detail.append(f"compiler {level}: {clip(diagnostic.text, 200)}")
    finding = Finding(code, *_wording(repeats), count=len(places), headline=_HEADLINES[code])
    if not (place := places[0]):
        return replace(finding, detail=tuple(detail))
    file, number, column = place
    others = dict.fromkeys(
        f"line {other.line}" if other.file == file else f"{clip(other.file, 30)} line {other.line}"
        for other in places
        if other and (other.file, other.line) != (file, number)
    )
    if others:
        listed = ", ".join(list(others)[:5]) + (" and more" if len(others) > 5 else "")
        detail.append(f"likewise on {listed}")
    shown = _excerpt(files.written[file][number - 1], column)
    return replace(
        finding, file=file, line=number, column=column, excerpt=shown, detail=tuple(detail)
    )


def _wording(repeats: Sequence[Fault]) -> tuple[str, str]:
    """Choose a message and a hint that hold for all the repeats of a fault."""
    first = repeats[0][1]
    if not first.several or len({(each.message, each.hint) for _, each in repeats}) == 1:
        return first.message, first.hint
    in_order = sorted(repeats, key=lambda fault: fault[0].place or ())
    items = [*dict.fromkeys(f"`{each.several.item}`" for _, each in in_order if each.several)]
    if len(items) < 2 and "{}" in first.several.message:
        return first.message, first.hint
    *others, last = items if len(items) <= _MOST_ITEMS else [*items[: _MOST_ITEMS - 1], "more"]
    return first.several.message.format(f"{', '.join(others)} and {last}"), first.several.hint


def _excerpt(line: str, column: int) -> Excerpt:
    """Quote a line without its indentation, and underline the word at `column`."""
    line = line.replace("\t", " ")
    indent = min(len(line) - len(line.lstrip(" ")), column - 1)
    line, index = line[indent:].rstrip(" \r"), column - 1 - indent
    word = re.match(r"\w+|[=!<>]=|<<|>>|&&|\|\|", line[index:])
    return excerpt(line, index + 1, len(word[0]) if word else 1)
