"""A test program's `main`: whose it is, and making one of the instructor's heed its arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import basename

from grader.checks.suite.definition import Suite
from grader.checks.suite.source import Edit, Source
from grader.cpp.preprocessed import Line
from grader.cpp.syntax import closing, has_main, spaced_code
from grader.grading.contract.check import Trial
from grader.text.shown import decode

TRACE_MAIN = "-Wl,--trace-symbol=main"
"""With this flag, the linker says in which object it found `main`."""
_DEFINER = re.compile(r"^(?:\S*ld[\w.-]*: )?(\S[^\n]*?): (?:shared )?definition of main$", re.M)
_MAIN = re.compile(r"(?:^|\bint|\bauto)\s*\bmain\s*\(")
# A constructor is given the program's arguments, whatever `main` takes.
_KEEPING = (
    "static int grader_argc; static char **grader_argv; "
    "__attribute__((constructor)) static void grader_keep(int count, char **words) "
    "{ grader_argc = count; grader_argv = words; } "
)
# Releases of Catch differ in where the type of the arguments has its `const`.
_ANY_CONST = (
    "struct Words { template <class T> operator T *() { return const_cast<T *>(grader_argv); } }; "
)
_RUNNERS = {"doctest": ("doctest", "Context"), "catch2": ("Catch", "Session")}


def defines_main(lines: Sequence[Line]) -> bool:
    """Say whether a preprocessed unit has a `main`, of its own or from a framework's header."""
    code = (line.text for line in lines if "main" in line.text and line.text[0] != "#")
    return any(_MAIN.search(spaced_code(text)) for text in code)


def passing_arguments(framework: str, file: str, source: Source) -> Iterator[Edit]:
    """Edit a `main` that would keep our arguments from the framework, or spoil its report."""
    words = source.words
    for at in (at for at in range(1, len(words) - 1) if words[at : at + 2] == ["main", "("]):
        last = closing(words, at + 1)
        parameters = [word for word in words[at + 2 : last] if word.isidentifier()]
        body = range(last + 1, closing(words, last + 1))
        used = {words[each] for each in body}
        has_reporter = framework == "doctest" and '"reporters"' in used
        heeds = parameters and parameters[-1] not in ("void", "char") and parameters[-1] in used
        if (heeds and not has_reporter) or words[last + 1 : last + 2] != ["{"]:
            continue
        preface = _KEEPING
        if framework in _RUNNERS:
            space, runner = _RUNNERS[framework]
            clearing = "clearFilters(); " if has_reporter else ""
            preface += (
                f"namespace {space} {{ struct Grader{runner} : {runner} {{ "
                f"using {runner}::{runner}; {_ANY_CONST}"
                f"int run() {{ {clearing}applyCommandLine(grader_argc, Words()); "
                f"return {runner}::run(); }} }}; }} "
            )
            named = (source.starts[each] for each in body if words[each] == runner)
            edits = [Edit(file, start, start, "Grader") for start in named]
        else:
            calls = (each + 1 for each in body if words[each].startswith("InitGoogle"))
            spans = ((source.end(each), source.starts[closing(words, each)]) for each in calls)
            edits = [Edit(file, *span, "&grader_argc, grader_argv") for span in spans]
        if edits:
            yield from (Edit(file, source.starts[at - 1], source.starts[at - 1], preface), *edits)


def students_main(trial: Trial, suite: Suite, program: str) -> str | None:
    """Name the student's file whose `main` the linker took, instead of one in a library."""
    given, build = trial.assignment, trial.evidence[trial.built(program) or ""]
    target = given.target(suite.target)
    units = [unit for unit in target.units if unit.source in suite.mains]
    if any(basename(unit.output) == target.linked for unit in units):
        return None  # a second one would not have linked
    objects = {basename(name) for name in (*(unit.output for unit in units), *target.objects)}
    definers = _DEFINER.findall(decode(build.stdout))
    strangers = [
        definer
        for definer in definers
        if objects.isdisjoint(map(basename, re.findall(r"[^() ]+", definer)))
        and not re.match(r"/.*\.(a\(.*\)|so[.\d]*)( |$)|.*\.ltrans", definer)
    ]
    if not strangers and (definers or len(build.stdout) < given.build_limits.output_bytes // 2):
        return None
    written = [file for file, data in trial.files.items() if has_main(decode(data))]
    built = [file for file in written if file in target.files]
    return next(iter(built or written), "your code" if strangers else None)
