"""Lay out an assignment's folder, with an assignment.toml that is meant to be read."""

from __future__ import annotations

import posixpath
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path, PurePosixPath

import tomlkit

from grader.actions.init import packages
from grader.actions.init.parts import Part, Survey, path_of
from grader.actions.init.project import Project
from grader.actions.init.providing import case_files, empty_folders
from grader.assignment.build_table import FILE_NAME
from grader.assignment.bundled import CMAKE_LISTS, SETTINGS_NAME
from grader.model import Wanted
from grader.sandbox.limits import KIB, RUN_LIMITS
from grader.text.shown import plural

TOTAL = 100
_WIDTH = 100
_TITLES = {"gtest": "GoogleTest", "catch2": "Catch2", "doctest": "doctest"}


@dataclass(frozen=True)
class Layout:
    project: Project
    survey: Survey
    parts: Sequence[Part]
    provided: Collection[str]
    limits: Mapping[str, Mapping[str, int]]
    """These are raised, for builds and for runs."""

    def spare(self, wish: str) -> str:
        """Return a name for a folder of ours, which none of the project's that are kept has."""
        commands = (name for part in self.parts for name in part.commands)
        kept = (*self.provided, *self.project.sources, *commands, *self.folders)
        tops = {name.partition("/")[0].casefold() for name in kept}
        return self.spare(f"{wish}_") if wish in tops else wish

    @property
    def folders(self) -> list[str]:
        return empty_folders(self.project, self.survey, self.provided)

    @property
    def solution(self) -> str:
        return f"{self.spare('examples')}/solution"

    @property
    def listed(self) -> list[str]:
        """List the provided files, by their folders unless those hold sources or answers too."""
        others = (*self.project.sources, *(name for part in self.parts for name in part.commands))
        mixed = {folder for name in others for folder in PurePosixPath(name).parents}

        def shortest(path: PurePosixPath) -> str:
            ways = [str(each) for each in (path, *path.parents) if each not in mixed] or [""]
            return ways[-1] if FILE_NAME.fullmatch(ways[-1]) else path.parts[0]

        names = map(PurePosixPath, (*self.provided, *self.folders))
        return sorted(set(map(shortest, names)) - {CMAKE_LISTS})

    @property
    def ignored(self) -> list[str]:
        """Name the test drivers that nothing is built from, and that students may hand back.

        A file with another name, such as main.cpp, could be a student's misnamed work.
        """
        needed = (*self.project.sources, *self.provided)
        names = sorted(set(map(posixpath.basename, self.project.mains)))
        tests = (name for name in names if "test" in name.lower() and FILE_NAME.fullmatch(name))
        return [name for name in tests if not any(map(Wanted((), ignore=(name,)).ignores, needed))]

    @property
    def packages(self) -> list[str]:
        graded = {part.program for part in self.parts}
        tools = (n for each in self.survey.programs if each.target in graded for n in each.packages)
        read = (path for name in graded for path in self.survey.draft.target(name).system_files)
        return sorted({*tools, *packages.of_system_files(read)})


def shares(parts: Sequence[Part]) -> list[int]:
    """Share whole points by the number of tests.

    A driver counts as an average suite, and all the cases of a program as at least that.
    """
    suites = [part.size for part in parts if part.size and part.framework]
    known = suites or [part.size for part in parts if part.size] or [1]
    average = Fraction(sum(known), len(known))

    def weight_of(part: Part) -> Fraction:
        if part.framework or not part.size:
            return Fraction(part.size or average)
        cases = sum(each.size for each in parts if each.program == part.program)
        return Fraction(part.size * max(average / cases if suites else 0, 1))

    weights = list(map(weight_of, parts))
    exact = [Fraction(weight) * TOTAL / sum(weights) for weight in weights]
    if min(exact) < 1:
        return [max(1, round(weight)) for weight in weights]
    points = [int(each) for each in exact]
    for at in sorted(range(len(parts)), key=lambda at: points[at] - exact[at])[
        : TOTAL - sum(points)
    ]:
        points[at] += 1
    return points


