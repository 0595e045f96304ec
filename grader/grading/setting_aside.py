"""Ask the build what the shown programs need, and set the other provided files aside."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from grader.assignment.definition import Assignment, Files
from grader.assignment.hiding import find_hidden
from grader.assignment.naming import copies
from grader.assignment.solution import read_starter
from grader.build.inspection import Inspector
from grader.cpp import syntax
from grader.text.shown import decode


def with_hidden_set_aside(given: Assignment, cuts: Files, inspector: Inspector) -> Assignment:
    """Leave only what is shown in `provided`, and give the whole of it to hidden programs."""
    whole, public = given.provided, {**given.provided, **cuts}
    names = dict.fromkeys(each.target for each in given.programs.values() if not each.hidden)
    _refuse_built_in_sight(given, names)
    found = find_hidden(given, public, _shown_reads(given, names, public, inspector))
    shown = {file: data for file, data in public.items() if file not in found.files}
    for name in names if found.files else ():
        for file in inspector.needed(name, dict(shown), found.files):
            is_tool = file in found.unused and syntax.is_binary(whole[file])
            shown[file] = whole[file] if is_tool and not file.endswith(syntax.OBJECTS) else b""
    hidden = {file: data for file, data in whole.items() if shown.get(file) != data}
    # An object that no target links was left by the author, and must not stand for a student's.
    usable = {n: data for n, data in hidden.items() if not (n in found.unused and n.endswith(".o"))}
    programs = {
        name: replace(program, files={**usable, **program.files}) if program.hidden else program
        for name, program in given.programs.items()
    }
    data = {file: whole[file] for file in found.data}
    data |= {copy: data[file] for copy, file in copies(given) if file in data}
    return replace(given, provided=shown, hidden=hidden, hidden_data=data, programs=programs)


def _refuse_built_in_sight(given: Assignment, shown: Collection[str]) -> None:
    """Stop where a target of build.arguments makes a hidden driver, which would then be shown."""
    goal = next((each for each in given.build_arguments if "=" not in each), None)
    if not goal:
        return
    made = {product for name in shown for product in given.targets[name].products}
    made -= {given.targets[name].output for name in shown}
    for name, target in given.targets.items():
        code = (given.provided.get(unit.source, b"") for unit in target.units)
        if target.output in made and any(syntax.has_main(decode(each)) for each in code):
            problem = f"{goal} also makes {name}, whose sources could then not be hidden"
            given.table.table("build").refuse("arguments", problem, "name a narrower target")


def _shown_reads(
    given: Assignment, names: Collection[str], public: Files, inspector: Inspector
) -> set[str]:
    """List the files that the shown targets read, with the solution or with the starter code."""

    def read_with(own: Files) -> set[str]:
        return {file for name in names for file in inspector.target(name, {**own, **public}).files}

    if public == given.provided:
        reads = {file for name in names for file in given.targets[name].files}
    else:
        reads = read_with(given.solution)
    if any(map(syntax.is_code, public.keys() - reads)) and (starter := read_starter(given)):
        reads |= read_with(starter)
    return reads
