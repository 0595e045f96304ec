"""Word an `uninitialised` finding for the memory behind it, with only a cure that is known."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.checks.run import STOP_CODES, fills, run_name
from grader.cpp.tracing.failed_reads import FailedRead, failed_reads
from grader.cpp.tracing.formats import Mismatch, mismatches
from grader.cpp.tracing.frames import Frame
from grader.cpp.tracing.pointing import Sources, line_name
from grader.cpp.tracing.uses import Uses, is_a_tally_member
from grader.cpp.tracing.variables import Variable
from grader.explain import reads
from grader.explain.symptoms import lost_silently, symptoms
from grader.grading.contract.check import Trial
from grader.model import Case, Finding
from grader.text.shown import clip

TERMINATOR_HINT = "a string must end with `'\\0'`: store one right after its last character"
_NEW_TEXT = re.compile(
    r"(\.|->|\bchar *\*)? *(\w+) *[=({] *(?:new +char *\[|(?:\( *char *\* *\) *)?malloc\b)"
)
_WIDER = {("float", "double"): "l", ("int", "long"): "l", ("int", "long long"): "ll"}
"""A conversion for the first type suits the second once it has these letters."""
_LEAST_OVERRUN = 3


def for_variable(
    sources: Sources, cases: Sequence[Case], finding: Finding, variable: Variable, at: Frame
) -> Finding:
    """Word the finding of the first of `cases`, all of which depend on a variable."""
    uses = Uses(sources.code.get(at.file, ""), variable.name, at.line)
    what = "`" + clip(".".join(filter(None, (variable.name, variable.member))), 40) + "`"
    if read := _failed_read(sources, cases[0], variable, at, uses):
        failed = reads.failure(cases[0], read, f"the read at {line_name(read.stack[0], at)}")
        lacks = "is not all set" if variable.is_array else "has no value"
        message = f"{failed}, so {what} {lacks}"
        return replace(finding, message=message, hint=reads.read_hint(read), detail=())
    for each in mismatches(sources.trial, sources.program, at.file):
        stored = each.call.targets(each.call.items.index(each.argument))[:1]
        is_its = uses.include(each.call) and stored and _is_named(variable, stored[0])
        if is_its and not each.is_harmless:
            return _misread(finding, what, each)
    if variable.is_array and variable.holds == "char":
        text = _member(sources, variable.member.rpartition(".")[2]) if variable.member else uses
        if _lacks_terminator(sources.trial, cases, text, variable.size):
            return _unterminated(finding, what, text)
    message = f"{what} is used before it has a value"
    if variable.is_array:
        message = f"elements of {what} are used before they have a value"
    hint = _cure(sources, cases[0], variable, uses)
    return replace(finding, message=message, hint=hint, detail=())


def for_block(sources: Sources, cases: Sequence[Case], finding: Finding, at: Frame) -> Finding:
    """Word the finding of the first of `cases`, all of which depend on memory allocated `at`."""
    code = sources.code.get(at.file, "")
    made = _NEW_TEXT.search(sources.line(at))
    if made:
        before, name = made[1] or "", made[2]
        is_member = before in (".", "->") or (not before and "::" in at.function)
        uses = _member(sources, name) if is_member else Uses(code, name, at.line)
        is_text = re.search(rf"\bchar *\* *{name}\b", uses.source)
        if is_text and _lacks_terminator(sources.trial, cases, uses, 0):
            return _unterminated(finding, f"`{clip(name, 40)}`", uses)
    message = "part of the memory made here is used before it has a value"
    hint = "new memory is not cleared: set each member or element before its use"
    return replace(finding, message=message, hint=hint, detail=())


def _member(sources: Sources, name: str) -> Uses:
    return Uses("\n".join(sources.code.values()), name, 0)


def _misread(finding: Finding, what: str, mismatch: Mismatch) -> Finding:
    """Word a finding for a variable that is given to a conversion which does not suit it."""
    conversion, where = clip(mismatch.conversion, 20), f"line {mismatch.line}"
    if mismatch.lacks_ampersand:
        message = f"scanf is given the value of {what} at {where}, where it needs the address"
        hint = f"write `&{clip(''.join(mismatch.argument), 40)}`"
        return replace(finding, message=message, hint=hint, detail=())
    wanted, given = (
        re.sub(r"(?<=long) int| ?\*$", "", each) for each in (mismatch.wanted, mismatch.given)
    )
    message = f"`{conversion}` at {where} does not suit the type of {what}, `{clip(given, 30)}`"
    hint = "make the `%` conversion match the variable's type"
    if letters := _WIDER.get((wanted, given)):
        hint = f"read it with `{conversion[:-1]}{letters}{conversion[-1]}`"
    return replace(finding, message=message, hint=hint, detail=())


def _unterminated(finding: Finding, what: str, uses: Uses) -> Finding:
    message = f"the text in {what} is not followed by a `'\\0'`"
    hint = TERMINATOR_HINT
    if uses.begin_by_appending():
        message = f"text is added to {what} before it holds a string"
        hint = f"start it as an empty string: `{clip(uses.name, 40)}[0] = '\\0';`"
    return replace(finding, message=message, hint=hint, detail=())


def _cure(sources: Sources, case: Case, variable: Variable, uses: Uses) -> str:
    trial = sources.trial
    is_plain = not (variable.is_array or variable.member)
    if is_plain and uses.keep_an_extreme():
        return "start it at the first of the values that it is compared with"
    # A declaration in a loop would start it afresh on each pass, which the run at zero did not.
    can_start = variable.holds and uses.are_declared_once() and not variable.is_sized_at_run_time
    if can_start and _zero_is_natural(sources, variable, uses) and _right_at_zero(trial, case):
        zero = {"pointer": trial.language.null, "bool": "false"}.get(variable.holds, "0")
        if variable.member:
            return f"start {'its elements' if variable.is_array else 'that member'} at {zero}"
        if variable.is_array:
            return f"start its elements at {zero}, with `{trial.language.zeros}`"
        return f"it does not start at {zero} by itself: declare it with `= {zero}`"
    if variable.is_array:
        return "use only the elements that have been set, or set the others first"
    if variable.member:
        return "give that member a value when its object is made"
    return "see that it is set, or read in, before its first use"


def _zero_is_natural(sources: Sources, variable: Variable, uses: Uses) -> bool:
    """Tell a sum, a count, a flag or a pointer from a variable for which 0 may be right by luck."""
    if variable.holds == "pointer":
        return True
    if variable.member:
        return is_a_tally_member(sources.code.values(), variable.member.rpartition(".")[2])
    return uses.are_a_tally()


def _right_at_zero(trial: Trial, case: Case) -> bool:
    """Tell whether every case that may depend on unset memory passed while that was zero.

    What a shown case is told owes nothing to the hidden ones.
    """
    return not any(hidden <= case.hidden for hidden in trial.once(_wrong_at_zero))


def _wrong_at_zero(trial: Trial) -> set[bool]:
    """Say of each such case that did not pass whether it is hidden."""
    codes = (fills.CODE, *STOP_CODES)
    return {
        case.hidden
        for case, _ in trial.evidence.graded_runs
        if any(finding.code in codes for finding in symptoms(trial, case))
        and not _passed(trial, case)
    }


def _passed(trial: Trial, case: Case) -> bool:
    """Tell whether a case's output at zero was right, apart from any fault of layout."""
    zero = trial.evidence[run_name(case)]
    if zero.succeeded and zero.stdout == case.expected and not case.expects_more:
        return True  # even where `run` has no points, so that another fill was marked
    if any(finding.code != fills.CODE for finding in symptoms(trial, case)):
        return False
    return not lost_silently(trial, case)


