"""Spell a type from a compiler's message as a student would write it, and tell its kind."""

from __future__ import annotations

import re

_SPELLINGS = (
    (r".* \{aka ([^{}]*)\}", r"\1"),
    (r"\b(?:std|__cxx11|__1|__gnu_cxx)::|\b(?:class|struct) ", ""),
    (r"\s+(?=[>*&\[])|&+$", ""),
    (r"basic_(string|[io]f?stream)<char>(?:::__[io]stream_type)?", r"\1"),
    (r"__alloc_traits<allocator<(.*)>, \1>::value_type", r"\1"),
    (r"__normal_iterator<.*>|_Rb_tree_\w*iterator<.*>|.*>::(?:const_)?iterator", "iterator"),
    (r"__promote\w*<[^<>]*>::__type", "double"),
    (r"[\w<>, ]+::size_type", "size_t"),
    (r"\b(long long|long|short) unsigned int\b", r"unsigned \1"),
    (r"\b(long|short) int\b", r"\1"),
)
_WHOLE = r"(?:unsigned |signed |long |short )*(?:int|long|short|unsigned|size_t|u?int\d+_t)"
_KINDS = (
    ("whole", _WHOLE),
    ("decimal", r"float|(?:long )?double"),
    ("char", r"(?:unsigned |signed )?char"),
    ("string", r"string"),
    ("text", r"char(?:\*|\[\d*\])"),
    ("array", r".*\[\w*\]"),
    ("container", r"(?:vector|deque|list|array|(?:unordered_|multi)?(?:set|map))<.*>"),
    ("pointer", r".*\*"),
    ("istream", r"if?stream"),
    ("ostream", r"of?stream"),
    ("iterator", r"iterator"),
    ("void", r"void"),
)
_LONGEST = 40


def spelt(printed: str) -> str:
    """Return the type's everyday name, or nothing if it has none that a beginner could read."""
    for pattern, spelling in _SPELLINGS:
        printed = re.sub(pattern, spelling, printed)
    return "" if len(printed) > _LONGEST or re.search(r"\b_|^<|\([^*]|\*\)\(", printed) else printed


def kind_of(name: str) -> str:
    """Classify a type by its everyday name. A class or an alias is `other`."""
    bare = name.removeprefix("const ")
    return next((kind for kind, pattern in _KINDS if re.fullmatch(pattern, bare)), "other")
