"""Add to a case the stderr and the exit status that the project expects of it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from grader.actions.init.parts import Match, path_of
from grader.actions.init.probing import MODES, PATIENT_SECONDS, Probe, Steps, strictest
from grader.actions.init.scripts import is_shell_script

_STDERR = (".err", ".stderr")
_STATUS = (".rc", ".status", ".ret")
_KEPT_STATUS = r"{}(?![\w.-]).*[\n;]\s*(?:local )?(\w+)=\$\?"
_COMPARED_STATUS = r'\$\{{?{}\}}?"? +(?:-ne|-eq|!=|==?) +"?\$'


def with_endings(
    probe: Probe, matches: Sequence[Match], paired: Collection[str]
) -> Steps[list[Match]]:
    """Expect the stderr and the status that lie beside an output, if the solution gives them."""
    files, found = probe.project.files, []
    stems = [posixpath.splitext(each.sample.expected_file)[0] for each in matches]
    # Files that are all empty are what a script has left, and would forbid messages for debugging.
    has_errors = any(files.get(stem + ending) for stem in stems for ending in _STDERR)
    checked = {name for name in {m.program for m in matches} if _is_status_checked(probe, name)}
    for match, stem in zip(matches, stems, strict=True):
        sample = match.sample
        status = next((stem + each for each in _STATUS if stem + each in files), "")
        errors = next((stem + each for each in _STDERR if has_errors and stem + each in files), "")
        if stem and (errors or status or match.program in checked):
            done = yield from probe.run(match.program, sample, paired, PATIENT_SECONDS)
            mode = strictest(done.stderr, files[errors]) if errors else None
            if mode and MODES.index(mode) <= MODES.index(sample.comparison):
                sample = replace(sample, stderr_file=errors, stderr=files[errors])
            wanted = files.get(status, b"").strip()
            if wanted.isdigit() and (int(wanted) == done.status or match.program in checked):
                sample = replace(sample, status_file=status, status=int(wanted))
            elif match.program in checked and done.ending == "exited":
                sample = replace(sample, status=done.status)
            for name in sorted({errors, status} & {*files} - {*sample.files}):
                probe.left_out.append(f"{name}, which is not what your solution gives")
        found.append(replace(match, sample=sample))
    return found


def _is_status_checked(probe: Probe, program: str) -> bool:
    """Say whether a script keeps a program's status, and compares it with one for each test."""
    kept = _KEPT_STATUS.format(re.escape(path_of(program, probe.trial.assignment)))
    project = probe.project
    scripts = (project.text(name) for name in project.others if is_shell_script(name, project))
    return any(
        re.search(_COMPARED_STATUS.format(variable), script)
        for script in scripts
        for variable in re.findall(kept, script)
    )
