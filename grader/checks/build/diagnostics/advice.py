"""Say what a compiler's diagnostic means to a beginner, and what to try.

In every adviser a pattern lists g++'s wording first, then that of other releases and of clang.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from grader.checks.build.diagnostics.characters import stray_character
from grader.checks.build.diagnostics.diagnostic import Advice, Diagnostic, ProgramFacts
from grader.checks.build.diagnostics.expected import unexpected
from grader.checks.build.diagnostics.headers import missing_header
from grader.checks.build.diagnostics.interface import mismatch
from grader.checks.build.diagnostics.linking import second_main, undefined
from grader.checks.build.diagnostics.names import unknown_name
from grader.checks.build.diagnostics.patterns import by_pattern
from grader.checks.build.diagnostics.plain_c import plain_c
from grader.checks.build.diagnostics.punctuation import punctuation
from grader.checks.build.diagnostics.rewording import reworded
from grader.checks.build.diagnostics.standards import newer_feature
from grader.text.shown import clip

_ADVISERS: tuple[Callable[[Diagnostic, ProgramFacts], Advice | None], ...] = (
    stray_character,
    mismatch,
    plain_c,
    missing_header,
    undefined,
    second_main,
    newer_feature,
    unknown_name,
    punctuation,
    by_pattern,
)


def advise(diagnostic: Diagnostic, program: ProgramFacts) -> Advice:
    """Reword a diagnostic for a beginner. One that we do not know keeps the compiler's words."""
    for adviser in _ADVISERS:
        if advice := adviser(diagnostic, program):
            return advice
    is_misuse = diagnostic.in_library and not diagnostic.warning
    hint = "the error is inside the library, and comes of the types that this line uses"
    upsets = diagnostic.text.startswith("expected ")
    kind = clip(diagnostic.text, 160)
    about = re.match(r"'(\w+)' ", diagnostic.text)
    name = about[1] if about else ""
    message, hint = (
        reworded(diagnostic) or unexpected(diagnostic) or (kind, hint if is_misuse else "")
    )
    return Advice(kind, message, hint, name, upsets="statement" if upsets else "line")
