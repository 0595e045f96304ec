"""Put a misuse that the standard library's own checks stopped in plain words."""

from __future__ import annotations

import re

from grader.cpp.sanitizers.operations import null_pointer
from grader.cpp.sanitizers.overruns import bad_index
from grader.cpp.sanitizers.scene import MEMORY_ERROR, UNDEFINED, Scene
from grader.model import Finding

_STALE = "after adding or erasing, take a fresh one, such as erase() returns"
_STALE_IN_RANGE = "do not add or erase inside a range-based `for` over that container"
_PAST_END = "end() is no element, and a failed find returns it: compare with it first"
# `{}` stands for the kind of container.
_MISUSES = (
    (r"empty container|'!(?:this->)?empty\(\)'", MEMORY_ERROR,
     "this asks for an element of an empty {}",
     "find why it is empty; if that is a valid case, test empty() first"),
    (r"state = singular \(value-init|[Aa]ttempt to \w+ a singular \(value-init", MEMORY_ERROR,
     "an iterator is used before it has been given a place", "set it first, as with begin()"),
    (r"(?:dereference|increment) a past-the-end|erase .* past-the-end", MEMORY_ERROR,
     "an iterator is used at the end of its {}, where there is no element", _PAST_END),
    (r"state = singular", MEMORY_ERROR,
     "an iterator is used after a change to its container made it invalid", _STALE),
    (r"attempt to (?:decrement|advance|retreat|subscript a)", MEMORY_ERROR,
     "an iterator is moved outside its {}", "keep it between begin() and end()"),
    (r"different (?:sequences|container)|valid iterator range", MEMORY_ERROR,
     "these iterators do not mark a range of one container",
     "take both from the same container, with the start first"),
    (r"not (?:partitioned|sorted)", UNDEFINED,
     "this needs its elements in sorted order, and they are not",
     "sort them first, by the same comparison"),
    (r"irreflexive|strict weak", UNDEFINED,
     "the comparison says that an element comes before itself",
     "it must be false for equal elements, as `<` is and `<=` is not"),
    (r"_M_is_engaged", UNDEFINED,
     "this takes the value of an optional that has none", "test it with has_value() first"),
    (r"", UNDEFINED,
     "this breaks a rule of the standard library", ""),
)  # fmt: skip
_DIAGNOSTIC = re.compile(r"\nError: .*|^\S*/c\+\+/\S*:\d+: [^\n]*Assertion '[^\n]*", re.S | re.M)
_CONTAINER = re.compile(
    r"(?:type =|with type|\)>?:?|: [^[]*?) '?std::(?:\w+::)?(?:basic_)?"
    r"((?:unordered_|priority_|forward_)?(?:vector|string|array|deque|list|map|set|stack|queue))\b"
)


def library_misuse(scene: Scene) -> Finding | None:
    """Describe a misuse of the library, or return None if the abort had another cause."""
    if not (diagnostic := _DIAGNOSTIC.search(scene.report.before)):
        return None
    said = " ".join(diagnostic[0].split())
    if said.startswith("Error") and "Objects involved" not in said:
        return None
    kind = named[1] if (named := _CONTAINER.search(said)) else "container"
    kind = "std::array" if kind == "array" else kind
    if index := re.search(r"index (-?\d+), but container only holds (\d+)", said):
        return bad_index(scene, f"a {kind}", int(index[1]), int(index[2]))
    if re.search(r"Assertion '__\w+ <=? (?:this->)?(?:size\(\)|_M_len)", said):
        return bad_index(scene, f"a {kind}", None, None)
    if re.search(r"Assertion '.*get\(\) != (?:pointer\(\)|nullptr)", said):
        return null_pointer(scene)
    code, message, hint = next(rest for pattern, *rest in _MISUSES if re.search(pattern, said))
    if hint == _STALE and re.search(r"\bfor *\([^;]*[^:]:[^:][^;]*\)", scene.line):
        hint = _STALE_IN_RANGE
    return scene.finding(code, message.format(kind), hint)
