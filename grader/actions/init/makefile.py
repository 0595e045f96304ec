"""Write an assignment's top makefile: the project's own if it has one, and what that lacks."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from grader.actions.init.goals import Goal
from grader.actions.init.links import Linked

_ADDED = "# Each of these goals makes one program."
_KEEPING = "mkdir -p .keep && ln -sf /bin/true .keep/rm && PATH=$$PWD/.keep:$$PATH"
_RECIPE = r"(?im)^(\t[@\s]*?)"
_FROM_WINDOWS = {
    r"(?i)\b(gcc|g\+\+|clang|clang\+\+|ar)\.exe\b": r"\1",
    r"\bmingw32-(make|gcc|g\+\+)": r"\1",
    rf"{_RECIPE}if not exist (\S+) \(?(?:mkdir|md) .*": r"\1mkdir -p \2",
    rf"{_RECIPE}(?=(?:del|erase|cls|pause|chcp|if exist)\b(?![.=-])|\.\\\w)": r"\1-",
}
"""Each line that only Windows can run is translated, or else allowed to fail."""


def portable(text: str) -> str:
    """Let a makefile that was written for Windows alone work here."""
    if "Windows_NT" in text:
        return text
    for pattern, replacement in _FROM_WINDOWS.items():
        text = re.sub(pattern, replacement, text)
    return text


def top_makefile(own: str, folders: Collection[str], rules: Iterable[str]) -> str:
    """Add some rules to a makefile, and have it make some folders first."""
    blocks = [own.rstrip("\n")] if own else []
    if folders:
        blocks.append(f"# The build writes into these.\n$(shell mkdir -p {' '.join(folders)})")
    if added := "\n".join(filter(None, rules)):
        blocks.append(f"{_ADDED}\n{added}")
    return "\n\n".join(blocks) + "\n" if folders or added else own


def forwarding(goal: Goal, avoided: Sequence[str] = ()) -> str:
    """Return the rule that a goal needs if its makefile is an inner one."""
    options = [f"-o {word}" for word in avoided]
    return _rule(goal.name, f"\n\t{goal.command(options)}") if goal.folder else ""


def alias(name: str, way: Linked) -> str:
    """Return a rule for one program of a goal that makes several, or that removes it again."""
    if way.is_removed:
        remark = f"# Here `rm` does nothing, so that {way.output} stays."
        return f"{remark}\n" + _rule(name, f"\n\t{_KEEPING} {way.goal.command()}")
    return _rule(name, f"\n\t{way.goal.command()}" if way.goal.folder else f" {way.goal.name}")


def _rule(name: str, rest: str) -> str:
    return f".PHONY: {name}\n{name}:{rest}"
