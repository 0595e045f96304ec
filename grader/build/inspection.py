"""Asking an assignment's build what each target compiles, includes, links and writes."""

from __future__ import annotations

import hashlib
import pickle
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, cast

from grader.assignment.bundled import own_digest
from grader.assignment.definition import Assignment, Files
from grader.assignment.targets import Target, Unit
from grader.build.log import messages
from grader.build.record import Call, Record, read_record
from grader.build.step import OWN_FOLDER
from grader.build.stubs import RAN, stub_step
from grader.cpp import syntax
from grader.cpp.preprocessed import Line, read_lines
from grader.errors import GraderFault
from grader.files.cache import Cache
from grader.sandbox.base import Sandbox, signatures
from grader.text.shown import clip

T = TypeVar("T")

HINT = "check the assignment's Makefile or CMakeLists.txt, and run `grader doctor`"
_UNSANITIZED = ("-fno-sanitize=all",)
"""With a sanitizer, a stub could not start within a build's limits, to show that it was run."""
_DECOY = "grader_decoy"
_DECOY_SUFFIXES = (".c", *syntax.UNITS)
_LAST_FOLDER = f"{OWN_FOLDER}/include"
"""The folder in which the compiler looks last for a header, when it is asked about a source."""
# The compiler names itself among the headers that it cannot find.
_NAMING = b"""
#define GRADER_SPELT(words) #words
#define GRADER_HEADER(words) GRADER_SPELT(words)
#if defined __clang__
#include GRADER_HEADER(built-by/clang/__clang_major__/__clang_minor__/__clang_patchlevel__)
#elif defined __cplusplus
#include GRADER_HEADER(built-by/g++/__GNUC__/__GNUC_MINOR__/__GNUC_PATCHLEVEL__)
#else
#include GRADER_HEADER(built-by/gcc/__GNUC__/__GNUC_MINOR__/__GNUC_PATCHLEVEL__)
#endif
"""
# Each file names itself in the same way, so that it is known in a copy that a recipe has made.
_TRACER = b'#ifdef GRADER_SPELT\n#include "read-from/%d"\n#endif\n'
_TRACE = re.compile(r"\bread-from/(\d+)")
_NAME = re.compile(r"built-by/(clang|g\+\+|gcc)/(\d+)/(\d+)/(\d+)")
_DEPENDENCIES = ("-M", "-MG", "-MT", "unit", "-include", "grader-naming.h")


class NoProgram(GraderFault):
    """A target is unknown to the build, or does not leave one program."""


