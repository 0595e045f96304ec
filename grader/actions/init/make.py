"""Make the goals of some makefiles with spies, and find the one that builds each program."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from grader.actions.init import packages
from grader.actions.init.drafting import draft_of, inspect_all, require, side_by_side
from grader.actions.init.goals import TESTING, Database, Goal, read_database
from grader.actions.init.links import Linked, linked_by
from grader.actions.init.makefile import alias, forwarding, portable, top_makefile
from grader.actions.init.parts import Program, Survey
from grader.actions.init.project import Project
from grader.actions.init.scripts import Run, Stage, script_runs
from grader.actions.init.spying import Spied, spy_on
from grader.assignment.build_table import FILE_NAME
from grader.assignment.definition import Assignment
from grader.assignment.targets import BUILD_FILE
from grader.build.inspection import Inspector
from grader.build.log import messages
from grader.errors import InputError
from grader.files.cache import Cache
from grader.sandbox.base import Sandbox
from grader.text.shown import clip, decode, some

_MOST_GOALS = 80


def survey_make(
    project: Project,
    makefiles: Sequence[str],
    installed: Collection[str],
    sandbox: Sandbox,
    cache: Cache,
) -> Survey:
    """Survey the makefile at the top, or some inner ones together."""
    texts = {name: portable(project.text(name)) for name in makefiles}
    edited = {name: text for name, text in texts.items() if text != project.text(name)}
    changes = {name: text.encode(errors="surrogateescape") for name, text in edited.items()}
    project = replace(project, files={**project.files, **changes})
    own = "" if "/" in makefiles[0] else texts[makefiles[0]]
    databases = [read_database(name, project, sandbox) for name in makefiles]
    maker = _Maker(project, draft_of(project, own, installed), databases, sandbox)
    theirs = maker.programs()
    if absent := maker.absent_folders():
        maker = replace(maker, folders=absent, spied={})
        theirs = maker.programs()
    if not theirs:
        raise maker.no_program()
    survey = _with_programs(maker, theirs, cache)
    notes = [f"In the copy of {name}, commands for Windows have been changed." for name in edited]
    goals = (goal.name for goal in maker.spied if TESTING.search(goal.word) and not goal.folder)
    return replace(survey, notes=tuple(notes), test_goals=tuple(goals))


@dataclass(frozen=True)
class _Maker:
    project: Project
    draft: Assignment
    databases: Sequence[Database]
    sandbox: Sandbox
    folders: Sequence[str] = ()
    """The build needs these folders, and does not make them."""
    spied: dict[Goal, Spied] = field(default_factory=dict)

    @property
    def chores(self) -> list[str]:
        return [*dict.fromkeys(word for each in self.databases for word in each.chores)]

    @property
    def linked(self) -> list[Linked]:
        return [e for goal, seen in self.spied.items() for e in linked_by(goal, seen, self.project)]

    def with_rules(self, rules: Iterable[str]) -> Assignment:
        makefile = top_makefile(self.draft.makefile or "", self.folders, rules)
        return replace(self.draft, makefile=makefile)

    def programs(self) -> list[Linked]:
        """List each way in which a program is linked that uses a file of the students'."""
        return [each for database in self.databases for each in self._programs_of(database)]

    def _programs_of(self, database: Database) -> list[Linked]:
        stems = (posixpath.splitext(name)[0] for name in self.project.mains)
        near = [stem for stem in stems if stem.startswith(database.folder)]
        linked = self._make(database.goals, database)
        linked = linked or self._make(database.goals_for(near), database)
        # A program's own name is often a goal too, by a pattern rule. Built-in rules may link less.
        known = {(e.output, e.code) for e in linked if not e.code.isdisjoint(self.project.sources)}
        linked = self._make(database.goals_for(sorted(output for output, _ in known)), database)
        return [each for each in linked if (each.output, each.code) in known]

    def _make(self, goals: Sequence[Goal], database: Database) -> list[Linked]:
        """Make the goals that are new, and list all that their makefile has linked so far."""
        new = [goal for goal in goals if not (goal in self.spied or goal.word in database.chores)]
        for goal, seen in side_by_side(self._spy, new[:_MOST_GOALS], self.sandbox).items():
            if seen:
                self.spied[goal] = seen
                require(seen.packages, self.draft, self.sandbox)
        return [each for each in self.linked if each.goal.makefile == database.makefile]

    def _spy(self, goal: Goal) -> Spied | None:
        draft = self.with_rules([forwarding(goal, self._avoided())])
        files = {**draft.provided, **draft.solution}
        return spy_on(goal.name, draft, files, self.chores, self.sandbox)

    def _avoided(self) -> list[str]:
        """List the goals that count as made, since nothing would contain what they do."""
        return self.chores if self.sandbox.name == "none" else []

    def absent_folders(self) -> list[str]:
        """List the folders that a compiler is to write into, and that no goal makes."""
        records = [each.record for each in self.spied.values()]
        failed = (each for each in records if b"No such file or directory" in each.log)
        wanted = {posixpath.dirname(call.output) for each in failed for call in each.calls}
        wanted -= {posixpath.dirname(name) for each in records for name in each.written}
        return sorted(filter(FILE_NAME.fullmatch, wanted - {*self.project.folders}))

    def later_runs(self, linked: Sequence[Linked]) -> list[Run]:
        """See what is compared by the scripts, and the goals, that take the programs as built."""
        idle = (goal for goal, seen in self.spied.items() if not seen.record.calls)
        options = ["-i", *(f"-o {word}" for word in self._avoided())]
        recipes = [goal.command(options) for goal in idle if TESTING.search(goal.word)]
        first = {e.output: e.goal for e in sorted(linked, key=lambda e: e.cost, reverse=True)}
        goals = dict.fromkeys(first.values())
        draft = self.with_rules(forwarding(goal, self._avoided()) for goal in goals)
        homes = sorted({goal.folder for goal in goals})
        stage = Stage(draft, [goal.name for goal in goals], list(first), homes, self.chores)
        return script_runs(self.project, stage, self.sandbox, recipes)

    def build_files(self, makefiles: Collection[str]) -> tuple[str, ...]:
        """List what some makefiles include, and the inner ones in whose folders a compiler ran."""
        included = (
            n for each in self.databases if each.makefile in makefiles for n in each.included
        )
        used = (seen for goal, seen in self.spied.items() if goal.makefile in makefiles)
        busy = {call.folder.name_of(".") for each in used for call in each.record.calls} - {""}
        inner = (
            n for n in self.draft.provided if BUILD_FILE.search(n) and posixpath.dirname(n) in busy
        )
        return tuple(name for name in (*included, *inner) if name in self.draft.provided)

    def target_for(self, way: Linked, chosen: Sequence[Linked]) -> tuple[str, str]:
        """Name a target that leaves just this program, with the rule that must be added for it."""
        goal = way.goal
        if way.is_own and not way.is_removed:
            return goal.name, forwarding(goal)
        others = (name for each in chosen if each != way for name in (each.output, each.goal.name))
        is_taken = way.output in others or (
            not goal.folder and self.databases[0].mentions(way.output)
        )
        name = f"{goal.name}/{way.output}" if is_taken else way.output
        return name, alias(name, way)

    def no_program(self) -> InputError:
        if used := sorted({name for each in self.linked for name in each.code}):
            problem = f"no program that make builds uses {some(self.project.sources, 5)}"
            return InputError(problem, f"give --source some of these: {some(used)}")
        logs = [
            *(each.log for each in self.databases),
            *(e.record.log for e in self.spied.values()),
        ]
        said = next((said for log in logs if (said := messages(log)) and b"':'" not in said), b"")
        missed = packages.missed_in(decode(said))
        hint = (
            f"install Debian's {some(missed)}" if missed else "give it a goal that links your tests"
        )
        return InputError(f"make links no program{': ' if said else ''}{clip(said, 600)}", hint)


