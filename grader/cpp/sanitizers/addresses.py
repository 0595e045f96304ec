"""Put a use of memory that is not the program's, or a wrong `delete`, in plain words."""

from __future__ import annotations

import re

from grader.cpp import syntax
from grader.cpp.sanitizers.operations import null_pointer
from grader.cpp.sanitizers.scene import MEMORY_ERROR, Scene
from grader.cpp.tracing.loops import loops_around
from grader.model import Finding
from grader.text.shown import clip

_NEAR_BYTES = 8
"""Further from a variable than this, a stray access may have set out from any other."""
_MADE, _FREED = "allocated by", "freed by"
_LOCAL = re.compile(r"\[(\d+), (\d+)\) '([^':\n]*).*<== Memory access at offset (\d+)")
_NEARBY = re.compile(
    r"is located (\d+) bytes (to the right of|after|to the left of|before) "
    r"(?:global variable '(?:[^']*::)?(\w+)'|\d+-byte region)"
)
_PARTNERS = {"new[]": "delete[]", "new": "delete", "malloc": "free"}


def bad_address(scene: Scene) -> Finding | None:
    """Describe a report of a bad address, or return None if the report is of something else."""
    said = scene.report.text
    if re.match(r"(?:dynamic-)?\w+-buffer-\w+flow|intra-object|container-overflow", said):
        return _overrun(scene)
    if said.startswith(("heap-use-after-free", "attempting double-free")):
        return _already_deleted(scene, twice="double-free" in said[:30])
    if said.startswith("stack-use-after-"):
        return _dangling(scene, returned=said.startswith("stack-use-after-return"))
    if re.match(r"alloc-dealloc-mis|new-delete-type-mis|attempting free|.*malloc_usable", said):
        return _wrong_delete(scene)
    if re.match(r"SEGV on unknown address 0x0{9}", said):
        return null_pointer(scene)
    if re.match(r"\w+-param-overlap", said):
        message = "this copies between two stretches of memory that overlap"
        return scene.finding(MEMORY_ERROR, message, "use memmove, or copy to another array")
    if re.match(r"SEGV|BUS|unknown-crash|negative-size|use-after-poison", said):
        message = f"this {_verb(scene)} memory that is not the program's to use"
        hint = "check each index, size and pointer on this line. Text in quotes cannot be changed"
        return scene.finding(MEMORY_ERROR, message, hint)
    return None


def _verb(scene: Scene) -> str:
    return "writes to" if re.search(r"\bWRITE\b", scene.report.text) else "reads"


def _where_made(scene: Scene) -> tuple[str, ...]:
    return scene.sources.aside("it was made", scene.stack_of(_MADE), scene.stack)


def _overrun(scene: Scene) -> Finding:
    name, before, gap = "", False, _NEAR_BYTES + 1
    if local := _LOCAL.search(scene.report.text):
        start, end, offset = int(local[1]), int(local[2]), int(local[4])
        name, before, gap = local[3], offset < start, max(start - offset, offset - end)
    elif nearby := min(_NEARBY.finditer(scene.report.text), key=lambda m: int(m[1]), default=None):
        name, gap = nearby[3] or "", int(nearby[1])
        before = nearby[2] in ("to the left of", "before")
    verb, made = _verb(scene).removesuffix(" to"), _where_made(scene)
    made_alone = re.search(r"\bnew\b[^[]*$", "".join(made))
    if before and made_alone and re.search(r"delete *\[", scene.line):
        return _mismatch(scene, "new", "delete[]")  # it looked for the elements' count
    if gap > _NEAR_BYTES:
        hint = "check the bounds of the loop, or the sum, that gives each index on this line"
        return scene.finding(MEMORY_ERROR, f"this {verb} outside its array", hint)
    what = f"`{clip(name, 40)}`" if name.isidentifier() else "an array"
    message = f"this {verb} {'before the start' if before else 'past the end'} of {what}"
    hint = "an array of n elements has the indexes 0 to n - 1: compare its size with the index here"
    if not before and re.search(r"\b(str[a-z]+|sprintf|gets) ?\(", scene.line):
        hint = (
            "a C string needs room for all its characters, and one more for the '\\0' that ends it"
        )
    return scene.finding(MEMORY_ERROR, message, hint, *made)


