"""Gather the code that a handout or a bundle runs, by following the imports of its first module.

Every `import` statement counts, even one in a function that is seldom called, so none can fail on
a student's machine. To keep something out, see that nothing on the way imports it.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

import grader
from grader.assignment.bundled import assignment_files
from grader.checks import KINDS, class_of
from grader.packaging.libraries import Library, libraries_for

_PACKAGE = Path(grader.__file__).parent
_RUNNER = "sandbox/runner"
"""The sandbox runs this package's files as a program of their own, so no import leads to them."""


@dataclass(frozen=True)
class Code:
    files: dict[str, bytes]
    """These are the grader's files and the libraries', by their names in a zip."""
    libraries: Sequence[Library]


class _Finder(ModuleFinder):
    """This follows imports within the grader, and notes the other packages that they name."""

    def __init__(self) -> None:
        super().__init__([str(_PACKAGE.parent)])
        self.others: set[str] = set()

    def find_module(self, name: str, path: Any, parent: Any = None) -> Any:
        if path is None and name != grader.__name__:
            self.others.add(name)
            raise ImportError(name)
        return super().find_module(name, path, parent)


def code_for(start: str) -> Code:
    """Gather a module with all that it may import, and all that an assignment may load."""
    finder = _Finder()
    for module in (start, "grader.api", *(class_of(kind).__module__ for kind in KINDS)):
        finder.import_hook(module)
    modules = {"/".join(name.split(".")[1:]) for name in finder.modules}
    names = (name for name in assignment_files(_PACKAGE) if _is_needed(name, modules))
    files = {f"grader/{name.as_posix()}": (_PACKAGE / name).read_bytes() for name in names}
    libraries = libraries_for(finder.others - sys.stdlib_module_names)
    for library in libraries:
        files |= library.files
    return Code(files, libraries)


def _is_needed(name: Path, modules: set[str]) -> bool:
    """Tell whether a file is one of the modules, or else belongs to a package that is."""
    if name.is_relative_to("_bundled") or name.is_relative_to(_RUNNER):
        return name.is_relative_to(_RUNNER)
    if name.suffix == ".py" and name.stem != "__init__":
        return name.with_suffix("").as_posix() in modules
    home = next(each for each in name.parents if (_PACKAGE / each / "__init__.py").exists())
    return "/".join(home.parts) in modules
