"""Put an operation that C++ leaves undefined, as the compiler's checks found it, in plain words."""

from __future__ import annotations

import re

from grader.cpp.sanitizers.scene import MEMORY_ERROR, UNDEFINED, Scene
from grader.cpp.tracing.pointing import Span
from grader.model import Finding
from grader.text.shown import clip

_NULL_HINT = (
    "see that it has been given a value, and test for nullptr before using it: think of the "
    "empty case, and of the last item"
)
_WILD_HINT = "check that it has been set, and that what it points at has not been deleted"
_RETURNS_LOCAL = re.compile(rb"^([^:\n]+):(\d{1,9}):.*\[-Wreturn-local-addr\]$", re.M)
# The groups of each pattern fill the `{}` of its message.
_OTHERS = (
    (r"division by zero", UNDEFINED,
     "this divides by zero",
     "a whole number cannot be divided by 0, with / or with %: test for 0 first, and think of "
     "the empty case"),
    (r"signed integer overflow: (.*) cannot be represented in type '(int|short int)'", UNDEFINED,
     "{} does not fit in an `{}`",
     "an int holds about 2 billion either way. If the number should be this large, use "
     "`long long` for the calculation itself; if not, look for a loop that goes on too long"),
    (r"(?:signed integer overflow: )?(.*) cannot be represented in type '(.*?)'", UNDEFINED,
     "{} does not fit in the type `{}`",
     "keep the numbers smaller, or look for a loop that goes on too long"),
    (r"shift exponent|left shift of", UNDEFINED,
     "this shift goes outside the bits of its number",
     "shift by less than the size of the type, and use an unsigned one: `1ULL << n` has 64 bits"),
    (r"variable length array bound evaluates to non-positive value (\S+)", UNDEFINED,
     "this array is given the size {}", "its size must be known, and above 0, by this line"),
    (r"load of value (\S+), which is not a valid value for type '(.*)'", UNDEFINED,
     "this reads {}, which a `{}` cannot hold", "check where that variable gets its value"),
    (r"null pointer passed as argument", MEMORY_ERROR,
     "a null pointer is passed to a library function", _NULL_HINT),
    (r"downcast of address", UNDEFINED,
     "this cast treats an object as a type that it is not",
     "use dynamic_cast, and test its result for nullptr"),
    (r".*(?:misaligned address|does not point to an object|with insufficient space)", MEMORY_ERROR,
     "a pointer here does not point at a live object of its type", _WILD_HINT),
    (r"pointer index expression|applying .*offset", MEMORY_ERROR,
     "a pointer is indexed, or moved, to an impossible address", _WILD_HINT),
)  # fmt: skip


def bad_operation(scene: Scene) -> Finding:
    said = scene.report.text.partition("\n")[0]
    if index := re.match(r"index (-?\d+) out of bounds for type '[^[]*\[(\d*)", said):
        return scene.bad_index("an array", int(index[1]), int(index[2]) if index[2] else None)
    if re.search(r"(of|to|within|on) null pointer", said):
        return null_pointer(scene)
    if said.startswith("execution reached the end of a value-returning"):
        name = f"`{scene.stack[0].function}`" if scene.stack else "a function"
        message = f"{name} came to its end without returning a value"
        hint = (
            "end every path through it with a `return`, which a recursive call needs in front too"
        )
        return scene.finding(UNDEFINED, message, hint)
    for pattern, code, message, hint in _OTHERS:
        if match := re.match(pattern, said):
            message = message.format(*map(clip, match.groups()))
            return scene.finding(code, message, hint, span=_operator(scene))
    message = "this does something whose result C++ leaves undefined"
    return scene.finding(UNDEFINED, message, "check the values that it uses")


def _operator(scene: Scene) -> Span | None:
    found = scene.column is not None and re.compile("[-+*/%<>=]+").match(scene.line, scene.column)
    return found.span() if found and found[0] != "=" else None


def null_pointer(scene: Scene) -> Finding:
    """Describe a use of a null pointer, and name it if the report points at one of its members."""
    arrows = [arrow.start() for arrow in re.finditer("->", scene.line)]
    named = [at for at in arrows if at + 2 == scene.column]
    if "member access" in scene.report.text and len(arrows) == 1 and "*" not in scene.line:
        named = arrows
    span = scene.operand_before(named[0]) if named else None
    what = scene.quoted(span) if span else "a pointer on this line"
    message = f"{what} is null, so it points at nothing that can be used"
    return scene.finding(MEMORY_ERROR, message, _NULL_HINT, *_local_returned(scene), span=span)


def _local_returned(scene: Scene) -> list[str]:
    """Mention a function that returns a local's address, for which g++ warns and returns null."""
    trial = scene.sources.trial
    shown = (name for name, each in trial.assignment.programs.items() if not each.hidden)
    logs = (trial.evidence[build].stdout for name in shown if (build := trial.built(name)))
    warnings = _RETURNS_LOCAL.findall(b"\n".join(logs))
    return [
        f"{clip(file)} line {int(line)} returns the address of a local variable, which ends with "
        "its function: the caller gets null"
        for file, line in warnings[:1]
    ]
