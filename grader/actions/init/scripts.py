"""See how a project's test scripts run its programs, once those are built."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.actions.init.goals import CHORE, TESTING
from grader.actions.init.pairs import Pair, find_pairs, kind
from grader.actions.init.parts import Sample
from grader.actions.init.project import Project
from grader.actions.init.spying import spy_on
from grader.assignment.build_table import FILE_NAME
from grader.assignment.definition import Assignment
from grader.sandbox.base import Sandbox

Run = tuple[str, Sample]
"""A run comes with the path of its program."""

_GOAL = "grader_later"
_MOST_LINES = 80
_SECONDS = 20
_STARTS_PROGRAMS = re.compile(r"subprocess|os\.system|popen")
_GENERATOR = re.compile(r"(?i)gen|creat|make")
_TAKES_ARGUMENT = re.compile(r"\$\{?1\b|argv\[1\]|add_argument\(\s*['\"]\w")
_PATH = re.compile(r".*(/|\.[A-Za-z]).*")
_CMAKE_HOMES = ("", "build", "cmake-build-debug")
_PLACING = """\
export PATH := $(CURDIR)/.tools:$(PATH)
grader_placed:
\tmkdir .tools && : > .tools/spy.c && cc .tools/spy.c -o .tools/spy
\techo 'cd "$(CURDIR)"; for p in {}; do install -D .tools/spy $$p; done; true' > .tools/cmake
\tchmod +x .tools/cmake && cp .tools/cmake .tools/make && cp .tools/cmake .tools/ninja
\tsh .tools/cmake
"""
"""This puts a spy in each place, as do the build's tools if a script calls them."""


@dataclass(frozen=True)
class Stage:
    """A makefile's goals that leave the programs where the scripts look for them."""

    draft: Assignment
    goals: Sequence[str]
    programs: Sequence[str]
    homes: Collection[str] = ()
    """A script may be meant to start in these folders, beside its own and the top."""
    avoided: Sequence[str] = ()


def testing_scripts(project: Project, sandbox: str) -> dict[str, list[str]]:
    """List, for bash and for Python, the scripts that are named as tests."""
    # Without a sandbox, a script that no recipe runs could do anything to this machine.
    names = [name for name in project.files if sandbox != "none" and _is_for_testing(name)]
    return {
        "bash": [name for name in names if is_shell_script(name, project)],
        "python3": [name for name in names if _is_python_runner(name, project)],
    }


def script_runs(
    project: Project, stage: Stage, sandbox: Sandbox, recipes: Sequence[str] = ()
) -> list[Run]:
    """List the runs that some further recipes, and the scripts, compare with something."""
    scripts = testing_scripts(project, sandbox.name)
    compared = _spy([*recipes, *_lines("bash", scripts["bash"], project, stage)], stage, sandbox)
    started = _spy([*_lines("python3", scripts["python3"], project, stage)], stage, sandbox)
    seen = [run for run in (*compared, *started) if run[1].expected_file]
    return seen or _with_answers(started, project)


def cmake_script_runs(
    project: Project, draft: Assignment, paths: Mapping[str, str], sandbox: Sandbox
) -> list[Run]:
    """List the scripts' runs of some targets, given the paths that they have in a build folder."""
    roots = {posixpath.dirname(name) for name in project.files if name.endswith("CMakeLists.txt")}
    homes = sorted({posixpath.join(root, home) for root in roots for home in _CMAKE_HOMES})
    places = {
        posixpath.normpath(posixpath.join(home, *path.split("/")[start:])): target
        for target, path in paths.items()
        for home in homes
        for start in range(path.count("/") + 1)
    }
    free = [p for p in places if FILE_NAME.fullmatch(p) and p not in project.folders]
    placing = replace(draft, makefile=_PLACING.format(" ".join(free)), build_arguments=())
    stage = Stage(placing, ["grader_placed"], free[:1] if len(paths) == 1 else (), ["build"])
    runs = script_runs(project, stage, sandbox)
    return [(places[path], sample) for path, sample in runs if path in places]


def _is_for_testing(name: str) -> bool:
    file = posixpath.basename(name)
    return bool(FILE_NAME.fullmatch(name) and TESTING.search(file) and not CHORE.search(file))


def is_shell_script(name: str, project: Project) -> bool:
    return name.endswith((".sh", ".bash")) or bool(
        re.match(rb"#!.*\b(ba)?sh\b", project.files[name])
    )


def _is_python_runner(name: str, project: Project) -> bool:
    is_runner = name.endswith(".py") and not _GENERATOR.search(posixpath.basename(name))
    return is_runner and bool(_STARTS_PROGRAMS.search(project.text(name)))


def _lines(tool: str, scripts: Sequence[str], project: Project, stage: Stage) -> Iterator[str]:
    """Start each script in each likely folder. One that takes an argument may want the program."""
    for name in scripts:
        arguments = [""]
        if len(stage.programs) == 1 and _TAKES_ARGUMENT.search(project.text(name)):
            arguments.append(f'"$(CURDIR)/{stage.programs[0]}"')
        for home in dict.fromkeys(("", posixpath.dirname(name), *stage.homes)):
            start = f"timeout {_SECONDS} {tool} {posixpath.relpath(f'/{name}', f'/{home}')}"
            yield from (f"cd ./{home} && {start} {each} < /dev/null" for each in arguments)


def _spy(lines: Sequence[str], stage: Stage, sandbox: Sandbox) -> list[Run]:
    if not lines:
        return []
    rule = "\n\t".join([f"{_GOAL}: {' '.join(stage.goals)}", *lines[:_MOST_LINES]])
    draft = replace(stage.draft, makefile=f"{stage.draft.makefile}\n\n{rule}\n")
    seen = spy_on(_GOAL, draft, {**draft.provided, **draft.solution}, stage.avoided, sandbox)
    return list(dict.fromkeys(seen.runs)) if seen else []


def _with_answers(runs: Sequence[Run], project: Project) -> list[Run]:
    """Find by their names the answers of runs that a script compares out of our sight.

    A run with no argument but its input is left to the search for pairs.
    """
    pairs = {pair.input: pair for pair in find_pairs(project.others)}
    inputs = {
        run: [n for n in (run[1].stdin_file, *run[1].arguments) if n in pairs] for run in runs
    }
    uses = Counter(name for names in inputs.values() for name in names)
    found = []
    for (program, sample), names in inputs.items():
        others = [word for word in sample.arguments if word not in names]
        if any(_PATH.fullmatch(word) and word not in project.files for word in others):
            continue  # the answer may be written there
        if len(names) == 1 and uses[names[0]] == 1 and others:
            # A script that stops at its first failure shows one run, which stands for the rest.
            beside = [pair for pair in pairs.values() if kind(pair.input) == kind(names[0])]
            alike = beside if len(runs) == 1 else [pairs[names[0]]]
            found += [(program, _for_pair(sample, names[0], pair)) for pair in alike]
        elif not names and len(runs) > 1:
            found.append((program, sample))
    return found


def _for_pair(sample: Sample, given: str, pair: Pair) -> Sample:
    return replace(
        sample,
        arguments=tuple(pair.input if word == given else word for word in sample.arguments),
        stdin_file=pair.input if sample.stdin_file == given else sample.stdin_file,
        expected_file=pair.output,
        comparison="trailing-whitespace",
    )
