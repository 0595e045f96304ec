"""Give the command and the input with which a student can see a failure for themselves."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from grader.assignment.definition import Assignment
from grader.files.decoding import is_binary
from grader.model import Case, Finding, Rerun
from grader.text.shell import shell_word
from grader.text.shown import clip, plural

_SCRIPT = "case.sh"
_MOST_FILES, _MOST_LINES = 4, 20
_LINE_WIDTH, _MOST_CHARACTERS = 400, 1_500


def with_rerun(
    findings: Iterable[Finding], case: Case, assignment: Assignment
) -> tuple[Finding, ...]:
    findings = tuple(findings)
    if not findings:
        return ()
    rerun = _rerun(case, assignment)
    return tuple(replace(finding, rerun=rerun) for finding in findings)


def _rerun(case: Case, assignment: Assignment) -> Rerun | None:
    given = (case.arguments, case.stdin, case.files, case.environment, case.program, case.command)
    if not any(given):
        return Rerun(hint=case.hint) if case.hint else None
    folders = [shell_word(f"./{name}") for name in case.files if name.endswith("/")]
    words = ["mkdir -p", *folders, "&&"] if folders else []
    variables = [f"{name}={shell_word(value)}" for name, value in case.environment.items()]
    line, inputs = "\n".join(filter(None, (case.setup, case.command))), []
    if not line:
        words += [*variables, f"./{assignment.command_of(case.program)}"]
        words += map(shell_word, case.arguments)
    elif "\n" in line:
        words += [*variables, "bash", _SCRIPT]
        inputs.append(_shown(f"the file {_SCRIPT}", f"{line}\n".encode()))
    else:
        words += [*variables, "bash", "-c", shell_word(line)] if variables else [line]
    is_whole = (
        case.generated and len(case.stdin) < _LINE_WIDTH and case.stdin.count(b"\n") < _MOST_LINES
    )
    origin = "" if is_whole else case.stdin_file
    inputs += [_shown("this input", case.stdin, origin)] if case.stdin else []
    files = [name for name in case.files if not name.endswith("/")]
    inputs += [_shown(f"the file {name}", case.files[name]) for name in files[:_MOST_FILES]]
    if others := files[_MOST_FILES:]:
        inputs.append((f"with {clip(', '.join(others), _LINE_WIDTH)}", ()))
    return Rerun(clip(" ".join(words), _MOST_CHARACTERS), tuple(inputs), case.hint)


def _shown(what: str, data: bytes, origin: str = "") -> tuple[str, tuple[str, ...]]:
    whole = f", from the assignment's {origin}" if origin else ""
    if not data:
        return f"with {what}, which is empty", ()
    if is_binary(data):
        size = plural(len(data), "byte")
        return f"with {what}{whole}: {size}, in hexadecimal", (clip(data[:32].hex(" "), 72),)
    lines = data.removesuffix(b"\n").split(b"\n", _MOST_LINES)[:_MOST_LINES]
    shown: list[str] = []
    for line in lines:
        if sum(map(len, shown)) < _MOST_CHARACTERS:
            shown.append(clip(line, _LINE_WIDTH))
    if rest := data.removesuffix(b"\n").count(b"\n") + 1 - len(shown):
        return f"with {what}{whole}", (*shown, f"… and {plural(rest, 'more line')}")
    unended = "" if data.endswith(b"\n") else " (no newline at its end)"
    return f"with {what}{whole}{unended}", tuple(shown)
