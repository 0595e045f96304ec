"""A failed build is its own student's affair, or a person's, and never a classmate's."""

from dataclasses import replace

import pytest

from grader.assignment.load import load_assignment
from grader.grading import batch
from tests.support import grade, queens

FLAGS = "CXXFLAGS += -Wall -Werror -std=c++11\n"
MAIN = '#include <cstdio>\n#include "half.h"\nint main() { std::printf("%d\\n", half(6)); }\n'
DECLARED = "int half(int);\n"
DEFINED = "int half(int n) { return n / 2; }\n"
THREE_FILES = {"main.cpp": MAIN, "half.h": DECLARED, "half.cpp": DEFINED}
TEMPLATE = {
    "half.h": 'template <class T> T half(T);\n#include "half.cpp"\n',
    "half.cpp": "template <class T> T half(T n) { return n / 2; }\n",
}
UNITS = ("main.cpp", "half.cpp")
OBJECTS = "main: main.o half.o\n\t$(CXX) -o $@ $^\n"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(batch, "RETRY_PAUSE_SECONDS", 0)


@pytest.fixture
def halving(tmp_path):
    (tmp_path / "Makefile").write_text(FLAGS)
    (tmp_path / "assignment.toml").write_text(
        'format_version = 1\n[build]\nsources = ["main.cpp"]\n'
        '[[cases]]\nname = "six"\nexpected = "3\\n"\npoints = 1\n'
    )

    def assignment(rules, sources, provided=()):
        return replace(
            load_assignment(tmp_path),
            makefile=FLAGS + rules,
            sources=sources,
            provided={name: text.encode() for name, text in dict(provided).items()},
        )

    return assignment


def with_typo(files):
    return {name: text.replace("/ 2;", "/ 2") for name, text in files.items()}


def verdicts(sources, sandbox, assignment):
    results = grade(sources, sandbox, assignment, jobs=1, read_cache=False)
    return [(result.status, *result.codes) for result in results.values()]


@pytest.mark.parametrize(
    ("rules", "sources", "driver", "files"),
    [
        (OBJECTS + "main.o half.o: half.h\n", UNITS, False, THREE_FILES),
        (OBJECTS + "%.o: %.cpp half.h\n\t$(CXX) -c $<\n", UNITS, False, THREE_FILES),
        ("main: $(wildcard *.cpp)\n", ("main.cpp",), False, THREE_FILES),
        ("main: $(wildcard *.cpp) half.h\n", ("half.cpp",), True, THREE_FILES),
        (OBJECTS + "main.o: half.h\n", ("half.cpp",), True, THREE_FILES),
        ("main: half.h\n", ("half.h",), True, {"half.h": "inline " + DEFINED}),
        ("", ("half.h", "half.cpp"), True, TEMPLATE),
        ("", ("main.cpp", "half.h", "half.cpp"), False, {"main.cpp": MAIN, **TEMPLATE}),
    ],
)
def test_a_typo_costs_its_author_and_nobody_else(rules, sources, driver, files, halving, local):
    assignment = halving(rules, sources, {"main.cpp": MAIN} if driver else {})
    found = verdicts({"ann": with_typo(files), "ben": files}, local, assignment)
    assert found == [("failed", "compile-error"), ("passed",)]


def test_a_source_beside_a_provided_header_of_its_name_is_built(halving, local):
    assignment = halving("main: $(wildcard *.cpp)\n", ("main.cpp",), {"half.h": DECLARED})
    assert verdicts({"ann": THREE_FILES}, local, assignment) == [("passed",)]


def test_a_header_that_only_the_makefile_asks_for_goes_to_review(halving, local):
    files = {"main.cpp": MAIN.replace('#include "half.h"\n', DECLARED), "half.cpp": DEFINED}
    result = grade({"ann": files}, local, halving(OBJECTS + "main.o: half.h\n", UNITS))["ann"]
    assert (result.status, result.codes) == ("review", ("source-missing",))
    assert "needs half.h" in result.findings[0].message


def test_a_source_that_the_makefile_forgets_goes_to_review(halving, local):
    result = grade({"ann": THREE_FILES}, local, halving("", UNITS))["ann"]
    assert result.status == "review"
    assert "does not build half.cpp" in result.findings[0].detail[-1]


def test_a_classmate_vouches_for_a_makefile_that_needs_real_work(halving, local):
    assignment = halving("main: main.cpp half.cpp\n\tgrep 2 half.cpp\n\t$(CXX) $^ -o $@\n", UNITS)
    work = {"ann": with_typo(THREE_FILES), "ben": THREE_FILES, "cy": THREE_FILES | {"half.cpp": ""}}
    assert verdicts(work, local, assignment) == [
        ("failed", "compile-error"),
        ("passed",),
        ("review", "compile-error"),
    ]


def test_a_makefile_need_not_be_utf_8(halving, local):
    comment = b"# Jos\xe9\n".decode(errors="surrogateescape")
    assert verdicts({"ann": THREE_FILES}, local, halving(comment + OBJECTS, UNITS)) == [("passed",)]


IMITATIONS = {
    "line": '#line 1 "{}"\n#error\n',
    "line-zero": '#line 0 "{}"\n#include "absent.h"\n',
    "pragma": '#pragma message "\\n{}\\n"\nvoid absent(); int main() {{ absent(); }}\n',
    "assertion": 'static_assert(false, "\\n{}\\n");\n',
    "assembler": 'asm(".print \\"{}\\"\\n.error");\nint main() {{}}\n',
}
MESSAGES = {
    "g++: fatal error: Killed signal terminated program cc1plus": {"review", "failed"},
    "make: *** No rule to make target 'x.h'.  Stop.": {"failed"},
    "cc1plus: out of memory allocating 8 bytes": {"failed"},
    "as: No space left on device": {"failed"},
    "g++: internal compiler error: Segmentation fault": {"failed"},
}


@pytest.mark.parametrize("message", MESSAGES)
def test_a_source_that_imitates_the_toolchain_gets_a_compile_error(message, local):
    sources = {name: text.format(message) for name, text in IMITATIONS.items()}
    results = grade({**sources, "right": queens()}, local)
    assert results.pop("right").score == 10
    for result in results.values():
        assert set(result.codes) == {"compile-error"}, result
        assert result.status in MESSAGES[message], result


def test_a_compiler_that_is_killed_once_costs_nothing(local, empty_cache, monkeypatch):
    collect, spoilt = batch.collect, []

    def killed_once(files, plan, *rest):
        if not spoilt:
            spoilt.append(files)
            makefile = "CXXFLAGS = -wrapper sh,-c,'kill -9 $$$$'\n"
            plan = replace(plan, assignment=replace(plan.assignment, makefile=makefile))
        return collect(files, plan, *rest)

    monkeypatch.setattr(batch, "collect", killed_once)
    assert grade({"ann": queens()}, local, cache=empty_cache)["ann"].score == 10
    assert spoilt
