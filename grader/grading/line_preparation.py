"""Work out once for the class what each shell line needs, and refuse one that cannot work."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from posixpath import basename, normpath, splitext
from typing import NoReturn

from grader.assignment.definition import Assignment, Files
from grader.assignment.shell_line import commands_in, named_by, words_in
from grader.assignment.targets import Target
from grader.build.inspection import Inspector, NoProgram
from grader.cpp import syntax
from grader.errors import GraderFault
from grader.files.decoding import plain_data
from grader.files.settings import closest
from grader.model import Case
from grader.sandbox.execution import Execution
from grader.sandbox.limits import BUILD_LIMITS
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import step
from grader.text.shown import clip, decode

_PROGRAM = re.compile(r"(\w[\w.+-]*/)*\w[\w+-]*(\.exe|\.out|\.bin|\.x)?")
_MAY_DO_WITHOUT = re.compile(r"\|\||PATH=|\(\s*\)|\b(if|function|source|alias|eval|which|type)\s")
"""Such a line may define a command for itself, or go on without one."""
_CHECK = """for tool; do type -t -- "$tool" > /dev/null || { echo "$tool"; exit 1; }; done
number=0
while IFS= read -rd '' line; do
    case $line in *extglob*) option=-O ;; *) option=+O ;; esac
    bash $option extglob -nc -- "$line" || { echo $number; exit 2; }
    number=$((number + 1))
done"""
_LIMITS = replace(BUILD_LIMITS, cpu_seconds=300, wall_seconds=600)


def with_lines_prepared(inspector: Inspector) -> Assignment:
    """Give each line its programs, and the answers that its setup writes."""
    given = inspector.assignment
    if not (lines := [case for case in given.cases if case.command]):
        return given
    programs = _Programs(inspector)
    _refuse_broken(lines, inspector, programs.by_path)
    prepared = {}
    for case in lines:
        names = programs.needed_by(case)
        _refuse_unknown_start(case, given, programs.files_of(names))
        if programs.by_path.keys().isdisjoint(map(normpath, words_in(case.setup))):
            case = _with_answers_of_setup(case, inspector)
        own = tuple("" if name == given.program else name for name in names)
        prepared[case.name] = replace(case, program=own[0], programs=own)
    return replace(given, cases=tuple(prepared.get(case.name, case) for case in given.cases))


class _Programs:
    """The assignment's programs. The build is asked about each new one that a line may start."""

    def __init__(self, inspector: Inspector) -> None:
        self._inspector, self._given = inspector, (given := inspector.assignment)
        self._targets: dict[str, Target | None] = {}
        unsolved = (name for name in given.sources if name not in given.solution)
        solved = {name: given.solution[name] for name in given.sources if name in given.solution}
        self._stems = _stems_with_main({**given.provided, **solved}) | _stems(unsolved)
        self.by_path: dict[str, str] = {}
        for name in (given.program, *(case.program for case in given.cases)):
            self._ask(name or given.program)

    def needed_by(self, case: Case) -> list[str]:
        """List the programs that a case names. The student's come first, and there is one."""
        names = [case.program] if case.program else []
        stems = self._stems | _stems_with_main(case.files)
        for path, may_be_new in _mentions(case, self._given, stems):
            if may_be_new and path not in self.by_path:
                self._ask(path)
            names += [self.by_path[path]] if path in self.by_path else []
        theirs = [name for name in names if self._is_students(name)]
        return [*dict.fromkeys([*(theirs or [self._given.program]), *names])]

    def files_of(self, names: Sequence[str]) -> list[str]:
        """List every program's path, and all else that the builds of some of them make."""
        targets = filter(None, map(self._targets.get, names))
        return [*self.by_path, *(file for target in targets for file in target.products)]

    def _is_students(self, name: str) -> bool:
        target = self._targets[name]
        return not target or any(map(self._given.is_students, target.units))

    def _ask(self, name: str) -> None:
        if name in self._targets:
            return
        files = {**self._given.solution, **self._given.provided}
        files.pop(name, None)  # which the author's own build may have left

        def ask() -> Target | None:
            try:
                return self._inspector.target(name, files)
            except NoProgram:
                return None

        target = self._targets[name] = self._inspector.remember(("program", name, files), ask)
        for path in target.paths if target else ():
            self.by_path.setdefault(path, name)


def _stems(names: Iterable[str]) -> set[str]:
    return {splitext(basename(name))[0] for name in names if name.endswith(syntax.COMPILED)}


def _stems_with_main(files: Files) -> set[str]:
    units = (name for name in files if name.endswith(syntax.COMPILED))
    return _stems(name for name in units if syntax.has_main(decode(files[name])))


def _mentions(case: Case, given: Assignment, stems: Collection[str]) -> Iterator[tuple[str, bool]]:
    """Yield each path that a line may start, and whether the build may have a target for it."""
    files = {**given.provided, **case.files}
    scripts, data = named_by(case, files)
    for script in scripts:
        started = {*commands_in(script)}
        for word in words_in(script):
            path = normpath(re.sub(r"^\$\{?PWD\}?/", "", word))
            is_file = path in files and not syntax.is_binary(files[path])
            is_likely = path in stems or word.startswith("./") or (word in started and "/" in word)
            yield path, bool(is_likely and _PROGRAM.fullmatch(path)) and not is_file
    for text in (*data, decode(case.stdin)):  # which a student's shell may run
        for path in re.findall(r"(?<![\w./])\./([\w.+/-]+)", text):
            yield path, path in stems


