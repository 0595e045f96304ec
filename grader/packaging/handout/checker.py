"""The part of an assignment's Python that its checker needs."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from grader.assignment.bundled import CHECKER_NAME, assignment_files
from grader.errors import InputError

_LEAVING_OUT = """

def check(case, output, check=check):
    marks = check(case, output)
    if not hasattr(marks, "items"):
        return marks
    return {{name: mark for name, mark in marks.items() if name not in {!a}}}
"""


def checker_files(folder: Path, left_out: Collection[str]) -> dict[str, bytes]:
    """Read checker.py and what it imports, made to give no marks for the criteria `left_out`."""
    files: dict[str, bytes] = {}
    waiting = [CHECKER_NAME]
    for name in waiting:
        if name not in files and (folder / name).is_file():
            files[name] = (folder / name).read_bytes()
            waiting += _imported(PurePosixPath(name), _parsed(name, files[name]))
    if left_out:
        files[CHECKER_NAME] += _LEAVING_OUT.format(sorted(left_out)).encode()
    return files


def mentioned_files(folder: Path, modules: Collection[str]) -> list[str]:
    """List the folder's files whose names are strings in some modules, which may read them."""
    nodes = (n for name in modules for n in ast.walk(_parsed(name, (folder / name).read_bytes())))
    strings = {node.value for node in nodes if isinstance(node, ast.Constant)}
    return [
        name.as_posix()
        for name in assignment_files(folder)
        if name.name in strings or name.as_posix() in strings
    ]


def _parsed(name: str, source: bytes) -> ast.Module:
    try:
        return ast.parse(source, feature_version=(3, 10))
    except SyntaxError as error:
        problem = f"{name} line {error.lineno} is not valid in Python 3.10: {error.msg}"
        raise InputError(problem, "a handout has to run there") from None


def _imported(module: PurePosixPath, tree: ast.Module) -> Iterator[str]:
    """Yield every file that a module's relative imports could mean, those in functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(module.parts):
            source = module.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for path in (*source.parents, source, *(source / each.name for each in node.names)):
                if path.name:
                    yield from (f"{path}.py", f"{path}/__init__.py")
