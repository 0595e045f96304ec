"""Reading a framework's XML. It may be cut short, and a student's code may have written it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

# From the root on, so that no entity is ever declared.
_ROOT = re.compile(r"<[A-Za-z]\w*[\s>]")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CATCH_ESCAPES = re.compile(r"(?:&#xFFFFFF[89A-F][\dA-F];?)+|&#x(?:7F|[01][\dA-F]|[1-8EF])?;?")
_GTEST_PLACE = re.compile(r"(?:(.*):(\d{1,9})|unknown file)(?:: Failure)?\n")
_GTEST_PRINTED = re.compile(
    r"^(?:\S+:\d+|unknown file): Failure\n(?:(?!\S+:\d+: Failure|\[).*\n){1,20}", re.M
)
_GTEST_THROWN = re.compile(
    r'(?:C\+\+ exception with description "(.*)"|Unknown C\+\+ exception) thrown in', re.S
)


@dataclass(frozen=True)
class Failure:
    file: str = ""
    line: int | None = None
    macro: str = ""
    """The macro names the assertion, such as CHECK. GoogleTest does not give it."""
    expression: str = ""
    values: str = ""
    thrown: str | None = None
    said: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    """The failure lies in these sections, or the test was given this type or value."""


@dataclass
class TestReport:
    ran: int = 0
    passed: int = 0
    skipped: int = 0
    failures: list[Failure] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def read_report(
    framework: str, data: bytes | None, printed: bytes, failed: bool
) -> TestReport | None:
    """Read a run's report, if there is one.

    GoogleTest writes its own only at the end, and leaves out a failure in a suite's set-up. But
    it prints each failure.
    """
    events = list(xml_events(data))
    if framework != "gtest":
        return _of_catch_or_doctest(events) if events else None
    report = _of_gtest(events) if events else None
    found = _GTEST_PRINTED.findall(printed.decode(errors="replace")) if failed else []
    if found and not (report and report.failures):
        within = ("in the set-up or tear-down",) if report else ()
        return TestReport(ran=1, failures=[_gtest_failure(each, within) for each in found])
    return report


def xml_events(data: bytes | None) -> Iterator[tuple[str, Element]]:
    """Yield the start and the end of each element, as far as a report can be read."""
    text = (data or b"").decode(errors="replace")
    if root := _ROOT.search(text):
        parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
        with suppress(ParseError):
            text = text[root.start() :]
            parser.feed(_NOT_XML.sub("?", _mended(text) if text.startswith("<Catch") else text))
            yield from cast(Iterator[tuple[str, Element]], parser.read_events())


def _mended(text: str) -> str:
    """Make XML of what Catch wrote before 1.7, which escaped bytes wrongly or not at all."""
    return _CATCH_ESCAPES.sub(_unescaped, text.replace("]]>", "]]&gt;"))


def _unescaped(escapes: re.Match[str]) -> str:
    high = bytes.fromhex("".join(re.findall(r"xFFFFFF(..)", escapes[0])))
    return high.decode(errors="replace") or "?"


def _of_catch_or_doctest(events: Iterable[tuple[str, Element]]) -> TestReport:
    report = TestReport()
    opened: list[Element] = []
    notes: list[str] = []
    for event, element in events:
        tag, get = element.tag, element.get
        if event == "start":
            opened.append(element)
            if tag == "TestCase" and get("skipped") != "true":
                report.ran += 1
                report.names.add(get("name", "").strip())
            report.skipped += tag == "Skip"
            report.passed += (tag, get("success")) == ("OverallResult", "true")
            if tag == "OverallResultsTestCases" and get("failures") == "0":
                report.passed = report.ran
            continue
        opened.pop()
        if not opened or opened[-1].tag not in ("TestCase", "Section", "SubCase"):
            continue
        if tag == "Info":
            notes.append(_text(element))
        elif _is_failure(element):
            report.failures.append(_failure(element, notes, opened))
            notes = []
    return report


def _is_failure(element: Element) -> bool:
    """Say whether an element is a failure. A crash is left to how the program ended."""
    if element.get("crash") == "true" or element.find("FatalErrorCondition") is not None:
        return False
    if element.tag == "Expression":
        return element.get("success") == "false" and not element.get("type", "").startswith("WARN")
    is_error = element.tag == "Message" and "ERROR" in element.get("type", "")
    return is_error or element.tag in ("Exception", "Failure")


def _failure(element: Element, notes: list[str], opened: list[Element]) -> Failure:
    thrown = element if element.tag == "Exception" else element.find("Exception")
    expression = _text(element.find("Original"))
    said = [*notes, *(_text(each) for each in element if each.tag in ("Info", "Text"))]
    said += [f"expected: {_text(each)}" for each in element if each.tag.startswith("ExpectedExc")]
    if element.tag == "Failure":
        said.append(_text(element))
    names = [each.get("name", "") for each in opened if each.tag in ("Section", "SubCase")]
    test = next((each.get("name", "") for each in opened if each.tag == "TestCase"), "")
    instance = re.search(r"@\d+@(?: - )?(.+)", test)
    line = element.get("line", "")
    return Failure(
        element.get("filename", ""),
        int(line) if re.fullmatch(r"[0-9]{1,9}", line) else None,
        element.get("type", "") if element.tag == "Expression" else "",
        "" if expression.startswith("{Unknown expression") else expression,
        _text(element.find("Expanded")) if thrown is None else "",
        None if thrown is None else _text(thrown),
        tuple(filter(None, said)),
        (*([f"with {instance[1]}"] if instance else []), *(f'in "{n.strip()}"' for n in names)),
    )


def _of_gtest(events: Iterable[tuple[str, Element]]) -> TestReport:
    report = TestReport()
    for event, test in events:
        if (event, test.tag) == ("end", "testcase") and test.get("status", "run") == "run":
            given = filter(None, (test.get("type_param"), test.get("value_param")))
            within = tuple(f"with {each}" for each in given)
            failures = [_gtest_failure(e.get("message", ""), within) for e in test.iter("failure")]
            report.ran += 1
            report.names.add(gtest_name(test.get("classname", ""), test))
            report.skipped += test.get("result") == "skipped"
            report.passed += not failures
            report.failures += failures
    return report


def gtest_name(group: str, test: Element) -> str:
    """Name a test as it is written, not as Prefix/Group.name/0 or Prefix/Group/0.name."""
    plain = group.split("/")[-2 if test.get("type_param") and "/" in group else -1]
    return f"{plain}.{test.get('name', '').partition('/')[0]}"


def _gtest_failure(message: str, within: tuple[str, ...]) -> Failure:
    place = _GTEST_PLACE.match(message)
    file, line = place.groups() if place else (None, None)
    words = message[place.end() if place else 0 :]
    if thrown := _GTEST_THROWN.match(words):
        return Failure(thrown=thrown[1] or "unknown exception", within=within)
    said = tuple(filter(str.strip, words.split("\n")))
    return Failure(file or "", int(line) if line else None, said=said, within=within)


def _text(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