def _refuse_broken(lines: Sequence[Case], inspector: Inspector, programs: Collection[str]) -> None:
    """Stop at a line that bash cannot read, or that needs a tool which the sandbox lacks."""
    texts = {text: case for case in reversed(lines) for text in (case.setup, case.command) if text}
    tools = {
        word: case
        for text, case in texts.items()
        if not (_MAY_DO_WITHOUT.search(case.setup + case.command) or "PATH" in case.environment)
        if "." not in commands_in(text)
        for word in commands_in(text)
        if "/" not in word or word.startswith(("/bin/", "/usr/"))
    }

    def ask() -> None:
        asked = step(["bash", "-c", _CHECK, "bash", *tools], inspector.sandbox.toolchain, _LIMITS)
        asked["stdin"] = "".join(f"{text}\0" for text in texts).encode(errors="replace")
        done = _execute(asked, inspector, "the check of the cases' commands")
        said = decode(done.stdout).strip()
        if done.status == 2:
            why = re.sub(r"^bash: (-c: )?line \d+: ", "", decode(done.stderr).partition("\n")[0])
            case = [*texts.values()][int(said)]
            _refuse(case, inspector.assignment, f"is no line for bash: {clip(why, 200)}")
        if done.status and said in programs:
            _refuse(tools[said], inspector.assignment, f"starts {said}", f"write ./{said}")
        if done.status:
            problem = f"case {tools[said].name} needs {said}, which this sandbox lacks"
            raise GraderFault(problem, "install it, and name its Debian package in build.packages")

    inspector.remember(("lines", [*texts], [*tools], inspector.assignment.packages), ask)


def _refuse_unknown_start(case: Case, given: Assignment, built: Collection[str]) -> None:
    """Stop where a line begins with a file that is not there, since nothing can have made it."""
    first = next(iter(commands_in(case.command)), "")
    if case.setup or not re.match(r"[\w.].*/", first) or not case.command.startswith(first):
        return
    there = [*built, *given.provided, *case.files, *given.sources]
    if (path := normpath(first)) not in there and not (
        path.startswith("..") or given.may_add(path)
    ):
        near = closest(path, there)
        hint = (
            f"did you mean ./{near}?" if near else "add it to build.provided, or give it a target"
        )
        _refuse(case, given, f"starts {first}, which is neither built nor provided", hint)


def _with_answers_of_setup(case: Case, inspector: Inspector) -> Case:
    """Run a setup that writes the case's answers, as to suit this machine's `ls`, and only here."""
    given = inspector.assignment
    answers, named = given.table_of(case).answers, {*map(normpath, words_in(case.setup))}
    if named.isdisjoint(answers.values()):
        return case
    files = {**dict.fromkeys(given.folders, b""), **given.provided, **case.files}
    files |= {path.rpartition("/")[0] + "/": b"" for path in answers.values() if "/" in path}

    def ask() -> dict[str, bytes]:
        toolchain = inspector.sandbox.toolchain
        environment = {**toolchain.locale, **case.environment}
        asked = step(["bash", "-c", case.setup], toolchain, given.run_limits, environment)
        asked["files"], asked["executable"] = files, [*given.executable_in(case)]
        asked["fetch"] = sorted(path for path in named if not path.startswith(("/", "..")))
        done = _execute(asked, inspector, f"the setup of case {case.name}")
        if done.status in (126, 127):
            problem = f"the setup of case {case.name} could not start a command"
            raise GraderFault(problem, clip(done.stderr, 200))
        return {path: data for path, data in done.fetched.items() if files.get(path) != data}

    written = dict(inspector.remember(("setup", given.digest, case.name), ask))
    new = {role: written.pop(path) for role, path in answers.items() if path in written}
    if not new:
        return case
    if "stdout" in new:
        as_saved = {**case.as_saved, "": new["stdout"]}
        case = replace(case, expected=plain_data(new["stdout"]), as_saved=as_saved)
    if new.get("status", b"").strip().isdigit():
        case = replace(case, exit_status=int(new["status"]))
    return replace(
        case,
        setup="",
        files={**case.files, **written},
        stdin=written.get(case.stdin_file, case.stdin),
        expected_stderr=new.get("stderr", case.expected_stderr),
    )


def _execute(asked: Step, inspector: Inspector, what: str) -> Execution:
    done = inspector.sandbox.execute(asked)
    if done.ending != "exited":
        raise GraderFault(f"{what} was stopped ({done.ending})", "run the same command again")
    return done


def _refuse(case: Case, given: Assignment, problem: str, hint: str = "") -> NoReturn:
    table = given.table_of(case)
    if table.stem:
        table.refuse("each", f"the command of {table.stem} {problem}", hint)
    table.refuse("command", problem, hint)
