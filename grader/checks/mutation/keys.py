"""Reading the criterion's keys and the reference, and planting each bug in that."""

from __future__ import annotations

import re
from posixpath import basename, dirname, join, normpath

from grader.assignment.build_table import FILE_NAME
from grader.assignment.definition import Assignment, Files, Program
from grader.checks.mutation.definition import PROGRAM_SUFFIX, Bug, Mutation
from grader.checks.suite.definition import CUSTOM, FRAMEWORKS
from grader.checks.suite.harness_keys import read_harness
from grader.cpp import syntax
from grader.files.decoding import plain_source
from grader.files.settings import Table
from grader.grading.contract.rubric import Criterion
from grader.text.shown import clip, decode

_HARNESS_KEYS = ("list_arguments", "test_arguments")
KEYS = ("program", "framework", "reference", "enough", "bugs", *_HARNESS_KEYS)
_BUG_KEYS = ("name", "find", "replace", "hint", "sanitize")
_MOST_BUGS = 100
_OF_MEMORY = ("new", "delete", "malloc", "calloc", "realloc", "free")


def read_mutation(criterion: Criterion, table: Table, given: Assignment) -> Mutation:
    for key in sorted(table.values.keys() & {"deduction", "deductions"}):
        table.refuse(key, "the bugs share the points equally", "`enough` says how many earn all")
    target = table.get("program", str, given.program)
    if not FILE_NAME.fullmatch(target) or target in given.sources:
        table.refuse("program", f'"{target}" cannot be the name of a program')
    name = f"{target} of {criterion.id}{PROGRAM_SUFFIX}"
    program = Program(name, target, extra_credit=criterion.extra_credit)
    stated = tuple(table.table("reference").values)
    if given.is_handout:
        return Mutation(criterion.id, program, given.run_limits, stated)

    framework = table.choice("framework", FRAMEWORKS, CUSTOM)
    for key in (key for key in _HARNESS_KEYS if key in table.values and framework != CUSTOM):
        hint = f'remove it, or write framework = "{CUSTOM}"'
        table.refuse(key, f"{framework} is run with arguments of the grader's own", hint)
    harness = read_harness(table)
    paths, reference = _reference(table, given)
    bugs = _bugs(table, reference)
    enough = table.get("enough", int, len(bugs))
    if not 1 <= enough <= len(bugs):
        table.refuse("enough", f"{enough} is out of range", f"write 1 to {len(bugs)}, or omit it")
    return Mutation(
        criterion.id,
        program,
        given.run_limits,
        tuple(name for name in reference if name in (*stated, *given.sources)),
        reference,
        tuple(paths.values()),
        bugs,
        enough,
        framework,
        table.strings("list_arguments") if harness.has_names else None,
        harness.arguments,
    )


def _reference(table: Table, given: Assignment) -> tuple[dict[str, str], dict[str, bytes]]:
    """Return the path and the text of each file of the reference, by its name in the build."""
    stated = table.table("reference")
    if not stated.values:
        hint = 'say which of your files takes which name: { "list.cpp" = "staff/list.cpp" }'
        table.refuse("reference", "missing", hint)
    paths, files = {}, {}
    for name, value in stated.values.items():
        if isinstance(value, dict) or not (FILE_NAME.fullmatch(name) and syntax.is_code(name)):
            hint = 'put the whole name in quotes: { "list.cpp" = "staff/list.cpp" }'
            stated.refuse(name, "is not the name of a source or a header", hint)
        paths[name] = normpath(stated.get(name, str))
        if paths[name].startswith(("/", "../")):
            stated.refuse(name, f'"{value}" cannot be used', "it must lie in this folder")
        files[name] = plain_source(stated.read(name, paths[name]))
    if all(source in files for source in given.sources):
        hint = "add the file of the students' tests to build.sources"
        table.refuse("reference", "replaces every file that students hand in", hint)
    for name in (waiting := list(files)):
        for include in syntax.includes(decode(files[name])):
            if found := _own_header(include.name, name, paths, table, given):
                header, paths[header] = found[0], found[1]
                files[header] = plain_source(table.read("reference", paths[header]))
                waiting.append(header)
    return paths, files


def _own_header(
    spelt: str, within: str, paths: dict[str, str], table: Table, given: Assignment
) -> tuple[str, str] | None:
    """Find a header that the reference needs beyond the provided ones, and never a student's."""
    if any(basename(name) == basename(spelt) for name in (*paths, *given.provided)):
        return None
    theirs = [name for name in given.sources if basename(name) == basename(spelt)]
    for path in (normpath(join(dirname(paths[within]), spelt)), *theirs):
        if not path.startswith(("/", "../")) and (given.folder / path).is_file():
            return [*theirs, normpath(join(dirname(within), spelt))][0], path
    if theirs:
        problem = f"{paths[within]} includes {theirs[0]}, which each student writes differently"
        hint = f'add your own: "{theirs[0]}" = "{join(dirname(paths[within]), basename(spelt))}"'
        table.refuse("reference", problem, hint)
    return None


def _bugs(table: Table, reference: Files) -> tuple[Bug, ...]:
    bugs: dict[str, Bug] = {}
    for entry in table.tables("bugs"):
        bug = _bug(entry.only(_BUG_KEYS), reference)
        if bugs.setdefault(bug.name, bug) is not bug:
            entry.refuse("name", f'another bug is called "{bug.name}"', "rename one")
    if not 0 < len(bugs) <= _MOST_BUGS:
        hint = f"give each a [[{table.prefix}bugs]] entry, with `name`, `find` and `replace`"
        table.refuse("bugs", f"there must be 1 to {_MOST_BUGS}", hint)
    return tuple(bugs.values())


def _bug(entry: Table, reference: Files) -> Bug:
    name = entry.get("name", str)
    if not name.strip() or name.splitlines() != [name]:
        entry.refuse("name", "must be one line of text")
    old, new = (re.sub(rb"\r\n?", b"\n", entry.get(k, str).encode()) for k in ("find", "replace"))
    if not old:
        entry.refuse("find", "is empty", "to add code, find the text beside it, and repeat that")
    # Spaces at the end of a line cannot be seen. No match begins in the middle of them.
    pattern = rb"(?<![ \t])[ \t]*\n".join(map(re.escape, re.split(rb"[ \t]*\n", old)))
    places = [
        (file, text.count(b"\n", 0, found.start()) + 1)
        for file, text in reference.items()
        for found in re.finditer(b"(?=%s)" % pattern, text)
    ]
    if not places:
        problem = f'the text of the bug "{name}" is not in {" or ".join(reference)}'
        entry.refuse("find", problem, "copy it from your reference, with the same spaces")
    if places[1:]:
        where = clip(", ".join(f"{file} line {line}" for file, line in places[:10]), 200)
        problem = f'the text of the bug "{name}" occurs {len(places)} times: {where}'
        entry.refuse("find", problem, "add some of the text around it, so that it occurs once")
    file = places[0][0]
    text = re.sub(pattern, lambda found: new, reference[file], count=1)
    before, after = (syntax.tokens(decode(each)) for each in (reference[file], text))
    if before == after:
        problem = f'the bug "{name}" does not change the code'
        entry.refuse("replace", problem, "change more than spaces and comments")
    of_memory = any(before.count(word) != after.count(word) for word in _OF_MEMORY)
    return Bug(name, entry.get("hint", str, ""), file, text, entry.get("sanitize", bool, of_memory))
