"""Ask make for a makefile's database, and read from it the goals that may make a program."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.actions.init.drafting import ask
from grader.actions.init.project import Project
from grader.assignment.build_table import FILE_NAME
from grader.assignment.bundled import MAKEFILES
from grader.cpp import syntax
from grader.sandbox.base import Sandbox
from grader.text.shown import decode

CHORE = re.compile(
    r"clean|clobber|submit|submission|sync|install|upload|deploy|publish|hand-?in|turn-?in|backup"
    r"|(^|[_.-])(push|pull|commit|dist|zip|tar|tarball|archive|package|format|tidy|lint|style|docs?"
    r"|help|gdb|purge|reset|remove|rm|re)$",
    re.IGNORECASE,
)
TESTING = re.compile(r"test|check|run|grade", re.IGNORECASE)
_NO_PROGRAM = (*syntax.OBJECTS, ".d", ".so", ".gch", ".obj", ".s", ".mk")
_RULE = re.compile(r"(?m)(^# Not a target:\n)?^([^#\s:=][^:=\n]*)::?(?!=)(.*)")


@dataclass(frozen=True)
class Goal:
    makefile: str
    word: str
    """This is what its own makefile calls it."""

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.makefile)

    @property
    def name(self) -> str:
        """Name it from the top of the project."""
        return posixpath.normpath(posixpath.join(self.folder, self.word))

    def command(self, options: Sequence[str] = ()) -> str:
        """Return the line of a recipe, in the top makefile, that makes it."""
        file = posixpath.basename(self.makefile)
        place = ["-C", self.folder, *([] if file in MAKEFILES else ["-f", file])]
        return " ".join(["$(MAKE)", *(place if self.folder else []), *options, self.word])


@dataclass(frozen=True)
class Database:
    makefile: str
    project: Project
    text: str
    log: bytes

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.makefile)

    @cached_property
    def goals(self) -> list[Goal]:
        """List the goals that may link or run a program, with the default one first."""
        rules, _, files = self.text.partition("\n# Files\n")
        words = [found[2] for found in _RULE.finditer(files) if not found[1]]
        for _, target, needs in _RULE.findall(rules.partition("\n# Implicit Rules\n")[2]):
            for need in (each for each in needs.split() if "%" in each):
                pattern = re.sub(r"\\\.o$", r"\\.\\w+", re.escape(need)).replace("%", "(.+)", 1)
                stems = (re.fullmatch(pattern, self._local(name)) for name in self.project.mains)
                words += [target.replace("%", stem[1]) for stem in stems if stem]
        words.sort(key=lambda word: ("." in word, word))
        default = re.findall(r"(?m)^\.DEFAULT_GOAL :?= *(\S+)", self.text)
        return self._usable([*default, *words])

    @cached_property
    def chores(self) -> list[str]:
        """List the goals such as `clean` or `submit`, but no program such as `sync_test`."""
        stems = {posixpath.splitext(posixpath.basename(name))[0] for name in self.project.mains}
        words = (goal.word for goal in self.goals if CHORE.search(goal.word))
        return [word for word in words if posixpath.basename(word).partition(".")[0] not in stems]

    @property
    def included(self) -> list[str]:
        """List the makefile, and those that it includes."""
        listed = re.search(r"(?m)^MAKEFILE_LIST :?= *(.*)", self.text)
        return [Goal(self.makefile, word).name for word in (listed[1].split() if listed else ())]

    def goals_for(self, files: Iterable[str]) -> list[Goal]:
        """List the goals that would make some files, if there were a rule for them."""
        return self._usable(map(self._local, files))

    def mentions(self, word: str) -> bool:
        return bool(re.search(rf"(?m)^{re.escape(word)}:", self.text))

    def _local(self, name: str) -> str:
        return posixpath.relpath(f"/{name}", f"/{self.folder}")

    def _usable(self, words: Iterable[str]) -> list[Goal]:
        goals = (Goal(self.makefile, posixpath.normpath(word)) for word in words)
        return [
            goal
            for goal in dict.fromkeys(goals)
            if FILE_NAME.fullmatch(goal.name)
            and not (goal.name in self.project.files or goal.word in (".", "..", "Makefile"))
            and not (goal.name.endswith(_NO_PROGRAM) or syntax.is_code(goal.name))
        ]


def read_database(makefile: str, project: Project, sandbox: Sandbox) -> Database:
    given = {**{f"{name}/": b"" for name in project.folders}, **project.files}
    # With a goal that does not exist, make prints its database and runs no recipe.
    answer = ask('cd "./$1" && make -qprR -f "$2" :', posixpath.split(makefile), given, sandbox)
    return Database(makefile, project, decode(answer.stdout), answer.stderr)
