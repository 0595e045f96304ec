"""Find the project's own commands that test a program: its recipes, or its scripts."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence

from grader.actions.init.parts import Program, Sample, Survey
from grader.actions.init.probing import Probe, Steps
from grader.actions.init.project import Project
from grader.actions.init.scripts import testing_scripts
from grader.assignment.build_table import FILE_NAME
from grader.assignment.shell_line import named_by, words_in
from grader.cpp import syntax
from grader.grading.contract.requests import Command
from grader.model import Case
from grader.sandbox.limits import BUILD_LIMITS
from grader.text.shown import clip, decode

_NO_TEST = re.compile(
    r"((/\S*/)?(make|g?cc|[cg]\+\+|clang\S*)|echo|printf|clear|chmod|:)(\s[^;&|>]*)?"
)
"""Such a line of a recipe only builds, or only talks."""
_COMPARING = re.compile(r"(?:^|[\s(|])(?:diff|cmp|comm|[ef]?grep|test|\[\[?|\w+sum) ")
_PROGRAMS = (*syntax.COMPILED, ".py", ".sh", ".pl", ".rb", ".js", ".java", ".awk")
_TOOL = re.compile(r"(?i)^(?!.*(sol|ref|answer)).*(test|check|grad|run|compar|diff|valid|verif)")
"""A program with such a name is taken for a part of the tests, and not for a solution."""
_NO_MAKE = "make() { :; }; export -f make; "
_DRY_RUNS = r"""made=$1 && shift
for goal; do printf '\036'; make -ns --no-print-directory $made "$goal" 2> /dev/null; done"""


def testing_lines(probe: Probe, survey: Survey, sandbox: str) -> Steps[list[dict[str, str]]]:
    """Map the test goals, and then the test scripts, to the shell lines that do their work."""
    recipes = _smallest((yield from _recipes(probe, survey.test_goals)))
    found = testing_scripts(probe.project, sandbox)
    return [recipes, {script: f"{tool} {script}" for tool in found for script in found[tool]}]


def commands_for(
    program: Program, kinds: Sequence[Mapping[str, str]], probe: Probe
) -> list[Sample]:
    """List the lines that test a program, of the first kind that has any."""
    name = posixpath.basename(probe.trial.assignment.target(program.target).output)
    commands = []
    for lines in kinds:
        for key, line in lines.items():
            if not (_names(line, name, probe.project) and _judges(line, probe.project)):
                continue
            if why := _unfit(line, program, probe.project):
                probe.left_out.append(f"`{clip(line, 200)}`, which {why}")
            else:
                title = posixpath.basename(key).partition(".")[0]
                commands.append(Sample(title, command=_without_make(line, probe.project)))
        if commands:
            break
    return commands


def _judges(command: str, project: Project) -> bool:
    """Tell a command that compares something from one that only runs the program."""
    return bool(_COMPARING.search(command) or _scripts_in(command, project))


def _unfit(command: str, program: Program, project: Project) -> str:
    """Say why a command cannot be handed out, if it cannot."""
    if command != command.encode(errors="replace").decode():
        return "is not UTF-8"
    named = set(re.findall(r"[\w.+-]+", _with_scripts(command, project)))
    for name in sorted(project.others.keys() - {*program.code}):
        file = posixpath.basename(name)
        is_program = name.endswith(_PROGRAMS) or project.files[name][:2] == b"#!"
        if is_program and file in named and not _TOOL.search(file):
            return f"needs {name}, and so might give away a solution"
    return ""


def is_plain(command: str, project: Project) -> bool:
    """Say whether a command surely fails if any step of it does, as a loop or a script may not."""
    is_branched = re.search(r"\b(for|while|if|xargs|find)\b|\|\||;|\n", command)
    return not (is_branched or _scripts_in(command, project))


def _recipes(probe: Probe, goals: Sequence[str]) -> Steps[dict[str, list[str]]]:
    """Ask make what it would run for each goal, once the programs are built."""
    draft = probe.trial.assignment
    if draft.makefile is None or not goals:
        return {}
    products = (file for target in draft.targets.values() for file in target.products)
    made = " ".join(f"-o {file}" for file in products if FILE_NAME.fullmatch(file))
    files = {**probe.trial.all_files, "Makefile": draft.makefile.encode(errors="surrogateescape")}
    name = f"recipes {len(probe.trial.evidence.requests)}"
    yield Command(name, ("sh", "-c", _DRY_RUNS, "sh", made, *goals), files, BUILD_LIMITS)
    printed = decode(probe.trial.evidence[name].stdout).replace("\\\n", " ").split("\x1e")[1:]
    lines = ([" ".join(line.split("\t")).strip() for line in each.splitlines()] for each in printed)
    steps = ([line for line in each if line and not _NO_TEST.fullmatch(line)] for each in lines)
    return dict(zip(goals, steps, strict=False))


def _smallest(recipes: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Join each recipe into one line. A goal that only makes others is passed over."""
    joined: dict[str, str] = {}
    covered: set[str] = set()
    for goal, lines in sorted(recipes.items(), key=lambda each: len(each[1])):
        if not covered.issuperset(lines):
            apart = (f"({line})" if re.search(r"\bcd\b|;|\|\||#", line) else line for line in lines)
            joined[goal] = " && ".join(apart) if lines[1:] else lines[0]
            covered.update(lines)
    return {goal: joined[goal] for goal in recipes if goal in joined}


def _scripts_in(command: str, project: Project) -> list[str]:
    named = (name for name in map(posixpath.normpath, words_in(command)) if name in project.others)
    return [n for n in named if n.endswith((".sh", ".py")) or project.files[n][:2] == b"#!"]


def _with_scripts(command: str, project: Project) -> str:
    """Join a command to the whole of its scripts, and to the start of those that they lead to."""
    reached, _ = named_by(Case("", command=command), project.others)
    return "\n".join([*reached, *map(project.text, _scripts_in(command, project))])


def _names(command: str, program: str, project: Project) -> bool:
    """Say whether a command, or a file that it names, has a program's name."""
    texts = (command, *(project.text(posixpath.normpath(word)) for word in words_in(command)))
    return any(re.search(rf"(?<![\w.-]){re.escape(program)}(?![\w.-])", text) for text in texts)


def _without_make(command: str, project: Project) -> str:
    """Keep a script from building the program again, since grading has done that."""
    calls_make = re.search(r"\bmake\b", _with_scripts(command, project))
    return _NO_MAKE + command if calls_make else command
