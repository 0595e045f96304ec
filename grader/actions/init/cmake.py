"""Ask CMake, through its file API and CTest, for a project's programs and how they are run."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.actions.init import packages
from grader.actions.init.drafting import ask, draft_of, inspect_all, require, switches
from grader.actions.init.fetching import stand_in
from grader.actions.init.parts import Program, Sample, Survey, some_tests
from grader.actions.init.project import Project
from grader.actions.init.scripts import cmake_script_runs
from grader.actions.init.spying import from_top
from grader.assignment.build_table import FILE_NAME
from grader.assignment.definition import Assignment, Files
from grader.assignment.targets import BUILD_FILE
from grader.build.inspection import Inspector
from grader.build.record import Folder
from grader.errors import InputError
from grader.files.cache import Cache
from grader.sandbox.base import Sandbox
from grader.text.shown import clip, decode, some

# Some projects name their files after their folder, so the copy has the original's name.
_CONFIGURE = r"""
name=$1 && shift
api=.build/.cmake/api/v1
mkdir -p ".source/$name" $api/query && cp -R ./* ".source/$name" || exit
touch $api/query/codemodel-v2 $api/query/cmakeFiles-v1
CC=cc CXX=g++ cmake -S ".source/$name" -B .build -Wno-dev -Wno-deprecated --no-warn-unused-cli \
    -DFETCHCONTENT_FULLY_DISCONNECTED=ON "$@" > /dev/null
status=$?
cat .build/CMakeCache.txt
[ $status = 0 ] || exit $status
for reply in $api/reply/*.json; do printf '\036' && cat "$reply"; done
# CTest gives a test's command only if its program is there.
sed -n 's/^.*"path" : "\(.*\)".*/\1/p' $api/reply/target-*.json | while read -r path; do
    (cd .build && [ ! -e "$path" ] && : > "$path" && chmod +x "$path") 2> /dev/null
