"""Asking the compiler what it sees. The assignment's own makefile runs, through look.sh."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from importlib.resources import files

from grader.build.step import OWN_FOLDER
from grader.cpp import syntax
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import Request, Run
from grader.sandbox.limits import BUILD_LIMITS, MIB
from grader.text.shown import clip, decode

TEXT, CALLS, INLINE_CALLS = "text", "calls", "inline-calls"
"""The modes give the preprocessed code, the calls that are emitted, and those not in templates."""

_LIMITS = replace(BUILD_LIMITS, output_bytes=8 * MIB)
_THROUGH_LOOK = f'exec sh "$GRADER_ROOT/{OWN_FOLDER}/look.sh" "$@"'


class Unseen(Exception):
    """The instrument failed, which says nothing about the student."""


def own_files(trial: Trial) -> list[str]:
    """List a student's files. The compiler calls each /student/N, by its place here."""
    return sorted(trial.files.keys() - trial.assignment.all_provided.keys())


def ask(trial: Trial, mode: str, program: str, words: Collection[str] = ()) -> Iterator[Request]:
    """Ask the compiler about a program. Of calls, only those with one of `words` are kept."""
    name, reading = _build(mode, program), _reading(mode, program, words)
    if name not in trial.evidence:
        numbered = {
            file: b'# 1 "/student/%d"\n' % number + trial.files[file]
            for number, file in enumerate(own_files(trial))
        }
        build = replace(trial, files=numbered).build(name, program)
        # As system headers, so that what their macros expand to is flagged as not the student's.
        provided = {
            file: b'# 1 "/provided" 3\n' + data
            for file, data in build.files.items()
            if syntax.is_code(file) and file not in numbered
        }
        script = files(__package__).joinpath("look.sh").read_bytes()
        looking = build.instrumented("-wrapper", f"sh,-c,{_THROUGH_LOOK},sh,{mode}")
        ours = {f"{OWN_FOLDER}/look.sh": script, f"{OWN_FOLDER}/seen": b""}
        yield replace(looking, files={**build.files, **provided, **ours})
    if trial.evidence[name].succeeded and reading not in trial.evidence:
        wanted = f"/{'|'.join(sorted(words))}/!s/^[^[]*(\\[[^]]*:)[0-9]+\\].*/\\10]/"
        through = ("sh", "-c", 'LC_ALL=C sed -E "$0" "$1" | uniq', wanted) if words else ("cat",)
        yield Run(reading, name, (), b"", {}, _LIMITS, through=through, graded=False)


def answer(trial: Trial, mode: str, program: str, words: Collection[str] = ()) -> str | None:
    """Return the compiler's answer, or None if it was not asked."""
    build = trial.evidence.get(_build(mode, program))
    done = trial.evidence.get(_reading(mode, program, words))
    if build and not build.succeeded:
        error = re.search(rb".*error.*", build.stdout)
        raise Unseen(clip(error[0] if error else f"make: {build.ending} {build.status}", 200))
    if done and (done.stderr or not done.succeeded):
        raise Unseen(clip(done.stderr or f"reading the compiler's record: {done.ending}", 200))
    return decode(done.stdout) if done else None


def _build(mode: str, program: str) -> str:
    return f"rules: {mode} of {program}"


def _reading(mode: str, program: str, words: Collection[str]) -> str:
    return " ".join((f"rules: record of {mode} of {program}", *sorted(words)))
