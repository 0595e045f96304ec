"""Deciding which provided files are hidden, from what the build reads and what cases name.

docs/reference/hidden.md gives the rules. A hidden file is in no handout, and beside no shown build.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, field
from posixpath import basename, dirname, splitext

from grader.assignment.case_files import INPUT_KEYS, OUTPUT_KEYS
from grader.assignment.definition import Assignment, Files
from grader.assignment.naming import Named, Names, literals_in, names_in, with_imports
from grader.assignment.targets import BUILD_FILE
from grader.cpp import syntax
from grader.cpp.frameworks import is_framework
from grader.text.shown import clip

WITHHELD_LIST = ".withheld.json"
"""In a handout, this lists the hidden data that a shown run might open."""

_BACKUP = re.compile(r"(~|#|\.(bak|backup|old|orig|rej|save|sw[a-p])\d*)$", re.I)
_STAGES = (".i", ".ii", ".s", ".ll", ".bc")
"""A compiler leaves these on its way from a source to an object."""
_SHORTEST_SECRET = 16
"""A shorter line, such as `return 0;`, does not show that one file is a copy of another."""


@dataclass
class Hidden:
    files: set[str] = field(default_factory=set)
    data: set[str] = field(default_factory=set)
    """These may be opened by a hidden run. Code and answers lie beside no run."""
    unused: set[str] = field(default_factory=set)
    """These are hidden only because no program, case or test has any use for them."""
    unsure: set[str] = field(default_factory=set)
    """Names do not show whether a shown run opens these, which are data, hidden or not."""
    undecided: set[str] = field(default_factory=set)
    """These are hidden, though shown code names them as surely as hidden code does."""

    def settle(self, by_shown: Set[str], by_hidden: Set[str]) -> None:
        """Go by the unsure files that the solution has opened, in shown and in hidden runs."""
        self.files = (self.files | by_hidden) - by_shown
        self.data = (self.data | by_hidden) - by_shown
        self.undecided = set()


def about_unsure(assignment: Assignment) -> tuple[str, str] | None:
    """Tell the author, with a hint, of hidden data that shown code may well open."""
    is_settled = assignment.solution or assignment.is_handout
    files = assignment.undecided or (() if is_settled else assignment.watched)
    problem = "shown runs may open these hidden files"
    hint = "add your solution under [[examples]]"
    hint = "make your solution pass `grader selftest` in Docker" if assignment.solution else hint
    return (f"{problem}: {clip(', '.join(files), 2000)}", hint) if files else None


def hidden_sources(given: Assignment) -> set[str]:
    """List the students' sources that only hidden programs read. A handout asks for none."""
    read: dict[bool, set[str]] = {True: set(), False: set()}
    for program in given.programs.values():
        read[program.hidden].update(given.sources_of(given.target(program.target)))
    return read[True] - read[False]


def find_hidden(
    assignment: Assignment,
    public: Files,
    shown_reads: Collection[str],
    of_checks: Mapping[str, bool],
    of_generators: Mapping[str, bool],
) -> Hidden:
    """Apply the rules to an inspected assignment, all of whose files are still in `provided`.

    `public` is those files with their hidden parts cut, and `shown_reads` lists what the shown
    programs then compile, include or link. `of_checks` has each file that a check names, and
    whether only hidden checks do. `of_generators` has some of those, and whether each is data.
    """
    provided, listed = assignment.provided, assignment.table.table("build").strings("provided", [])
    reads = {file for target in assignment.targets.values() for file in target.files}
    for_students = _for_students(assignment, public, {*shown_reads}, reads, listed)
    code = [file for file in public if file in shown_reads or file in for_students]
    shown_texts = [*(public[file] for file in code), *assignment.solution.values()]
    shown = names_in(assignment, False, (*INPUT_KEYS, *OUTPUT_KEYS), shown_texts)
    texts = {
        program.without_shown.get(file, provided[file])
        for program in assignment.hidden_programs
        for file in assignment.target(program.target).files
        if file in provided
    }
    inputs, answers = (
        names_in(assignment, True, keys, texts) for keys in (INPUT_KEYS, OUTPUT_KEYS)
    )
    # Nothing says which of a harness's tests, shown or hidden, opens a file that it names.
    mixed = (each for each in assignment.programs.values() if each.serves_shown)
    harnesses = (file for each in mixed for file in assignment.target(each.target).files)
    of_both = Names(frozenset(), literals_in(provided[n] for n in harnesses if n in provided))

    found, unnamed, only_answers = Hidden(), [], answers.paths - inputs.paths
    found.data = _of_hidden_stems(assignment) - {*code, *reads, *shown.paths}
    found.files = {*found.data}
    of_tools = [file for file, is_hidden in of_checks.items() if not is_hidden]
    for_shown = with_imports([*shown.paths, *of_tools], provided)
    for_hidden = with_imports(inputs.paths, provided)
    for file in sorted(provided.keys() - code - found.files):
        claim = shown.claim(file)
        if claim.is_whole and file not in reads:
            continue
        if file in of_generators and file not in for_shown:
            found.files.add(file)
            if of_generators[file] or file in for_hidden:
                found.data.add(file)
            if of_generators[file]:
                found.unsure.add(file)
            continue
        rival = max(inputs.claim(file), answers.claim(file))
        if rival == claim and claim.named == Named.BY_NUMBER and not syntax.is_code(file):
            found.undecided.add(file)
        if file in reads or rival > claim or file in found.undecided:
            found.files.add(file)
            if file in reads or file in only_answers:
                continue
            found.data.add(file)
            least = Named.BY_NUMBER if rival.is_whole else Named.BY_FOLDER
            may_be_shown = claim.named >= least or of_both.claim(file).named
            if may_be_shown and file not in inputs.paths:
                found.unsure.add(file)
        elif _is_leftover(file, assignment, listed) or (of_checks.get(file) and not claim.named):
            found.files.add(file)
        elif file in of_checks:
            unnamed.append(file)
        elif syntax.is_binary(provided[file]) or (
            syntax.is_code(file) and not shown.has_folder_of(file)
        ):
            found.unused.add(file)
        else:
            unnamed.append(file)

    others = [file for file in for_students - reads if not is_framework(public[file])]
    shown_lines = {line for file in code if file in reads for line in _lines(public[file])}
    cut = [_lines(provided[file]) - shown_lines for file in provided if file in reads]
    solved = [_lines(data) - shown_lines for data in assignment.solution.values()]
    secrets = {provided[file] for file in found.files if not _BACKUP.search(file)}
    of_cases, of_data = _of_hidden_cases(assignment), {provided[file] for file in found.data}
    for file in (file for file in (*unnamed, *others) if provided[file]):
        originals = [*cut, *(() if file in for_students or file in listed else solved)]
        lines = _lines(provided[file]) if any(originals) else set()
        is_copy = provided[file] in secrets or (provided[file] in of_cases and file not in listed)
        if any(2 * len(each & lines) >= len(each) > 0 for each in originals):
            found.files.add(file)
        elif is_copy and (named := shown.of(file)) < Named.IN_PIECES:
            found.files.add(file)
            if named == Named.BY_NUMBER or (named and provided[file] in of_data):
                found.data.add(file)
                found.unsure.add(file)
        elif file not in for_students and not BUILD_FILE.search(file):
            found.unsure.add(file)
    found.files |= found.unused
    return found


