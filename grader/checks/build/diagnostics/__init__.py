"""Turn what `make` printed into the few findings that a beginner should start with."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.checks.build.diagnostics.code import Code, read_code
from grader.checks.build.diagnostics.faults import Fault, best_place, read_faults
from grader.checks.build.diagnostics.reading import tidied
from grader.model import Excerpt, Finding
from grader.text.shown import clip, excerpt, plural

MOST_FINDINGS = 3

_HEADLINES = {
    "compile-error": "had code that does not compile or link",
    "compile-warning": "got a compiler warning",
}
_MACHINERY = r"'(doctest::detail|Catch)::\w*(Decomposer|Expr)"


def explain(
    code: str, log: str, sources: Mapping[str, str], provided: Collection[str] = ()
) -> tuple[Finding, ...]:
    """Report the first one to three faults of a failed build, each as a finding with `code`."""
    files = read_code(sources, provided)
    kinds: dict[str, list[Fault]] = {}
    for fault in read_faults(log, files):
        kinds.setdefault(fault[1].kind, []).append(fault)
    if not kinds:
        first = tuple(clip(line, 200) for line in tidied(log) if line)[:8]
        hint = "run `make` yourself and start with the first message"
        return (Finding(code, "the build failed", hint, detail=first, headline=_HEADLINES[code]),)
    shown = list(kinds.values())[:MOST_FINDINGS]
    findings = [_finding(code, repeats, files) for repeats in shown]
    if _in_doubt([repeats[0] for repeats in shown], findings, provided):
        findings = [replace(finding, review=True) for finding in findings]
    if left_out := len(kinds) - len(shown):
        more = f"{plural(left_out, 'more problem')} not shown; fix these and build again"
        findings[-1] = replace(findings[-1], detail=(*findings[-1].detail, more))
    return tuple(findings)


def _in_doubt(
    faults: Sequence[Fault], findings: Sequence[Finding], provided: Collection[str]
) -> bool:
    """Tell whether every fault may lie outside the student's files, so that a person should look.

    The student cannot change a provided file, though their code may still be the cause. What seems
    to be missing from theirs counts only if no unexplained error came before it.
    """
    blames = [advice.blame for _, advice in faults]
    outside = (
        blame or found.file in provided for blame, found in zip(blames, findings, strict=True)
    )
    return blames[0] != "student" and all(outside)


def _finding(code: str, repeats: Sequence[Fault], files: Code) -> Finding:
    diagnostic, advice = repeats[0]
    places = list(dict.fromkeys(best_place(fault, files) for fault in repeats))
    detail = list(advice.detail)
    if advice.message != clip(diagnostic.text, 160) and not re.search(_MACHINERY, diagnostic.text):
        level = "warning" if diagnostic.warning else "error"
        detail.append(f"compiler {level}: {clip(diagnostic.text, 200)}")
    finding = Finding(
        code, advice.message, advice.hint, count=len(places), headline=_HEADLINES[code]
    )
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


def _excerpt(line: str, column: int) -> Excerpt:
    """Quote a line without its indentation, and underline the word at `column`."""
    line = line.replace("\t", " ")
    indent = min(len(line) - len(line.lstrip(" ")), column - 1)
    line, index = line[indent:].rstrip(" \r"), column - 1 - indent
    word = re.match(r"\w+|[=!<>]=|<<|>>|&&|\|\|", line[index:])
    return excerpt(line, index + 1, len(word[0]) if word else 1)
