"""Tell from a source's tokens how a local variable is used."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from grader.cpp import syntax
from grader.cpp.tracing.loops import loops_around
from grader.cpp.tracing.read_calls import ReadCall, reads_in

_TAKES_A_STRING = r"\b(?:f?puts|str(?:len|cpy|n?cat|n?cmp|r?chr|str|to\w+)|ato[ifl]|string)"
_AS_A_STRING = re.compile(
    rf'(?:"%s"|{_TAKES_A_STRING} (?:\w+ )?\()(?:[^;]{{0,200}},)? @ [,)]'
    r"|< < @ [<;]"
    r"|(?:while \(|;|&) @ \[ [^;\]]{1,40} \] (?:! = (?:'\\0'|0) )?[;)&]"
)
_ENDS_A_STRING = re.compile(
    r"@ \[ [^;]{1,40}? \] = (?:'\\0'|0|NULL) [;,]|\b(?:strn?(?:cpy|cat)|sn?printf|mem\w+) \( @"
)
_ELEMENT = r"@ (?:\[ [^;=]{1,60}? \] )*"
_STEPPED = re.compile(rf"{_ELEMENT}(?:\+ \+|- -|[-+|^] =)|(?:\+ \+|- -) (?:\w+ \. )?@")
_ASSIGNED = re.compile(rf"{_ELEMENT}= (?!=)([^;]{{0,200}}) ;")
_TALLY_VALUE = re.compile(r"(?:- )?[\d. ]+|true|false|[A-Z_]{2,}|(?!.*(?:\?|min|max)).*@.*")


@dataclass(frozen=True)
class Uses:
    """These are the uses of a name, from the line that declares it to the end of its block."""

    source: str
    name: str
    line: int
    """With 0 here the name is a member's, and its uses in the whole source count."""

    @cached_property
    def _scope(self) -> tuple[int, tuple[str, ...]]:
        """Return the index of the token after the declared name, and the tokens from there."""
        if not self.line:
            return 0, (*syntax.tokens(self.source), "")
        numbered = list(syntax.numbered_tokens(self.source))
        declared = (self.line, self.name)
        start = numbered.index(declared) + 1 if declared in numbered else len(numbered)
        words = ("{", *(word for _, word in numbered[start:]))
        return start, (*words[1 : syntax.closing(words, 0) + 1], "")

    @cached_property
    def _code(self) -> str:
        """Return the block's code, with the name as `@` and each string cut down to any `%s`."""
        # `scanf` adds the terminator itself, so its `%s` says nothing of how a string is used.
        words = ("@" if word == self.name else word for word in self._scope[1])
        code = " ".join(_format(word) if word.startswith('"') else word for word in words)
        if not self.line:
            code = re.sub(r"\b(?:\w+ (?:\[ [^][]* \] )?(?:\.|- >) ){1,4}@", "@", code)
        return code.replace('scanf ( "%s"', 'scanf ( ""')

    def come_before(self, read: ReadCall) -> bool:
        """Tell whether the name appears between its declaration and a read."""
        start, words = self._scope
        return self.name in words[: max(read.start - start, 0)]

    def include(self, read: ReadCall) -> bool:
        """Tell whether a read lies between the declaration and the end of its block."""
        start, words = self._scope
        return start <= read.start < start + len(words)

    def keep_an_extreme(self) -> bool:
        """Tell whether it is given a value only if that is larger, or smaller, than its own."""
        return bool(
            re.search(r"@ [<>] (?:= )?(\D[^;@]{0,80}?) \) (?:\{ )?@ = \1 ;", self._code)
            or re.search(r"\( (\D[^;@]{0,80}?) [<>] (?:= )?@ \) (?:\{ )?@ = \1 ;", self._code)
            or re.search(r"@ = [^;?]{0,80}[<>][^;?]{0,80}\? (?:@ :|[^;]{1,80} : @ ;)", self._code)
            or re.search(r"@ = (?:std : : )?f?(?:min|max) \([^;]{0,80}@", self._code)
        )

    def are_a_tally(self) -> bool:
        """Tell whether it is only ever added to, as a sum is, or set to constants, as a flag is."""
        return _is_a_tally(self._code)

    def begin_by_appending(self) -> bool:
        """Tell whether the first use is `strcat`, which looks for the end of what is there."""
        return bool(re.match(r"[^@]*\bstrn?cat \( @", self._code))

    def append(self) -> bool:
        return bool(re.search(r"\bstrn?cat \( @", self._code))

    def need_a_terminator(self) -> bool:
        """Tell whether it is printed, measured or walked through as a string."""
        return bool(_AS_A_STRING.search(self._code))

    def store_no_terminator(self) -> bool:
        """Tell whether it is filled a character at a time, and nothing could end its text."""
        may_end = _ENDS_A_STRING.search(self._code) or self._is_read_whole()
        return bool(re.search(r"@ \[ [^;]{1,40}? \] = (?!=)", self._code)) and not may_end

    def _is_read_whole(self) -> bool:
        return any(
            i[-1:] == (self.name,) for read, _ in reads_in(self._scope[1]) for i in read.items
        )

    def are_declared_once(self) -> bool:
        """Tell whether the declaration is reached only once in a call, being in no loop's body."""
        loops = loops_around(self.source, [self.line])
        text = "".join(self.source.split("\n")[self.line - 1 : self.line])
        is_in_head = re.search(rf"\bfor *\([^;]*\b{re.escape(self.name)}\b", text)
        return len(loops) == (1 if is_in_head else 0)


def is_a_tally_member(sources: Iterable[str], member: str) -> bool:
    """Tell whether a member is only ever added to or set to constants, in any of the sources."""
    words = (word for source in sources for word in syntax.tokens(source))
    return _is_a_tally(" ".join("@" if word == member else word for word in words))


def _is_a_tally(code: str) -> bool:
    values = _ASSIGNED.findall(code)
    return bool(values or _STEPPED.search(code)) and all(map(_TALLY_VALUE.fullmatch, values))


def _format(literal: str) -> str:
    return '"%s"' if re.search(r"%-?\d*s", literal) else '""'