@dataclass
class Inspector:
    """Inspects one assignment in one sandbox. It caches each answer, but never a failure."""

    assignment: Assignment
    sandbox: Sandbox
    cache: Cache
    read_cache: bool = True
    _system_files: set[str] = field(default_factory=set)

    def survey(self, name: str, files: Files) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return a target's wildcards, and those of `files` that its build would itself write.

        Everything is made again, however new it is, and a decoy lies beside each source.
        """

        def ask() -> tuple[tuple[str, ...], tuple[str, ...]]:
            decoys = _decoys(self.assignment)
            record = self._record(name, {**dict.fromkeys(decoys, b""), **files}, "-B -i")
            compiled = {source for call in record.calls for source in call.answers}
            wildcards = tuple(dict.fromkeys(decoys[name] for name in decoys if name in compiled))
            outputs = {
                call.output_of(each) for call in record.calls for each in ("", *call.answers)
            }
            changed = [file for file in record.written if file in files]
            if edited := {*changed} - outputs:
                rest = {file: data for file, data in files.items() if file not in changed}
                again = self._record(name, rest, "-i")
                edited = {file for file in edited if _is_edited(file, files[file], record, again)}
            return wildcards, tuple(file for file in changed if file not in edited)

        return self.remember(("survey", name, files), ask)

    def target(self, name: str, files: Files) -> Target:
        """Inspect a target. A build that cannot make its program is a `GraderFault`."""

        def ask() -> Target:
            code = dict.fromkeys(self.assignment.sources, b"") | dict(files)
            traced = {
                file: _TRACER % number + data if syntax.is_code(file) else data
                for number, (file, data) in enumerate(code.items())
            }
            target = _target(name, self._record(name, traced, "-i"), code, self.assignment)
            self._system_files.update(target.system_files)
            return target

        return self.remember(("target", name, files), ask)

    def needed(self, name: str, files: Files, absent: Collection[str]) -> Collection[str]:
        """List those of the `absent` files without which a target cannot be built."""

        def ask() -> Collection[str]:
            ignoring = self.assignment.target(name).runs_programs
            record = self._record(name, files, "-i" if ignoring else "")
            return [file for file in absent if file in record.written or not record.succeeded]

        return self.remember(("needed", name, files, absent), ask)

    def preprocessed(self, target: Target, files: Files) -> Iterator[tuple[str, list[Line]]]:
        """Yield each provided unit as its preprocessor leaves it, with every `#define` kept.

        The students' files are empty, unless `files` has them. This is not cached.
        """
        absent = (name for unit in target.units for name in unit.absent if ".." not in name)
        files = {**files, **{f"{_LAST_FOLDER}/{name}": b"" for name in absent}}
        ask = ("-E", "-dD")
        for call in self._record(target.name, files, "-i", ask).calls:
            for source, text in call.answers.items():
                if source in self.assignment.provided:
                    yield source, read_lines(text, call.folder.name_of)

    def remember(self, question: object, ask: Callable[[], T]) -> T:
        """Return the cached answer to a question about this build, or else ask it and cache that.

        An answer is out of date once a compiler or a system header that the build reads changes.
        """
        given, sandbox = self.assignment, self.sandbox
        build = (given.makefile, given.build_arguments, given.sources, given.folders)
        grounds = (own_digest(), sandbox.name, sandbox.toolchain.identity, given.build_limits)
        digest = hashlib.sha256(ascii((question, build, given.optional, grounds)).encode())
        key = f"build-{digest.hexdigest()[:32]}"
        if self.read_cache and (entry := self.cache.read(key)):
            paths, seen, answer = pickle.loads(entry)
            if seen == signatures(paths):
                self._system_files.update(paths)
                return cast(T, answer)
        answer = ask()
        paths = [] if sandbox.name == "docker" else sorted(self._system_files)
        self.cache.write(key, pickle.dumps((paths, signatures(paths), answer)))
        return answer

    def _record(
        self, name: str, files: Files, make_flags: str, ask: Sequence[str] = _DEPENDENCIES
    ) -> Record:
        toolchain = self.sandbox.toolchain
        asked = stub_step(self.assignment, Target(name, name), files, toolchain, ask, _UNSANITIZED)
        asked["environment"]["GRADER_MAKE_FLAGS"] = make_flags
        asked["files"][f"{_LAST_FOLDER}/grader-naming.h"] = _NAMING
        asked["keep"] = None
        done = self.sandbox.execute(asked)
        if done.ending != "exited":
            problem = f"the build of {name} was stopped while it was inspected ({done.ending})"
            raise GraderFault(problem, "run the same command again, or raise [limits.build]")
        return read_record(done.succeeded, done.stdout, done.stderr, asked["files"])


def _decoys(assignment: Assignment) -> dict[str, str]:
    """Name a file for each pattern by which a build might find a student's further sources."""
    folders = [*dict.fromkeys(map(posixpath.dirname, assignment.sources))]
    globs = [posixpath.join(folder, f"*{end}") for folder in folders for end in _DECOY_SUFFIXES]
    allowed = (glob for glob in assignment.optional if glob.endswith(syntax.COMPILED))
    globs += [glob if "/" in glob else posixpath.join(folders[0], glob) for glob in allowed]
    names = (glob.replace("*", f"{_DECOY}{n}").replace("?", "x") for n, glob in enumerate(globs))
    return dict(zip(names, globs, strict=True))


def _is_edited(file: str, content: bytes, with_it: Record, without: Record) -> bool:
    """Tell a file that a build edits, as by `touch`, `sed -i` or `>>`, from one that it makes."""
    made = without.sizes.get(file, 0)
    return not made or (bool(content) and with_it.sizes[file] >= len(content) + made)


