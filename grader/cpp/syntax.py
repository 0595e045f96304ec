"""Just enough of C++'s lexical rules to tell code from comments and literals."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader.text.shown import clip

UNITS = (".cpp", ".cc", ".cxx")
"""The endings of files that are compiled, rather than included."""
COMPILED = (*UNITS, ".c", ".C", ".cp", ".c++", ".CPP")
"""With those of C, and the rarer ones."""
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".H", ".h++", ".tcc", ".tpp", ".ipp", ".inl", ".inc")
OBJECTS = (".o", ".a")

# An unclosed literal or comment runs to the end of its line or file, which keeps this linear.
_TOKEN = re.compile(
    r"""(?P<comment>//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z))
      | (?:u8|[uUL])?R"(?P<fence>[^()\s\\]{0,16})\(.*?(?:\)(?P=fence)"|\Z)
      | "(?:\\.|[^"\\\n])*"?
      | '(?:\\.|[^'\\\n])*'?
      | \d(?:'?\w)*
      | \w+
      | \S""",
    re.VERBOSE | re.DOTALL,
)


def is_code(name: str) -> bool:
    """A source or a header, rather than data."""
    return name.endswith(COMPILED + HEADERS)


def tokens(source: str) -> list[str]:
    """Words, literals and single punctuation marks, without comments or whitespace."""
    return [match[0] for match in _TOKEN.finditer(source) if not match["comment"]]


def numbered_tokens(source: str) -> Iterator[tuple[int, str]]:
    """`tokens`, each with its line."""
    line, reached = 1, 0
    for match in _TOKEN.finditer(source):
        line, reached = line + source.count("\n", reached, match.start()), match.start()
        if not match["comment"]:
            yield line, match[0]


def lexemes(source: str) -> Iterator[re.Match[str]]:
    """Where each token and each comment lies. A comment's match has the group `comment`."""
    return _TOKEN.finditer(source)


def function_name(signature: str) -> str:
    """As the student wrote it: no return type, template arguments or parameters."""
    operator = re.search(r"\boperator(\(\)|[^\w\s(]+)", signature)
    text = signature.replace(operator[0], "operator") if operator else signature
    text, removed = text.replace("(anonymous namespace)::", ""), 1
    while removed:
        text, removed = re.subn(r"<[^<>]*>|\([^()]*\)( const)?|\[abi:\w+\]", "", text)
    words = re.split(r"[<(]", text)[0].split() or ["a function"]
    owner, is_lambda, _ = words[-1].partition("::{lambda")
    if is_lambda:
        return clip(f"a lambda in {owner}")
    if owner.startswith(("__static_init", "_GLOBAL__", "__cxx_global")):
        return "the setting up of global variables"
    return clip(owner + operator[1] if operator and owner.endswith("operator") else owner)


def without_comments(source: str) -> str:
    """The source with each comment blanked, so that lines and columns stay where they were."""
    return _TOKEN.sub(
        lambda match: re.sub(r"[^\n]", " ", match[0]) if match["comment"] else match[0], source
    )


def has_main(source: str) -> bool:
    return bool(re.search(r"\b(w|_t)?main \(", " ".join(t for t in tokens(source) if '"' not in t)))
