"""Put a use of memory that is not the program's in plain words."""

from __future__ import annotations

import re

from grader.cpp.sanitizers.operations import null_pointer
from grader.cpp.sanitizers.overruns import overrun
from grader.cpp.sanitizers.releases import already_released, wrong_release
from grader.cpp.sanitizers.scene import MEMORY_ERROR, Scene
from grader.model import Finding

_CONSTANTS = range(0x400000, 0x10000000)
"""The sanitized program's code and constants lie at these addresses."""


def bad_address(scene: Scene) -> Finding | None:
    """Describe a report of a bad address, or return None if the report is of something else."""
    said = scene.report.text
    if re.match(r"(?:dynamic-)?\w+-buffer-\w+flow|intra-object|container-overflow", said):
        return overrun(scene)
    if said.startswith(("heap-use-after-free", "attempting double-free")):
        return already_released(scene, twice="double-free" in said[:30])
    if said.startswith("stack-use-after-"):
        return _dangling(scene, returned=said.startswith("stack-use-after-return"))
    if re.match(r"alloc-dealloc-mis|new-delete-type-mis|attempting free|.*malloc_usable", said):
        return wrong_release(scene)
    if re.match(r"SEGV on unknown address 0x0{9}", said):
        return null_pointer(scene)
    if re.match(r"\w+-param-overlap", said):
        message = "this copies between two stretches of memory that overlap"
        return scene.finding(MEMORY_ERROR, message, "use memmove, or copy to another array")
    if re.match(r"SEGV|BUS|unknown-crash|negative-size|use-after-poison", said):
        return _forbidden(scene)
    return None


def _forbidden(scene: Scene) -> Finding:
    address = re.match(r"SEGV on unknown address (0x[0-9a-f]+)", scene.report.text)
    if address and scene.report.writes and int(address[1], 16) in _CONSTANTS:
        message = "this writes to memory that is only for reading, such as text in quotes"
        return scene.finding(MEMORY_ERROR, message, "to change such text, keep it in a char array")
    message = f"this {scene.verb} memory that is not the program's to use"
    return scene.finding(MEMORY_ERROR, message, "")


def _dangling(scene: Scene, returned: bool) -> Finding:
    name = scene.neighbour.quoted or "a temporary value"
    if not returned:
        hint = "it ends at its `}` or `;`: declare it further out, or keep a copy"
        return scene.finding(MEMORY_ERROR, f"this uses {name} after its life has ended", hint)
    owner = scene.stack_of("is located in stack")
    function = f"`{owner[0].function}`" if owner else "its function"
    message = f"this uses {name}, a local variable of {function}, after that function returned"
    hint = f"let no pointer to it leave {function}: pass on a copy, or use `{scene.words.allocate}`"
    is_own = bool(owner) and scene.sources.is_own(owner[0])
    return scene.finding(MEMORY_ERROR, message, hint, if_provided=hint if is_own else "")