def _of_hidden_stems(assignment: Assignment) -> set[str]:
    """List the provided files that are named after a hidden case in a folder of cases."""
    shown_last = sorted(assignment.cases, key=lambda case: not case.hidden)
    hidden = {assignment.table_of(case).stem: case.hidden for case in shown_last}

    def is_hidden(file: str) -> bool:
        while file not in hidden and splitext(file)[1]:
            file = splitext(file)[0]
        return hidden.get(file, False)

    return set(filter(is_hidden, assignment.provided))


def _of_hidden_cases(assignment: Assignment) -> set[bytes | None]:
    cases = (case for case in assignment.cases if case.hidden)
    return {each for case in cases for each in (case.stdin, case.expected, *case.files.values())}


def _for_students(
    assignment: Assignment,
    public: Files,
    shown_reads: set[str],
    reads: set[str],
    listed: Collection[str],
) -> set[str]:
    """List the further provided code that a student's own files may include.

    That is each source's own header, and each header that no target reads if the author lists it
    by name, or if it belongs to a framework or a library of headers.
    """
    sources = assignment.sources
    units = [unit for target in assignment.targets.values() for unit in target.units]
    theirs = (unit for unit in units if not set(sources).isdisjoint(unit.files))
    searched = {folder for unit in theirs for folder in unit.include_folders}
    headers = [file for file in public if file.endswith(syntax.HEADERS) and file not in shown_reads]
    found = [file for file in headers if any(_is_header_of(s, file, searched) for s in sources)]
    # A folder that the build puts on the students' include path, and has no other use for.
    others = (*reads, *sources, *found, *(n for n in public if n.endswith(syntax.COMPILED)))
    folders = (f"{folder}/" for folder in searched if not assignment.solution)
    libraries = tuple(each for each in folders if not any(n.startswith(each) for n in others))
    found += [
        file
        for file in headers
        if file not in reads
        and (file in listed or file.startswith(libraries) or is_framework(public[file]))
    ]
    for file in found:
        names = syntax.included_names([public[file]])
        found += {each for each in public if basename(each) in names} - {*found, *shown_reads}
    return {*found}


def _is_header_of(source: str, header: str, searched: Collection[str]) -> bool:
    """Say whether a header has a source's stem, and lies where its compiler would look."""
    is_namesake = splitext(basename(source))[0] == splitext(basename(header))[0]
    return is_namesake and dirname(header) in ("", dirname(source), *searched)


def _is_leftover(file: str, assignment: Assignment, listed: Collection[str]) -> bool:
    """Say whether a file is named like a backup, or like a version of a student's source."""
    original, name = _BACKUP.sub("", file), basename(file)
    if file in listed:
        return original != file and original in (*assignment.provided, *assignment.sources)
    return original != file or any(
        name.startswith(f"{source}.") or name in (splitext(source)[0] + end for end in _STAGES)
        for source in map(basename, assignment.sources)
    )


def _lines(data: bytes) -> set[bytes]:
    lines = (line.strip() for line in data.splitlines())
    return {line for line in lines if len(line) >= _SHORTEST_SECRET and b"include" not in line}
