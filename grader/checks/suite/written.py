"""Finding where the tests of a target are written, with the help of its own preprocessor.

Each use of a macro that makes a test is renamed, so that it comes through unexpanded. So flags,
conditions and the instructor's own macros all have the effect that they have in the build.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.checks.suite.source import Edit, Source, Span, arguments
from grader.cpp import syntax
from grader.cpp.preprocessed import Line
from grader.files.decoding import read_text

# For each framework, the macros that make a test, and which of their arguments is its name.
_BY_NAME = {
    "catch2": (
        (r"TEST_CASE|SCENARIO|TEMPLATE_(PRODUCT_|LIST_)?TEST_CASE(_SIG)?", 0),
        (r"(TEMPLATE_(PRODUCT_|LIST_)?)?TEST_CASE_METHOD(_SIG)?|SCENARIO_METHOD", 1),
        (r"TEST_CASE_PERSISTENT_FIXTURE|METHOD_AS_TEST_CASE|REGISTER_TEST_CASE", 1),
    ),
    "doctest": (
        (r"(TEST_CASE|SCENARIO)(_CLASS|_TEMPLATE|_TEMPLATE_DEFINE)?", 0),
        (r"TEST_CASE_FIXTURE|SCENARIO_METHOD", 1),
    ),
    "gtest": ((r"TEST(_F|_P)?|TYPED_TEST(_P)?", 1),),
}
_PREFIX = re.compile(r"^(?:CATCH|DOCTEST|GTEST)_")
_GROUPING = re.compile(r"INSTANTIATE_(TYPED_)?TEST_(SUITE|CASE)_P|TEST_SUITE(_BEGIN|_END)?")
_ABOUT_A_MACRO = re.compile(r"\b(define|undef|ifn?def|defined)[\s(]*$")
_LITERAL = re.compile(r'(?:u8)?(?:R"([^(]*)\((.*)\)\1"|"(.*)")', re.S)
_LONGEST_CALL = 4000


@dataclass(frozen=True)
class Test:
    """A test counts once as it is written, however many sections, types or values it has."""

    name: str
    """The name is empty if only the built program can work it out."""
    macro: str
    file: str
    line: int
    span: Span
    name_end: int | None = None
    """Text can be added to the name at this offset, if the name is written with the test."""
    on: bool | None = True
    """The framework runs the test by default. With None, only the framework knows."""
    instances: tuple[tuple[str, int, int], ...] = ()
    """At these places GoogleTest is given the values that the test's whole group shares."""
    skips: bool = False
    """The framework lists the test but never runs it to its end."""
    label: str = ""
    """Our build adds this to a name by which the framework could not pick the test alone."""

    @property
    def place(self) -> tuple[str, Span, str]:
        return self.file, self.span, self.name

    @property
    def listed_as(self) -> str:
        return self.label or self.name


@dataclass(frozen=True)
class _Use:
    """A use is a call of one of the framework's macros, as the preprocessor left it."""

    macro: str
    arguments: list[list[str]]
    file: str
    line: int
    span: Span
    at: int | None
    """The macro has this index among its file's words, unless another macro expanded to it."""


def sites(framework: str, sources: Mapping[str, Source]) -> list[Edit]:
    """List the edits that rename each use of the framework's macros to a numbered marker."""
    edits: list[Edit] = []
    for file, source in sources.items():
        for token in syntax.lexemes(source.code):
            macro, (start, end) = _PREFIX.sub("", token[0]), token.span()
            is_known = _name_position(framework, macro) is not None or _GROUPING.fullmatch(macro)
            if is_known and not _ABOUT_A_MACRO.search(source.code[max(start - 20, 0) : start]):
                edits.append(Edit(file, start, end, f"GRADER_SITE_{len(edits)}"))
    return edits


def read_tests(
    framework: str,
    units: Iterable[Sequence[Line]],
    marked: Sequence[Edit],
    sources: Mapping[str, Source],
    is_catch_1: bool,
) -> list[Test]:
    """List the tests of preprocessed units, which were marked by the edits of `sites`."""
    tests: dict[object, Test] = {}
    instances: dict[str, list[tuple[str, int, int]]] = {}
    for lines in units:
        begun: bool | None = True
        suites: list[_Use] = []
        for use in _uses(lines, marked, sources):
            if use.macro.startswith("INSTANTIATE"):
                group = "".join(word for words in use.arguments[1:2] for word in words)
                instances.setdefault(group, []).append((use.file, *use.span))
            elif use.macro == "TEST_SUITE":
                suites.append(use)
            elif use.macro.startswith("TEST_SUITE_"):
                begun = _is_on(use.arguments[0])
            else:
                around = (s for s in suites if s.file == use.file and use.span[1] <= s.span[1])
                test = _test(framework, use, sources[use.file], is_catch_1)
                switches = {test.on, begun, *(_is_on(suite.arguments[0]) for suite in around)}
                on = False if False in switches else None if None in switches else True
                tests[test.place] = replace(test, on=on)
    return [
        replace(test, instances=tuple(instances.get(test.name.partition(".")[0], ())))
        for test in tests.values()
    ]


