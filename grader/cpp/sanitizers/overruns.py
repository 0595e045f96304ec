"""Put an access outside an array in plain words: a bad index, or a string that does not fit."""

from __future__ import annotations

import re

from grader.cpp.sanitizers.releases import mismatch
from grader.cpp.sanitizers.scene import MEMORY_ERROR, Scene
from grader.cpp.tracing.loops import loops_around
from grader.cpp.tracing.pointing import Span
from grader.cpp.tracing.read_calls import reads_at
from grader.model import Finding
from grader.text.shown import plural

_NEAR_BYTES = 8
"""Further from a variable than this, a stray access may have set out from any other."""
_POINTER_BYTES = 8
_OF_BYTES = re.compile(r"\b(?:mem[a-z]+|f?read|f?write|copy\w*|fill\w*|qsort|strn\w+) *\(")
_READS_STRING = re.compile(
    r"\b(?:str[a-z]+|f?puts|ato[ifl]+|s?scanf) *\(|%[-\d]*s|<<|\bstring \w+ *[=(] *\w+ *[;)]"
)
_WRITES_STRING = re.compile(r"\b(?:strc(?:py|at)|sprintf|f?gets|getline) *\(|>>")


def overrun(scene: Scene) -> Finding:
    near, verb = scene.neighbour, scene.verb.removesuffix(" to")
    deletes_array = re.search(r"\bdelete *\[", scene.line)
    if near.before and deletes_array and scene.allocator == "new":
        return mismatch(scene, "new", "delete[]")  # it looked for the elements' count
    unnamed = "a block of memory" if "->" in scene.line and "[" not in scene.line else "an array"
    if near.gap is None or near.gap > _NEAR_BYTES:
        return scene.finding(MEMORY_ERROR, f"this {verb} outside {unnamed}", "")
    what = near.quoted or unnamed
    message = f"this {verb} {'before the start' if near.before else 'past the end'} of {what}"
    hint = ""
    if scene.in_library and near.gap == 0 and not near.before:
        message, hint = _in_a_call(scene, what) or (message, "")
    elif scene.is_on_line and not near.before:
        hint = _about_size(scene)
    return scene.finding(MEMORY_ERROR, message, hint, *scene.where_made)


def _in_a_call(scene: Scene, what: str) -> tuple[str, str] | None:
    """Return a message and a hint if the line shows why a library function ran off the end."""
    size, used, line = scene.neighbour.size, scene.report.access_bytes, scene.statement
    if _OF_BYTES.search(line) or not scene.stack:
        return None
    if not scene.report.writes:
        if used < 2 or not _READS_STRING.search(line):
            return None
        hint = "leave room for a '\\0' after the last character, and put one there"
        return f"{what} is read as a string, but has no '\\0' to end it", hint if size > 1 else ""
    calls = reads_at(scene.sources.code.get(scene.stack[0].file, ""), scene.stack[0].line)
    stored = [
        (item, conversion.endswith(("s", "]")))
        for call in calls
        for item, conversion in zip(call.items, call.conversions, strict=False)
    ]
    kinds = {is_string for item, is_string in stored if scene.neighbour.name in item}
    kinds = kinds or {is_string for _, is_string in stored}
    if kinds == {True} or (not kinds and _WRITES_STRING.search(line)):
        message = f"{what} has room for {plural(size, 'byte')}, too few for the string put in it"
        return message, "a string takes a byte for each character, and one for its '\\0'"
    if kinds == {False} and used > size and scene.neighbour.quoted:
        message = f"this stores {used} bytes in {what}, which has {size}"
        return message, "make the `%` conversion match the variable's type"
    return None


def _about_size(scene: Scene) -> str:
    """Give a hint on the size of a block whose end was passed, from how it was made."""
    size, used, made = scene.neighbour.size, scene.report.access_bytes, scene.made_line
    single = re.search(r"\bnew +((?:\w+ )*\w+) *\(([\w +*]+)\)", made)
    if single and size == used and "[" not in made and "[" in scene.line:
        return f"`{single[0]}` makes a single value: an array is `new {single[1]}[{single[2]}]`"
    if re.search(r"\bmalloc *\(", made):
        if used > 1 and not re.search(r"sizeof|\w *\* *\w+\)", made):
            return f"malloc counts bytes, and what this line uses takes {used}"
        if size == _POINTER_BYTES and "sizeof" in made and "->" in scene.line:
            return f"it has {size} bytes, as a pointer does: check what its sizeof measures"
    is_element = "[" in scene.line and not re.search(r"\] *(?:[.[]|->)", scene.line)
    if is_element and used and size and size % used == 0:
        count = size // used
        return f"it has {plural(count, 'element')}, so its last index is {count - 1:,}"
    return ""


def bad_index(scene: Scene, what: str, index: int | None, size: int | None) -> Finding:
    """Describe an index out of range. `what` names the array if the line does not."""
    array, whole = scene.indexed()
    index = index - (1 << 64) if index and index >= 1 << 63 else index  # it was negative
    which = "an index" if index is None else f"index {index:,}"
    message = f"{which} is outside {scene.quoted(array) if array else f'{what} that this uses'}"
    hint = ""
    if size == 0:
        message += ", which is empty"
        is_stored = whole and re.search(r">> *‸|‸ *=(?!=)", _without(scene.line, whole))
        if is_stored and what == "a vector":
            hint = "`[ ]` adds no element: use push_back, or give the vector its size first"
    elif size:
        message += f", which has {plural(size, 'element')} (0 to {size - 1:,})"
    loop = array and whole and _counting_loop(scene, (array[1] + 1, whole[1] - 1))
    if loop and index and index > 0 and size in (index, None):
        last = "one less than the size" if size is None else f"{size - 1:,}"
        hint = f"indexes start at 0, so the last is {last}, but {loop} reach {index:,}"
    return scene.finding(MEMORY_ERROR, message, hint, span=whole)


def _without(line: str, span: Span) -> str:
    return f"{line[: span[0]]}‸{line[span[1] :]}"


def _counting_loop(scene: Scene, index: Span) -> str:
    """Name the `for` loop around the fault whose counter is the index, if there is one."""
    frame, counter = scene.stack[0], scene.line[index[0] : index[1]].strip()
    code = scene.sources.code[frame.file]
    for loop in reversed(loops_around(code, [frame.line]) if counter.isidentifier() else []):
        if re.search(rf"\bfor\b[^;]*; *{counter} *<", code.split("\n")[loop.test - 1]):
            return f"line {loop.test} lets `{counter}`"
    return ""