def _target(name: str, record: Record, files: Files, assignment: Assignment) -> Target:
    there, numbered = {*files, *record.written}, list(files)
    units, system_files = [], {call.compiler for call in record.calls}
    for call in record.calls:
        for source, rule in call.answers.items():
            written = _prerequisites(_TRACE.sub("", rule))
            named = {call.folder.name_of(path): path for path in written if not _NAME.match(path)}
            system_files.update(filter(posixpath.isabs, named))
            own = [file for file in named if not file.startswith(("/", f"{OWN_FOLDER}/"))]
            own = [*dict.fromkeys((*own, *(numbered[int(n)] for n in _TRACE.findall(rule))))]
            compiler = _NAME.search(rule)
            unit = Unit(
                source,
                f"{compiler[1]} {'.'.join(compiler.groups()[1:])}" if compiler else "",
                call.flags,
                tuple(file for file in own if file in there and file != source),
                tuple(named[file] for file in own if file not in there),
                call.output_of(source),
                call.include_folders,
            )
            units.append(unit)
    links = {call.output_of(""): call for call in record.calls if call.links}
    programs = [output for output, call in links.items() if "-shared" not in call.flags]
    output = _output(name, programs, record, uses_cmake=assignment.makefile is None)
    linked = output if output in programs else [output, *programs][-1]
    theirs = {unit.output for unit in units if assignment.is_students(unit)}
    tools = (
        each
        for each in programs
        if each not in (linked, *theirs) and _is_all_provided(links[each], units, theirs)
    )
    return Target(
        name,
        output,
        tuple(units),
        link_flags=tuple(flag for call in links.values() for flag in _link_flags(call)),
        objects=tuple(_objects(links.values(), files)),
        libraries=tuple(output for output in links if output not in programs),
        linked=posixpath.basename(linked),
        tools=tuple(map(posixpath.basename, tools)),
        runs_programs=RAN in record.written,
        products=tuple(n for n in record.written if not (n in files or n.startswith(OWN_FOLDER))),
        system_files=tuple(sorted(system_files)),
    )


def _prerequisites(rule: str) -> list[str]:
    words = re.findall(r"(?:\\ |\S)+", rule.replace("\\\n", " "))[1:]
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


def _output(name: str, programs: Sequence[str], record: Record, uses_cmake: bool) -> str:
    """Find the program of a target among the files that its build has left."""
    left = [program for program in programs if program in record.written]
    if uses_cmake:  # which links a target after all that it depends on
        chosen = [program for program in programs[-1:] if program in left]
    else:
        stem = posixpath.basename(name)
        named = [file for file in left if posixpath.basename(file).partition(".")[0] == stem]
        moved = [file for file in record.written if posixpath.basename(file) == stem]
        moved.sort(key=lambda file: file != name)
        ending = sorted((file for file in left if f"/{name}".endswith(f"/{file}")), key=len)
        chosen = ending[-1:] or named or left or moved[:1]
    if len(chosen) == 1:
        return chosen[0]
    if chosen:
        problem = f"the target {name} links several programs: {', '.join(chosen)}"
        hint = f'set `program` to the one that is graded. If only {name} makes it, add "{name}"'
        raise NoProgram(problem, f"{hint} to build.arguments")
    if len(programs) == 1 and RAN in record.written:
        problem = f"the target {name} runs {programs[0]}, but does not leave it there"
        raise NoProgram(problem, "set `program` to a target that keeps its program")
    said = clip(messages(record.log), 2000)
    hint = HINT if uses_cmake else f"{HINT}. build.arguments can name a target to make first"
    raise NoProgram(f"the build cannot make {name}: {said or 'it links no program'}", hint)


def _is_all_provided(link: Call, units: Sequence[Unit], theirs: Collection[str]) -> bool:
    """Say whether a program surely has nothing of a student's in it, as a library might."""
    provided = {unit.output for unit in units} - set(theirs)
    return provided.issuperset(link.inputs) and not any(f.startswith("-L") for f in link.flags)


def _link_flags(call: Call) -> Iterator[str]:
    """Yield a link's flags, with each of the system's libraries that it names by path as an -l."""
    yield from call.flags
    yield from (f"-l:{path}" for path in call.inputs if posixpath.isabs(path))


def _objects(links: Iterable[Call], files: Files) -> Iterator[str]:
    for call in links:
        libraries = {f"lib{flag[2:]}" for flag in call.flags if flag.startswith("-l")}
        for file in files:
            is_library = posixpath.basename(file).partition(".")[0] in libraries
            if file in call.inputs or (is_library and syntax.is_binary(files[file])):
                yield file