def describe(part: Part) -> str:
    if part.framework in _TITLES:
        return plural(part.size, f"{_TITLES[part.framework]} test")
    if part.framework:
        return f"{plural(part.size, 'test')} in your own harness" if part.size else "your driver"
    if part.samples and part.samples[0].command:
        return "your own command"
    return plural(part.size, "case") if part.size else "your driver"


def write(layout: Layout, folder: Path) -> None:
    project, draft = layout.project, layout.survey.draft
    files = {name: draft.provided[name] for name in layout.provided}
    files |= {f"{name}/.gitkeep": b"" for name in layout.folders}
    files |= {f"{layout.solution}/{name}": data for name, data in project.solution.items()}
    if draft.makefile is not None:
        files["Makefile"] = draft.makefile.encode(errors="surrogateescape")
    tables = [
        _table(layout, *each, files)
        for each in zip(layout.parts, shares(layout.parts), strict=True)
    ]
    files[SETTINGS_NAME] = "\n\n".join(_sections(layout, tables, files)).encode() + b"\n"
    for name, data in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if name in project.executable and not name.endswith((".c", ".h", ".cpp", ".hpp", ".txt")):
            path.chmod(path.stat().st_mode | 0o111)


def _sections(layout: Layout, tables: Sequence[str], files: Mapping[str, bytes]) -> Iterator[str]:
    project, draft = layout.project, layout.survey.draft
    program = layout.parts[0].program
    is_default = program == posixpath.splitext(posixpath.basename(project.sources[0]))[0]
    # A real title would follow a copy of the folder, and send its grades to this one's column.
    yield '# title = "Homework 1"  # its column in your gradebook; by default, this folder\'s name'
    yield _lines(
        "[build]",
        _key("sources", list(project.sources), "what students hand in"),
        _key("provided", layout.listed, "yours; students get these"),
        _key("ignore", layout.ignored, "students' copies are not graded"),
        _key("program", "" if is_default else program),
        _key("arguments", list(draft.build_arguments)),
        _key("packages", layout.packages, "from Debian"),
    )
    limits = {kind: dict(raised) for kind, raised in layout.limits.items()}
    answers = (data for name, data in files.items() if name.endswith((".out", ".ans", ".expected")))
    if (longest := max(map(len, answers), default=0)) > RUN_LIMITS.output_bytes // 2:
        limits["run"]["output_kib"] = min(2 * longest // KIB + 1, 16384)
    for kind in filter(limits.get, limits):
        keys = (_key(key, value) for key, value in limits[kind].items())
        yield _lines(f"[limits.{kind}]  # your solution comes near the usual ones", *keys)
    yield from tables
    yield _lines(
        "[[examples]]  # your solution, which is never handed out",
        _key("path", layout.solution),
        _key("score", sum(shares(layout.parts))),
    )


def _table(layout: Layout, part: Part, points: int, files: dict[str, bytes]) -> str:
    """Write a part's table, and add the files that it names."""
    remark = textwrap.fill(part.remark, _WIDTH, initial_indent="# ", subsequent_indent="# ")
    program = _key("program", "" if part.program == layout.parts[0].program else part.program)
    if part.framework:
        head = f"[criteria.{tomlkit.key(part.name).as_string()}]  # {describe(part)}"
        keys = {"check": "suite", "framework": part.framework, **part.keys}
        lines = [_key(key, value) for key, value in keys.items()]
        return _lines(remark, head, *lines, program, _key("points", points))
    if part.commands:
        keys = _command_keys(layout, part, files)
    else:
        keys = (_group_keys if part.samples[1:] else _case_keys)(layout, part, files)
        comparison = part.samples[0].comparison
        keys |= {} if comparison == "exact" else {"comparison": comparison}
    head = f"[[cases]]  # {describe(part)}" if "each" in keys else "[[cases]]"
    lines = [_key(key, value) for key, value in keys.items()]
    return _lines(remark, head, _key("name", part.name), program, *lines, _key("points", points))


def _command_keys(layout: Layout, part: Part, files: dict[str, bytes]) -> dict[str, object]:
    project = layout.project
    files |= {name: project.files[name] for name in case_files([part], project)}
    folders = sorted(set(map(posixpath.dirname, part.commands)))
    top = posixpath.commonpath(folders)
    return {"each": posixpath.join(top, "**/*.run" if folders[1:] else "*.run")}


def _group_keys(layout: Layout, part: Part, files: dict[str, bytes]) -> dict[str, object]:
    given, folder = layout.project.files, layout.spare("cases")
    if sum(bool(each.samples) for each in layout.parts) > 1:
        folder += f"/{part.name}"
    first, program = part.samples[0], path_of(part.program, layout.survey.draft)
    is_redirected = first.stdin_file and not any(each.suffix for each in part.samples)
    for sample in part.samples:
        stem, expected = f"{folder}/{sample.name}", given.get(sample.expected_file, sample.expected)
        assert expected is not None
        source = sample.stdin_file or next(word for word in sample.arguments if word in given)
        files |= {f"{stem}.in": given[source], f"{stem}.out": expected}
        files |= {} if sample.stderr is None else {f"{stem}.err": sample.stderr}
        files |= {} if sample.status is None else {f"{stem}.rc": b"%d\n" % sample.status}
        if not is_redirected:
            words = (f"{stem}.in" if word == source else word for word in sample.arguments)
            line = replace(sample, arguments=tuple(words)).line(program)
            files[f"{stem}.run"] = f"{line}\n".encode()
    if is_redirected:
        return {"each": f"{folder}/*.in", "arguments": list(first.arguments)}
    return {"each": f"{folder}/*.run"}


def _case_keys(layout: Layout, part: Part, files: dict[str, bytes]) -> dict[str, object]:
    (sample,), given = part.samples, layout.project.files
    stem = f"{layout.spare('cases')}/{part.name}"
    keys: dict[str, object] = {"arguments": list(sample.arguments)}
    if sample.command or sample.suffix:
        keys = {"command": sample.line(path_of(part.program, layout.survey.draft))}
    keys["stdin"] = sample.stdin
    if sample.stdin_file:
        files[path := f"{stem}.in"] = given[sample.stdin_file]
        keys |= {"files": {sample.read: path}} if sample.read else {"stdin_file": path}
    if (expected := given.get(sample.expected_file, sample.expected)) is None:
        return {**keys, "exit_status": 0}
    keys["varies"] = [sample.varies] if sample.varies else []
    if sample.stderr is not None:
        keys["expected_stderr"] = sample.stderr.decode(errors="replace")
    if sample.status is not None:
        keys["exit_status"] = sample.status
    if sample.comparison == "contains":
        return {**keys, "expected": expected.decode(errors="replace")}
    files[path := f"{stem}.out"] = expected
    return keys | (
        {"expected_files": {sample.written: path}} if sample.written else {"expected_file": path}
    )


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _key(key: str, value: object, comment: str = "") -> str:
    """Write a key, unless an empty value is its default. A long one gets lines of its own."""
    if value in ("", []) and key != "expected_stderr":
        return ""
    note = f"  # {comment}" if comment else ""
    line = f"{key} = {_value(value)}{note}"
    if len(line) > _WIDTH and isinstance(value, dict):
        return _lines(*(f"{key}.{_value(name)} = {_value(each)}" for name, each in value.items()))
    if len(line) <= _WIDTH or not isinstance(value, list):
        return line
    rows = [""]
    for item in map(_value, value):
        rows += [""] if rows[-1] and len(rows[-1] + item) > _WIDTH - 5 else []
        rows[-1] += f" {item},"
    return _lines(f"{key} = [{note}", *(f"   {row}" for row in rows), "]")


def _value(value: object) -> str:
    if isinstance(value, dict):
        return (
            f"{{ {', '.join(f'{_value(key)} = {_value(each)}' for key, each in value.items())} }}"
        )
    return str(tomlkit.item(value).as_string())
