"""Apply just enough of C++'s lexical rules to tell code from comments and literals."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from grader.text.shown import clip, decode

UNITS = (".cpp", ".cc", ".cxx")
"""C++ files with these endings are compiled, rather than included."""
COMPILED = (*UNITS, ".c", ".C", ".cp", ".c++", ".CPP")
"""All compiled files have these endings, which include that of C and the rarer ones of C++."""
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".H", ".h++", ".tcc", ".tpp", ".ipp", ".inl", ".inc")
OBJECTS = (".o", ".a")
OPENING, _CLOSING = ("(", "{", "["), (")", "}", "]")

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
_GAP = r"(?:[ \t]|\\\n|/\*[^*\n]{0,200}\*/)*"
_INCLUDE = re.compile(
    rf"#{_GAP}(?:include|include_next|import){_GAP}"
    r'(?:"(?P<quoted>[^"\n]{1,255})"|<(?P<angled>[^>\n]{1,255})>)'
)


class Include(NamedTuple):
    """An include is one `#include` directive of a source."""

    name: str
    quoted: bool
    line: int
    span: tuple[int, int]
    """The name starts and ends at these offsets in the source."""


def is_code(name: str) -> bool:
    """Tell whether a file's name is that of a source or a header, rather than of data."""
    return name.endswith(COMPILED + HEADERS)


def is_binary(data: bytes) -> bool:
    """Say whether a file was made by a compiler, a linker or `ar`."""
    return data.startswith((b"\x7fELF", b"!<arch>\n", b"gpch", b"CPCH", b"\xcf\xfa\xed\xfe"))


def tokens(source: str) -> list[str]:
    """Split a source into words, literals and single punctuation marks, leaving out comments."""
    return [match[0] for match in _TOKEN.finditer(source) if not match["comment"]]


def spaced_code(source: str) -> str:
    """Join a source's tokens with single spaces, leaving out comments and string literals."""
    return " ".join(token for token in tokens(source) if '"' not in token)


def numbered_tokens(source: str) -> Iterator[tuple[int, str]]:
    """Yield each token of a source with the number of its line, leaving out comments."""
    line, reached = 1, 0
    for match in _TOKEN.finditer(source):
        line, reached = line + source.count("\n", reached, match.start()), match.start()
        if not match["comment"]:
            yield line, match[0]


def lexemes(source: str) -> Iterator[re.Match[str]]:
    """Match each token and comment of a source. A comment's match has the group `comment`."""
    return _TOKEN.finditer(source)


def closing(words: Sequence[str], opening: int) -> int:
    """Find the bracket that closes the one at `opening`, or else the last word.

    A word that opens no bracket closes itself.
    """
    depth = 0
    for at in range(opening, len(words)):
        depth += (words[at] in OPENING) - (words[at] in _CLOSING)
        if depth <= 0:
            return at
    return len(words) - 1


def includes(source: str) -> list[Include]:
    """List a source's `#include` directives, except those inside comments and literals.

    Conditions are not evaluated, and a header that is named by a macro is left out.
    """
    found, line, reached = [], 1, 0
    for token in _TOKEN.finditer(source, 0, source.rfind("#") + 1):
        if token[0] == "#" and (match := _INCLUDE.match(source, token.start())):
            line, reached = line + source.count("\n", reached, token.start()), token.start()
            group = "quoted" if match["quoted"] else "angled"
            found.append(Include(match[group], group == "quoted", line, match.span(group)))
    return found


def included_names(sources: Iterable[bytes]) -> set[str]:
    """List the names, without their folders, of the files that some sources include."""
    return {basename(each.name) for source in sources for each in includes(decode(source))}


def files_ending_in(path: str, files: Iterable[str]) -> list[str]:
    """List the files that a relative path, as in an include, could name from some folder."""
    ending = re.sub(r"^(\.\.?/)*", "/", path, count=1)
    return [name for name in files if f"/{name}".endswith(ending)]


def function_name(signature: str) -> str:
    """Reduce a demangled signature to the name, without types, template arguments or parameters."""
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


def without_comments(source: str, *, strings_too: bool = False) -> str:
    """Blank each comment of a source, so that lines and columns stay where they were."""

    def blanked(match: re.Match[str]) -> str:
        is_blanked = match["comment"] or (strings_too and '"' in match[0])
        return re.sub(r".", " ", match[0]) if is_blanked else match[0]

    return _TOKEN.sub(blanked, source)


def has_main(source: str) -> bool:
    return bool(re.search(r"(?<!: : )(?<!\. )(?<!- > )\b(w|_t)?main \(", spaced_code(source)))