def _already_deleted(scene: Scene, twice: bool) -> Finding:
    freed = scene.stack_of(_FREED)
    freeing_line = scene.sources.line(freed[0]) if freed else ""
    by_container = freed and not re.search(r"\b(delete|free|realloc)\b", freeing_line)
    gone = "freed" if by_container else "deleted"
    message = f"this {'deletes' if twice else _verb(scene)} memory that has already been {gone}"
    hint = (
        "take what you need from an object, such as its next pointer, before you delete it, and "
        "leave no pointer to it in use"
    )
    if twice:
        hint = "let one owner delete it, and set that pointer to nullptr afterwards"
    deleted = f"it was first {gone}" if twice else f"it was {gone}"
    if by_container:
        hint = (
            "a pointer or reference into a container or string stops being valid when that "
            "grows, loses the element, or ends: keep an index or a copy instead"
        )
    detail = (*scene.sources.aside(deleted, freed, scene.stack), *_where_made(scene))
    return scene.finding(MEMORY_ERROR, message, _shallow_copy(scene) or hint, *detail)


def _shallow_copy(scene: Scene) -> str | None:
    """Give a hint if one object's destructor deleted memory that another of its class then used."""
    freed = scene.stack_of(_FREED)
    owners = (re.search(r"(\w+)::~", frame.function) for frame in freed[:3])
    name = next((found[1] for found in owners if found), None)
    stacks = (scene.stack_of(""), scene.stack_of(_MADE))
    if not name or not all(any(f"{name}::" in each.function for each in s) for s in stacks):
        return None
    code = " ".join(word for text in scene.sources.code.values() for word in syntax.tokens(text))
    if _in_one_call(scene, f"{name}::~") or re.search(rf"[.>] ~ {name}\b", code):
        return None
    source = rf"\( (?:const )?{name} (?:< [^()]*> )?(?:const )?"
    wanted = {"copy constructor": rf"\b{name} {source}&", "operator=": rf"operator = {source}"}
    lacks = [part for part, pattern in wanted.items() if not re.search(pattern, code)]
    absent = f", and `{name}` has no {' or '.join(lacks)}" if lacks else ""
    return (
        f"two `{name}` objects held the same pointer, and the destructor of one deleted it. That "
        "is a shallow copy, as made by assigning, passing or returning an object. The copy "
        f"constructor and operator= must both copy the data itself{absent}"
    )


def _in_one_call(scene: Scene, function: str) -> bool:
    """Tell whether the memory may have been deleted and used within one call of `function`."""

    def callers(heading: str) -> tuple[int, ...]:
        stack = scene.report.stack(heading)
        inside = [n for n, at in enumerate(stack) if function in repr(scene.lines.stack([at]))]
        return stack[inside[-1] + 1 :][:1] if inside else (0,)

    used, freed = scene.stack_of("")[0], scene.stack_of(_FREED)[0]
    # Objects in one container are destroyed from the same place.
    line_repeats = used != freed or loops_around(scene.sources.code[used.file], [used.line])
    return callers("") == callers(_FREED) and bool(line_repeats or function not in used.function)


def _dangling(scene: Scene, returned: bool) -> Finding:
    local = _LOCAL.search(scene.report.text)
    name = f"`{clip(local[3], 40)}`" if local and local[3].isidentifier() else "a temporary value"
    owner = scene.stack_of("is located in stack")
    if not returned:
        hint = (
            "it lasts only to the `}` or `;` that ends it: declare it further out, or keep a copy"
        )
        return scene.finding(MEMORY_ERROR, f"this uses {name} after its life has ended", hint)
    function = f"`{owner[0].function}`" if owner else "its function"
    message = f"this uses {name}, a local variable of {function}, after that function returned"
    hint = (
        "a local variable ends with its function, so keep no pointer or reference to it: return "
        "its value, or make it with `new`"
    )
    return scene.finding(MEMORY_ERROR, message, hint)


def _wrong_delete(scene: Scene) -> Finding:
    said, made = scene.report.text, _where_made(scene)
    if pair := re.match(r"alloc-dealloc-mismatch \((.*) vs (.*)\)", said):
        return _mismatch(scene, *(re.sub("operator| ", "", each) for each in pair.groups()))
    if re.search(r"\bnew\b[^;(]*\[", "".join(made)) and re.search(r"delete(?! *\[)", scene.line):
        return _mismatch(scene, "new[]", "delete")  # the elements' count lies in front of them
    if said.startswith("new-delete-type-mismatch"):
        message = "this deletes an object through a pointer to another type"
        hint = "to delete through a pointer to a base class, give that class a virtual destructor"
        return scene.finding(MEMORY_ERROR, message, hint, *made)
    message = "this deletes an address that did not come from `new`"
    if local := _LOCAL.search(said):
        message = f"this deletes `{clip(local[3], 40)}`, a local variable that `new` did not make"
    hint = "delete only the very pointer that `new` returned"
    return scene.finding(MEMORY_ERROR, message, hint, *made)


def _mismatch(scene: Scene, maker: str, used: str) -> Finding:
    message = f"memory from `{maker}` is given back with `{used}`"
    hint = f"use `{_PARTNERS[maker]}` for it"
    return scene.finding(MEMORY_ERROR, message, hint, *_where_made(scene))
