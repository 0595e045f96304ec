"""Put a wrong `delete` or `free`, or a use of memory after one, in plain words."""

from __future__ import annotations

import re
from dataclasses import replace

from grader.cpp import syntax
from grader.cpp.language import owner_of
from grader.cpp.sanitizers.scene import FREED, MADE, MEMORY_ERROR, Scene
from grader.cpp.tracing.frames import Stack
from grader.cpp.tracing.loops import loops_around
from grader.model import Finding

_RELEASE = re.compile(r"\b(?:delete(?: *\[ *\])?(?!\w)|(?:free|realloc)(?= *\())")
_RELEASE_OF = {"new[]": "delete[]", "new": "delete", "malloc": "free"}
_MAKER_OF = {release: maker for maker, release in _RELEASE_OF.items()}


def already_released(scene: Scene, twice: bool) -> Finding:
    freed, release = _release(scene, scene.stack_of(FREED))
    gone = owner_of(release).released
    verb, hint = scene.verb, f"use it only before it is {gone}, and keep no pointer to it after"
    if twice:
        again = _release(scene, scene.stack_of(""))[1]
        verb = f"{owner_of(again).release}s"
        hint = f"a block may be {gone} only once: decide which pointer owns it"
    elif release == "realloc":
        hint = "realloc may move the block: from then on, use the pointer that it returns"
    elif not release and scene.words.has_containers:
        hint = (
            "a pointer or reference into a container, string or smart pointer lasts only until "
            "that grows, drops the element or ends"
        )
    message = f"this {verb} memory that has already been {gone}"
    first = f"it was first {gone}" if twice else f"it was {gone}"
    detail = (*scene.sources.aside(first, freed, scene.stack), *scene.where_made)
    return scene.finding(MEMORY_ERROR, message, _shallow_copy(scene) or hint, *detail)


def wrong_release(scene: Scene) -> Finding:
    said = scene.report.text
    stack, release = _release(scene, scene.stack_of(""))
    if pair := re.match(r"alloc-dealloc-mismatch \((.*) vs (.*)\)", said):
        return mismatch(scene, *(re.sub("operator| ", "", each) for each in pair.groups()))
    # The count of an array's elements lies in front of them, so `delete` misses the block's start.
    if scene.allocator == "new[]" and release != "delete[]" and scene.report.is_off_by_a_count:
        return mismatch(scene, "new[]", release or "delete")
    scene = _moved(scene, stack)
    if said.startswith("new-delete-type-mismatch"):
        message = "this deletes an object through a pointer to another type"
        hint = "if that type is a base class, give it a virtual destructor"
        return scene.finding(MEMORY_ERROR, message, hint, *scene.where_made)
    words = owner_of(release) if release else scene.words
    verb, maker = f"{words.release}s", words.allocate
    message = f"this {verb} an address that did not come from `{maker}`"
    hint = f"give back only the very pointer that `{maker}` returned"
    if name := scene.neighbour.quoted:
        message = f"this {verb} {name}, a variable that `{maker}` did not make"
    elif scene.allocator == maker and scene.report.is_off_by_a_count:
        hint += ", or give a base class a virtual destructor"
    return scene.finding(MEMORY_ERROR, message, hint, *scene.where_made)


def mismatch(scene: Scene, maker: str, used: str) -> Finding:
    """Describe memory that is given back by the partner of another way of making it."""
    stack, written = _release(scene, scene.stack_of(""))
    message = f"memory from `{maker}` is given back with `{used}`"
    hint = f"use `{_RELEASE_OF[maker]}` for it"
    if not written:
        is_array = (maker, used) == ("new[]", "delete")
        hint = "a smart pointer to an array needs `[]` in its type: `<int[]>`" if is_array else ""
    made = scene.stack_of(MADE)
    is_own = made and not scene.sources.is_provided(made[0].file) and used in _MAKER_OF
    remake = f"the `{used}` is in provided code, so make it with `{_MAKER_OF.get(used)}`"
    if_provided = remake if is_own else ""
    if stack and scene.sources.is_provided(stack[0].file):
        hint = if_provided
    return _moved(scene, stack).finding(
        MEMORY_ERROR, message, hint, *scene.where_made, if_provided=if_provided
    )


def _moved(scene: Scene, release: Stack) -> Scene:
    """Move a scene to its `delete`, unless that would take it out of the student's files."""
    return replace(scene, fault=release) if any(map(scene.sources.is_own, release)) else scene


def _release(scene: Scene, stack: Stack) -> tuple[Stack, str]:
    """Cut a stack to start at the `delete` or `free` that is written, and return that word too.

    A virtual destructor gives back its own object, so the `delete` is in its caller.
    """
    for at, frame in enumerate(stack[:2]):
        if found := _RELEASE.search(scene.sources.line(frame)):
            return stack[at:], found[0].replace(" ", "")
        if "::~" not in frame.function:
            break
    return stack, ""


def _shallow_copy(scene: Scene) -> str | None:
    """Give a hint if one object's destructor deleted memory that another of its class then used."""
    owners = (re.search(r"(\w+)::~", frame.function) for frame in scene.stack_of(FREED)[:3])
    name = next((found[1] for found in owners if found), None)
    stacks = (scene.stack_of(""), scene.stack_of(MADE))
    if not name or not all(any(f"{name}::" in each.function for each in s) for s in stacks):
        return None
    code = " ".join(word for text in scene.sources.code.values() for word in syntax.tokens(text))
    is_the_object = re.search(rf"\bnew +{name}\b", scene.made_line)
    if is_the_object or _in_one_call(scene, f"{name}::~") or re.search(rf"[.>] ~ {name}\b", code):
        return None
    source = rf"\( (?:const )?{name} (?:< [^()]*> )?(?:const )?"
    shared = f"two `{name}` objects share it, as after a shallow copy"
    if re.search(rf"\b{name} {source}&|operator = {source}", code):
        return f"{shared}: a copy constructor and operator= must each copy the data itself"
    return f"{shared}: `{name}` has no copy constructor or operator= to copy the data itself"


def _in_one_call(scene: Scene, function: str) -> bool:
    """Tell whether the memory may have been deleted and used within one call of `function`."""

    def callers(heading: str) -> tuple[int, ...]:
        stack = scene.report.stack(heading)
        inside = [n for n, at in enumerate(stack) if function in repr(scene.lines.stack([at]))]
        return stack[inside[-1] + 1 :][:1] if inside else (0,)

    used, freed = scene.stack_of("")[0], scene.stack_of(FREED)[0]
    # Objects in one container are destroyed from the same place.
    line_repeats = used != freed or loops_around(scene.sources.code[used.file], [used.line])
    return callers("") == callers(FREED) and bool(line_repeats or function not in used.function)