def _uses(
    lines: Sequence[Line], marked: Sequence[Edit], sources: Mapping[str, Source]
) -> Iterator[_Use]:
    macros = {found[1] for line in lines if (found := re.match(r"#define (\w+)", line.text))}
    own = [line for line in lines if line.file in sources and not line.text.startswith("#")]
    for number, line in enumerate(own):
        for marker in re.finditer(r"\bGRADER_SITE_(\d+)\b", line.text):
            following = (each.text for each in own[number + 1 : number + 100])
            words = syntax.tokens(" ".join((line.text[marker.end() :], *following))[:_LONGEST_CALL])
            if words[:1] != ["("]:
                continue
            site, source = marked[int(marker[1])], sources[line.file]
            macro = _PREFIX.sub("", sources[site.file].text[site.start : site.end])
            at = source.at_offset(site.start) if site.file == line.file else None
            span = source.line_span(line.number, macros) if at is None else source.call_span(at)
            given = [words[each.start : each.stop] for each in arguments(words, 0)]
            yield _Use(macro, given, line.file, line.number, span, at)


def _name_position(framework: str, macro: str) -> int | None:
    known = _BY_NAME[framework]
    return next((position for pattern, position in known if re.fullmatch(pattern, macro)), None)


def _test(framework: str, use: _Use, source: Source, is_catch_1: bool) -> Test:
    position = _name_position(framework, use.macro) or 0
    body = source.code[use.span[0] : use.span[1]]
    skips = bool(re.match(r"[^{]*\{\s*(GTEST_|CATCH_)?SKIP\s*\(", body))
    test = Test("", use.macro, use.file, use.line, use.span, skips=skips)
    if framework == "gtest":
        name = ".".join(map("".join, use.arguments[:2]))
        return replace(test, name=name, skips=skips or bool(re.search(r"(^|\.)DISABLED_", name)))
    words, tags = [*use.arguments, [], [], []][position : position + 2]
    named = words[: [*words, "*"].index("*")]  # doctest's decorators follow a `*`
    if not (all(map(_LITERAL.fullmatch, named)) and (name := _text(named)).strip()):
        return replace(test, on=None)
    on = not re.search(r"\[(\.|!hide\]|!benchmark\])", _text(tags), re.I) and _is_on(words)
    if is_catch_1 and (name.startswith("./") or "[hide]" in _text(tags)):
        on = False
    if use.at is not None and source.words[use.at + 1] == "(":
        written = [*arguments(source.words, use.at + 1), range(0)][position:][0]
        last = next((at for at in written if source.words[at] == "*"), written.stop) - 1
        test = replace(test, name_end=source.end(last) if written else None)
    return replace(test, name=f"Scenario: {name}" if "SCENARIO" in use.macro else name, on=on)


def _is_on(words: Sequence[str]) -> bool | None:
    """Read doctest's `skip` among some decorators, where its argument is plain."""
    skip = re.search(r"\bskip\((.*?)\)", "".join(word for word in words if '"' not in word))
    return {"": False, "true": False, "false": True}.get(skip[1]) if skip else True


def _text(words: Sequence[str]) -> str:
    """Return what some string literals hold."""
    literals = filter(None, map(_LITERAL.fullmatch, words))
    parts = (_bytes(each[2]) if each[3] is None else _unescaped(each[3]) for each in literals)
    return read_text(b"".join(parts))


def _unescaped(text: str) -> bytes:
    def meaning(escape: re.Match[bytes]) -> bytes:
        if not re.match(rb"[abfnrtv0-7\n]|[xuU]..", escape[1]):
            return escape[1]
        character = escape[0].decode("unicode_escape", "replace")
        return character.encode("utf-8" if escape[1][0] in b"uU" else "latin-1", "replace")

    return re.sub(rb"(?s)\\(x\w\w|u\w{4}|U\w{8}|[0-7]{1,3}|.)", meaning, _bytes(text))


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
