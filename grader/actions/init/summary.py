"""Tell an instructor what of their project a new assignment does not use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from grader.actions.init.drafting import switches
from grader.actions.init.pairs import certainty, is_data
from grader.actions.init.providing import case_files
from grader.actions.init.writing import Layout
from grader.assignment.bundled import MAKEFILES
from grader.cpp import syntax
from grader.text.shown import plural, some

_IGNORED = re.compile(r"\bTEST_IGNORE(?:_MESSAGE)? \(")


def ungraded(layout: Layout) -> Iterator[str]:
    """Tell of the sources that no test reaches, and of the tests that are switched off."""
    project, draft = layout.project, layout.survey.draft
    read = {file for part in layout.parts for file in draft.target(part.program).files}
    if unread := [name for name in project.sources if name not in read]:
        yield f"No points depend on {some(unread)}."
    flags = " ".join(draft.flags)
    for macro in (each for each in switches(project) if each not in flags):
        yield f"Tests that need {macro} do not count, since the build does not define it."
    for name in sorted(n for n in layout.provided if n.endswith(syntax.COMPILED)):
        if count := len(_IGNORED.findall(syntax.spaced_code(project.text(name)))):
            ignored = f"TEST_IGNORE switches off {plural(count, 'test')} in {name}"
            yield f"{ignored}. Delete those lines to make them count."


def unused_files(layout: Layout, copies: Mapping[str, str]) -> Iterator[str]:
    project = layout.project
    if copies:
        yield f"{some(sorted(copies), 5)}, in which the solution can be read"
    used = {*layout.provided, *copies, *MAKEFILES, *case_files(layout.parts, project)}
    used |= {each.stdin_file for part in layout.parts for each in part.samples}
    unused = [name for name in project.others if name not in used]
    if outputs := [name for name in unused if is_data(name) and certainty(name)]:
        yield f"{some(outputs, 5)}: named like expected outputs, but no case compares with them"
    if unused := [name for name in unused if name not in outputs]:
        yield f"{some(unused, 5)}, which no build or run needs"
    if project.skipped:
        yield f"{some(project.skipped, 5)}: products of builds, backups, archives and documents"