done
printf '\036' && ctest --test-dir .build --show-only=json-v1 2> /dev/null | sed -n '/^{/,$p'
"""
_TESTS_OFF = re.compile(
    r"(?m)^(?!gtest|gmock|CATCH|DOCTEST|CMAKE|BENCH|\w*(?:DISABLE|NO_|SKIP|COV|INSTALL|FUZZ))"
    r"(\w*(?i:test)\w*):BOOL=(?i:OFF|FALSE|NO|0)$"
)
_FETCHED = re.compile(r"(?m)^FETCHCONTENT_SOURCE_DIR_([^:]+):PATH=$")
_TOO_OLD = re.compile(r"CMake ([\d.]+) or higher is required. You are running version (\d+\.\d+)")
_LITERAL = re.compile(r"(?:(?:[^][\\^$|?*+(){}]|\\\W)(?![*+?]))+")


@dataclass(frozen=True)
class _Test:
    """One `add_test`, as CTest describes it."""

    name: str
    command: Sequence[str]
    properties: Mapping[str, Any]

    @property
    def program(self) -> str:
        return posixpath.normpath(self.command[0]) if self.command else ""

    @property
    def unwanted(self) -> str:
        """Name the property by which the test is not meant to succeed, if it has one."""
        return next(filter(self.properties.get, ("DISABLED", "WILL_FAIL")), "")


@dataclass(frozen=True)
class _Configured:
    draft: Assignment
    replies: Sequence[Mapping[str, Any]]
    notes: tuple[str, ...]
    packages: frozenset[str]

    def reply(self, kind: str) -> Mapping[str, Any]:
        return next((each for each in self.replies if each.get("kind") == kind), {})

    @property
    def tests(self) -> list[_Test]:
        tests = []
        for test in self.reply("ctestInfo").get("tests", ()):
            properties = {each["name"]: each["value"] for each in test.get("properties", ())}
            # Until a suite is built, such a test stands for those that will be discovered in it.
            if "_NOT_BUILT" not in test["name"]:
                tests.append(_Test(test["name"], test.get("command", ()), properties))
        return tests


def survey_cmake(
    project: Project, installed: Collection[str], sandbox: Sandbox, cache: Cache
) -> Survey:
    configured = _configure(project, draft_of(project, None, installed), sandbox)
    draft, left_out = configured.draft, []
    executables = [each for each in configured.replies if each.get("type") == "EXECUTABLE"]
    targets, programs, used = {}, [], set[str]()
    graded, places = set[str](), {}
    named = {each["name"]: each for each in executables if FILE_NAME.fullmatch(each["name"])}
    for name, target in inspect_all(list(named), Inspector(draft, sandbox, cache)).items():
        if isinstance(target, str):
            left_out.append(f"{name}, since {target}")
            continue
        code = tuple(file for file in target.files if file in project.files)
        used.update(code)
        if not set(code).isdisjoint(project.sources):
            path = _path(named[name], configured)
            tests = [each for each in configured.tests if each.program == path]
            samples = tuple(_sample(t, configured, project) for t in tests if not t.unwanted)
            needed = packages.of_tools(target.system_files) | configured.packages
            targets[name] = target
            graded.add(path)
            places[name] = named[name]["artifacts"][0]["path"].rpartition(
                f"/.source/{draft.name}/"
            )[2]
            is_unwanted = bool(tests) and not samples
            programs.append(Program(name, code, samples, tuple(needed), is_unwanted))
    if not programs:
        problem = f"no program that CMake builds uses {some(project.sources, 5)}"
        hint = f"give --source some of these: {some(sorted(used))}" if used else ""
        raise InputError("; it cannot build ".join([problem, *left_out[:1]]), hint)
    runs = cmake_script_runs(project, draft, places, sandbox)
    for at, program in enumerate(programs):
        scripted = (sample for name, sample in runs if name == program.target)
        programs[at] = replace(program, samples=(*program.samples, *dict.fromkeys(scripted)))
    inputs = (each["path"] for each in configured.reply("cmakeFiles").get("inputs", ()))
    added = {name: data for name, data in draft.provided.items() if name not in project.files}
    build_files = (*(name for name in inputs if name in project.files), *added)
    draft = replace(draft, targets=targets)
    return Survey(
        draft,
        (*programs,),
        build_files,
        len(executables) > len(programs),
        added,
        configured.notes,
        (*left_out, *_skipped(configured.tests, graded)),
    )


def _configure(project: Project, draft: Assignment, sandbox: Sandbox) -> _Configured:
    """Configure until the tests are switched on, and nothing is left to download."""
    arguments = [f"-D{macro}=1" for macro in switches(project)]
    notes: list[str] = []
    needed: set[str] = set()
    while True:
        files = {**dict.fromkeys(draft.folders, b""), **draft.provided, **project.solution}
        done = ask(_CONFIGURE, (draft.name, *arguments), files, sandbox)
        variables, *replies = decode(done.stdout).split("\x1e")
        more = [f"-D{option}=ON" for option in _TESTS_OFF.findall(variables)]
        for name in _FETCHED.findall(variables):
            found = stand_in(name, project)
            draft = replace(draft, provided={**draft.provided, **found.files})
            require(found.packages, draft, sandbox)
            needed.update(found.packages)
            more.append(found.argument)
            notes.append(found.note)
        lowered, told = _for_this_cmake(draft.provided, decode(done.stderr))
        draft, notes = replace(draft, provided={**draft.provided, **lowered}), [*notes, *told]
        if not ((more := [each for each in more if each not in arguments]) or lowered):
            break
        arguments += more
    if not done.succeeded:
        log = " ".join(re.sub(r"\S*/\.source/[^/\s]*/", "", decode(done.stderr)).split())
        require(packages.missed_in(log), draft, sandbox)
        said = clip(log[max(log.find("CMake Error"), 0) :] or done.ending, 600)
        is_outside = re.search(r"(?i)download|clone|find_package|find_library|NOTFOUND", log)
        hint = "a build has no network, and only Debian's packages" if is_outside else ""
        raise InputError(f"CMake cannot configure {project.folder}: {said}", hint)
    draft = replace(draft, build_arguments=tuple(arguments))
    parsed = [json.loads(each) for each in replies if each.strip()]
    return _Configured(draft, parsed, tuple(notes), frozenset(needed))


def _for_this_cmake(files: Files, log: str) -> tuple[Files, list[str]]:
    """Lower the release of CMake that is asked for, since an IDE writes its own there."""
    if not (found := _TOO_OLD.search(" ".join(log.split()))):
        return {}, []
    asking = (
        rb"(?i)(cmake_minimum_required\s*\(\s*VERSION\s+)%b[\d.]*" % re.escape(found[1]).encode()
    )
    lists = {name: data for name, data in files.items() if BUILD_FILE.search(name)}
    lowered = {name: re.sub(asking, rf"\g<1>{found[2]}".encode(), lists[name]) for name in lists}
    lowered = {name: data for name, data in lowered.items() if data != lists[name]}
    return lowered, [f"The copy of {some(lowered)} asks for CMake {found[2]}, not {found[1]}."]


def _path(target: Mapping[str, Any], configured: _Configured) -> str:
    build = configured.reply("codemodel")["paths"]["build"]
    return str(posixpath.normpath(posixpath.join(build, target["artifacts"][0]["path"])))


def _sample(test: _Test, configured: _Configured, project: Project) -> Sample:
    paths = configured.reply("codemodel")["paths"]
    home = test.properties.get("WORKING_DIRECTORY", paths["build"])
    folder = Folder(home, (paths["source"], paths["build"]))
    sample = Sample(test.name, tuple(from_top(w, folder, project.files) for w in test.command[1:]))
    patterns = test.properties.get("PASS_REGULAR_EXPRESSION")
    return _expecting("|".join(patterns), sample) if patterns else sample


def _skipped(tests: Sequence[_Test], programs: Collection[str]) -> Iterator[str]:
    """Name the tests that are no plain run of a program of the students', grouped by cause."""
    causes: dict[str, list[str]] = {}
    for test in tests:
        if test.unwanted:
            causes.setdefault(f"has {test.unwanted}", []).append(test.name)
        elif test.program not in programs:
            command = posixpath.basename(test.program) or "a command that cannot be found"
            cause = f"runs {command}, and not a program that uses the students' files"
            causes.setdefault(cause, []).append(test.name)
    return (f"{some_tests(names)}, whose add_test {cause}" for cause, names in causes.items())


def _expecting(pattern: str, sample: Sample) -> Sample:
    """Expect a pattern's plain start, which feedback can show, and let the rest vary."""
    is_choice = "|" in re.sub(r"\\.|\[[^]]*]|\([^()]*\)", "", pattern)
    plain = None if is_choice else _LITERAL.match(pattern)
    text, rest = (plain[0], pattern[plain.end() :]) if plain else ("", pattern)
    varies = f"(?<={text}){rest}" if text and rest else rest
    expected = re.sub(r"\\(.)", r"\1", text).encode()
    return replace(sample, expected=expected, comparison="contains", varies=varies)