def _with_programs(maker: _Maker, linked: Sequence[Linked], cache: Cache) -> Survey:
    """Choose a goal for each program. The same code, built in several ways, is one program."""
    ways: dict[object, list[Linked]] = {}
    made = {each.output for each in linked if not each.has_failed}
    for each in (each for each in linked if not (each.has_failed and each.output in made)):
        ways.setdefault((each.code, each.macros), []).append(each)
    chosen = [min(each, key=lambda way: way.cost) for each in ways.values()]
    named = [maker.target_for(way, chosen) for way in chosen]
    draft, spied = maker.with_rules(dict(named).values()), maker.spied
    inspected = inspect_all(list(dict(named)), Inspector(draft, maker.sandbox, cache))
    later = maker.later_runs(linked)
    targets, programs, left_out = {}, {}, []
    for (name, _), way, alike in zip(named, chosen, ways.values(), strict=True):
        if isinstance(target := inspected[name], str):
            left_out.append(f"{way.output}, since {target}")
            continue
        targets[name] = target
        runs = (r for each in alike for path, r in spied[each.goal].runs if path == each.output)
        samples = dict.fromkeys([*runs, *(run for path, run in later if path == way.output)])
        code, needed = tuple(sorted(way.code)), tuple(spied[way.goal].packages)
        programs[name] = Program(name, code, tuple(samples), needed)
    build_files = maker.build_files({way.goal.makefile for way in chosen})
    draft = replace(draft, targets=targets)
    return Survey(
        draft, (*programs.values(),), build_files, _has_others(maker), left_out=(*left_out,)
    )


def _has_others(maker: _Maker) -> bool:
    """Say whether the project has programs that are not the students', here or in other folders."""
    linked, project = maker.linked, maker.project
    unbuilt = set(project.mains).difference(*(each.code for each in linked))
    is_inner = bool(maker.databases[0].folder)
    return any(e.code.isdisjoint(project.sources) for e in linked) or (is_inner and bool(unbuilt))
