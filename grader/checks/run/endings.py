"""Say how the program ended, in plain words."""

from __future__ import annotations

from dataclasses import replace

from grader.build.log import find_file
from grader.checks.run.crashes import FILE_TOO_LARGE, explain_crash
from grader.cpp import probe
from grader.cpp.probe.calls import Calls, Flag, read_calls
from grader.cpp.probe.executable import static_bytes
from grader.grading.contract.check import Trial
from grader.model import Case, Finding
from grader.sandbox.execution import Execution
from grader.sandbox.limits import Limits, size_text
from grader.text.shown import plural

HEADLINES = {
    "timeout": "had a program run out of time",
    "crash": "had a program crash",
    "memory-limit": "needed more memory than is allowed",
    "output-limit": "printed or wrote more than is allowed",
}
"""Each code for what stops a program maps to its `Finding.headline`."""

_LOADER_FAILED = 127
_GROWTH = "look for allocating that never stops, or a size that is far too large"


def was_cut_off(trial: Trial, case: Case, run: Execution) -> bool:
    """Tell whether the program crashed or was stopped, without the work of saying why."""
    never_started = run.status == _LOADER_FAILED and probe.cannot_start(trial, case)
    return run.ending != "exited" or never_started


def judge_run(trial: Trial, case: Case, run: Execution, count_lines: bool = True) -> Finding | None:
    """Say what kept the program from ending by itself, if anything did.

    A timeout tells how many lines had been printed, unless `count_lines` is false.
    """
    if not was_cut_off(trial, case, run):
        return None
    stop = _stop(trial, case, run, count_lines)
    file = stop.file and (find_file(stop.file, trial.files_of(case.program)) or stop.file)
    return replace(stop, file=file, headline=HEADLINES[stop.code])


def _stop(trial: Trial, case: Case, run: Execution, count_lines: bool) -> Finding:
    limits, calls = trial.limits(case), read_calls(probe.watched(trial, case))
    if not run.was_stopped and probe.cannot_start(trial, case):
        build = trial.evidence[trial.built(case.program) or ""]
        return Finding(
            "memory-limit",
            f"global and static variables take {size_text(static_bytes(build))}, so the program "
            f"cannot start within {size_text(limits.memory_bytes)}",
            "check the sizes of the arrays declared outside functions",
        )
    if run.out_of_time:
        return _timeout(run, limits, count_lines)
    if run.ending == "output":
        return output_limit(run.stdout, run.stderr, limits)
    if run.ending == "memory" or _ran_out_of_memory(run, calls, limits):
        return memory_limit(limits)
    if run.status == FILE_TOO_LARGE:
        message = f"the program wrote more than {size_text(limits.file_bytes)} to a file"
        return Finding("output-limit", message, "look for writing inside a loop that never ends")
    return explain_crash(run, calls, limits, trial.language)


def memory_limit(limits: Limits) -> Finding:
    message = f"the program needed more than {size_text(limits.memory_bytes)} of memory"
    return Finding("memory-limit", message, _GROWTH, headline=HEADLINES["memory-limit"])


def output_limit(stdout: bytes, stderr: bytes, limits: Limits) -> Finding:
    where = " to stderr" if len(stderr) > len(stdout) else ""
    message = (
        f"the program printed more than {size_text(limits.output_bytes)}{where} and was stopped"
    )
    hint = "look for printing that never stops, or that happens far too often"
    return Finding("output-limit", message, hint)


def _ran_out_of_memory(run: Execution, calls: Calls, limits: Limits) -> bool:
    if Flag.STACK_OVERFLOW in calls.flags:
        return False
    nearly_full = run.peak_memory_bytes > 0.9 * limits.memory_bytes
    return b"of 'std::bad_alloc'" in run.stderr or Flag.OUT_OF_MEMORY in calls.flags or nearly_full


def _timeout(run: Execution, limits: Limits, count_lines: bool) -> Finding:
    printed = plural(len(run.stdout.splitlines()), "line") if run.stdout else "nothing"
    so_far = f"; it had printed {printed}" if count_lines else ""
    if run.ending == "wall":
        return Finding(
            "timeout",
            f"the program was waiting, not computing, when its {limits.wall_seconds:g} s "
            f"ran out{so_far}",
            "look for a long sleep, or a wait for something that never happens",
        )
    spent = f"{limits.cpu_seconds:g} s of processor time"
    if "processes" in run.refused:
        message = f"the program kept starting processes (the limit is {limits.processes})"
        message += f" until it had used its {spent}"
        return Finding("timeout", message, "look for fork() or a new thread inside a loop")
    hint = "look for a loop or a recursion that never ends, or is far too slow"
    if run.read_stdin:
        message = f"the program tried to read input, and was still running after {spent}"
        return Finding("timeout", message, hint)
    return Finding("timeout", f"the program was still running after {spent}{so_far}", hint)