def _lacks_terminator(trial: Trial, cases: Sequence[Case], uses: Uses, size: int) -> bool:
    """Tell whether a string is never ended, is right with zeros after it, or prints too far."""
    if not uses.line and uses.append():
        return False  # which use of a member comes first is not known
    return uses.need_a_terminator() and (
        uses.store_no_terminator()
        or all(_passed(trial, case) for case in cases)
        or any(_runs_on(trial, case, size) for case in cases)
    )


def _runs_on(trial: Trial, case: Case, size: int) -> bool:
    """Tell whether bytes of the fill were printed, up to an array's end, where zeros were not."""
    zero, other = trial.evidence[run_name(case)], fills.with_ones(trial, run_name(case))
    if not other or b"\0" in zero.stdout:
        return False
    pairs = enumerate(zip(zero.stdout, other.stdout, strict=False))
    shared = next((at for at, (one, another) in pairs if one != another), len(zero.stdout))
    rest = other.stdout[shared:]
    overrun = len(rest) - len(rest.lstrip(b"\x01"))
    return overrun >= _LEAST_OVERRUN and shared + overrun >= size


def _failed_read(
    sources: Sources, case: Case, variable: Variable, at: Frame, uses: Uses
) -> FailedRead | None:
    """Return the read that was to give a variable its first value, if that failed."""
    found = failed_reads(sources.trial, run_name(case))
    first = None
    for read in found.all:
        first = read if read.number == 1 else first
        if not reads.is_own(sources, read):
            continue
        place = read.stack[0]
        is_beside = (place.file, place.function) == (at.file, at.function)
        call = reads.call_of(sources, read) if is_beside else None
        if not call or not any(_is_named(variable, names) for names in call.targets(read.stored)):
            continue
        if not (
            call.is_checked if variable.is_array or variable.member else uses.come_before(call)
        ):
            # Bad text makes every later read fail too.
            return first if first and not read.ended and reads.is_own(sources, first) else read
    return None


def _is_named(variable: Variable, names: tuple[str, ...]) -> bool:
    member = tuple(variable.member.split(".")) if variable.member else ()
    return (variable.name, *member)[: len(names)] == names
