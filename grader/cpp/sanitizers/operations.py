"""Put an undefined operation, as the compiler's checks found it, in plain words."""

from __future__ import annotations

import re

from grader.cpp import syntax
from grader.cpp.sanitizers.overruns import bad_index
from grader.cpp.sanitizers.scene import MEMORY_ERROR, UNDEFINED, Scene
from grader.cpp.tracing.pointing import Span
from grader.model import Finding
from grader.text.shown import clip

_NULL_HINT = "find why it is null or unset; if null is a valid case, test for {null}"
_WILD_HINT = "check that it has been set, and that what it points at still exists"
# The groups of each pattern fill the `{}` of its message, and the language's words its hint.
_OTHERS = (
    (r"division by zero", UNDEFINED,
     "this divides by zero",
     "find why {divisor} is 0; if that is a valid case, test for it first"),
    (r"signed integer overflow: (.*) cannot be represented in type '(int)'", UNDEFINED,
     "{} does not fit in an `{}`", "{widening}"),
    (r"(?:signed integer overflow: )?(.*) cannot be represented in type '(.*?)'", UNDEFINED,
     "{} does not fit in the type `{}`", ""),
    (r"shift exponent (\S+) is negative", UNDEFINED, "this shifts by {} bits", ""),
    (r"left shift of negative value (\S+)", UNDEFINED, "this shifts {}, a negative number", ""),
    (r"shift exponent|left shift of", UNDEFINED,
     "this shift goes outside the bits of its number",
     "an `int` has 31 bits and a sign, and an `unsigned {wide_integer}` has 64"),
    (r"variable length array bound evaluates to non-positive value (\S+)", UNDEFINED,
     "this array is given the size {}", "its size is fixed at this line, and must be above 0"),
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
        return bad_index(scene, "an array", int(index[1]), int(index[2]) if index[2] else None)
    if re.search(r"(of|to|within|on) null pointer", said):
        return null_pointer(scene)
    if said.startswith("execution reached the end of a value-returning"):
        return _no_return(scene)
    for pattern, code, message, hint in _OTHERS:
        if match := re.match(pattern, said):
            message = message.format(*map(clip, match.groups()))
            divisor = f"`{clip(scene.divisor, 40)}`" if scene.divisor else "the divisor"
            hint = hint.format(divisor=divisor, widening=_widening(scene), **vars(scene.words))
            return scene.finding(code, message, hint, span=_operator(scene))
    message = f"this does something whose result {scene.words.name} leaves undefined"
    return scene.finding(UNDEFINED, message, "")


def _no_return(scene: Scene) -> Finding:
    name, hint = "a function", "end every path through it with a `return`"
    if scene.stack:
        frame = scene.stack[0]
        name, lines = f"`{frame.function}`", scene.sources.code.get(frame.file, "").split("\n")
        words = [*syntax.tokens("\n".join(lines[frame.line - 1 :])), "{"]
        body = " ".join(words[(start := words.index("{")) : syntax.closing(words, start)])
        if re.search(rf"(?:[;{{}})]|else) {re.escape(frame.function.split('::')[-1])} \(", body):
            hint += ", which a recursive call needs in front too"
    return scene.finding(UNDEFINED, f"{name} came to its end without returning a value", hint)


def _widening(scene: Scene) -> str:
    """Give a hint if an `int` overflowed on its way into a variable that would have held it."""
    if not re.match(r" *(?:const )?(?:long|double)\b[\w ]*=[^;]*;$", scene.line):
        return ""
    wide = scene.words.wide_integer
    return f"it is worked out as an `int` first: cast one side of it to `{wide}`"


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
    hint = _NULL_HINT.format(null=scene.words.null)
    return scene.finding(MEMORY_ERROR, f"{what} is null, so it points at nothing", hint, span=span)
