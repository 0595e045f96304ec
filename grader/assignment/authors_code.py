"""Import an instructor's Python by its path, and say where it failed if it does."""

from __future__ import annotations

import contextlib
import importlib
import itertools
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from grader.assignment.workers import Lost
from grader.errors import GraderFault, InputError

_PACKAGE_NUMBERS = itertools.count()


@dataclass(frozen=True)
class AuthorsCode:
    """A checker or a generator, which is distrusted only in that it may have bugs."""

    role: str
    path: Path

    def load(self, function: str, parameters: str) -> ModuleType:
        """Import it, with its folder as a private package for its neighbours."""
        package = ModuleSpec(f"_grader_assignment_{next(_PACKAGE_NUMBERS)}", None, is_package=True)
        package.submodule_search_locations = [str(self.path.parent.absolute())]
        sys.modules[package.name] = module_from_spec(package)
        try:
            with self.blamed():
                module = importlib.import_module(f"{package.name}.{self.path.stem}")
        except GraderFault as fault:
            is_import = re.search("ImportError|ModuleNotFoundError", str(fault))
            hint = "import its neighbours as `from . import name`" if is_import else fault.hint
            raise InputError(str(fault), hint) from None
        if not callable(getattr(module, function, None)):
            hint = f"add `def {function}({parameters}):`"
            raise InputError(f"{self.path} has no function `{function}`", hint)
        return module

    @contextlib.contextmanager
    def blamed(self, passing: type[Exception] | tuple[()] = ()) -> Iterator[None]:
        """Turn whatever it raises, but for `passing`, into a `GraderFault` with its line."""
        try:
            yield
        except passing:
            raise
        except (Exception, SystemExit) as error:
            import traceback  # only a failure needs it

            frames, home = traceback.extract_tb(error.__traceback__), self.path.parent.absolute()
            theirs = [frame for frame in frames if home in Path(frame.filename).parents]
            place = self.path.name
            if theirs:
                place = f"{Path(theirs[-1].filename).name} line {theirs[-1].lineno}"
            raise self._fault(f"failed at {place}: {type(error).__name__}: {error}") from None

    def lost(self, lost: Lost) -> GraderFault:
        """Say where it was when its process was given up."""
        folder = re.escape(str(self.path.parent.absolute()))
        places = re.findall(rf'File "{folder}.(.*)", line (\d+)', lost.said)
        place = " at {} line {}".format(*places[0]) if places else ""
        return self._fault(f"{lost}{place}")

    def _fault(self, what: str) -> GraderFault:
        hint = f"fix {self.path}, then run the same command again"
        return GraderFault(f"the {self.role} {what}", hint)
