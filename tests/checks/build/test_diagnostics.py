"""Compiler messages become findings that a beginner can act on."""

import os
import random
import subprocess

import pytest

from grader.checks.build.diagnostics import diagnose
from grader.reports.findings import finding_lines


@pytest.fixture
def build(tmp_path):
    """Build with the real make and g++, and explain the failure."""

    def build(source, *, standard="c++11", code="compile-error", headers=None, given=None):
        sources = {"queens.cpp": source, **(headers or {}), **(given or {})}
        for name, text in sources.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        made = subprocess.run(
            ["make", "queens", f"CXXFLAGS=-Wall -Werror -std={standard}"],
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], "LC_ALL": "C"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert made.returncode != 0
        return diagnose(code, made.stdout.decode(errors="replace"), sources, given or ()).findings

    return build


def in_main(*lines):
    return "\n".join(["int main() {", *lines, "}", ""])


def underlined(finding):
    return finding.excerpt.text[finding.excerpt.start :][: finding.excerpt.width]


# fmt: off
MISTAKES = {
    "unused variable": (in_main("int n;"), 2, "`n` is never used", "remove it"),
    "set but unused": (in_main("int n;", "n = 1;"), 2, "never read", "remove it"),
    "unused function": ("static void f() {}\n" + in_main(), 1, "`f` is never called", "call it"),
    "signs": ("bool f(int i, unsigned n) { return i < n; }", 1, "unsigned", "cast"),
    "no return": ("int f(int n) {\nif (n) return 1;\n}", 3, "without returning", "no other"),
    "uninitialised": (in_main("int n;", "return n;"), 3, "before it has a value", "assign"),
    "indentation": ("void f(int& n) {\n  if (n)\n    n++;\n    n++;\n}", 2, "`if`", "braces"),
    "assignment": ("void f(int n) { if (n = 8) {} }", 1, "assigns", "`==`"),
    "auto return": ("auto f() { return 1; }", 1, "needs C++14", "name the type"),
    "digit separator": (in_main("int n = 1'000;", "return n;"), 2, "needs C++14", "leave"),
    "newer library": (in_main("auto p = std::make_unique<int>(1);"), 2, "C++14", "unique_ptr"),
    "no include": (in_main("vector<int> v(1);", "return v[0];"), 2, "<vector>", "std::vector"),
    "no C include": (in_main('printf("a");'), 2, "<cstdio>", "#include <cstdio>"),
    "no std": ("#include <utility>\nvoid f(pair<int, int> p) {}", 2, "`std::`", "std::pair"),
    "misspelt": (in_main("int count = 0;", "return cuont;"), 3, "`cuont`", "mean `count`"),
    "capitals": (in_main("Printf(0);"), 2, "`Printf`", "mean `printf`"),
    "own name like the library's": (in_main("count++;"), 2, "not been declared", "type"),
    "declared later": (in_main("show();") + "void show() {}", 2, "on line 4", "prototype"),
    "out of scope": (in_main("for (int i = 0; ; i++) {}", "return i;"), 3, "line 2", "visible"),
    "semicolon": (in_main("int a = 1 // one", "", "int b = a;", "return b;"), 2, "`;`", "add"),
    "class semicolon": ("struct A { int a; }\n" + in_main(), 1, "`;`", "add"),
    "inner brace": ("void f() {\nif (1) {\n}\n" + in_main(), 4, "more `{`", "`}`"),
    "last brace": ("int main() {\nreturn 0;\n", 1, "never ends", "`{`"),
    "extra brace": (in_main("int n = 0;", "n++; }", "n = 2;", "return n;"), 4, "more `}`", "`}`"),
    "open quote": (in_main('const char* s = "a;', "return *s;"), 2, "never closed", "same line"),
    "windows.h": ("#include <Windows.h>", 1, "only on Windows", "remove"),
    "conio.h": ("#include <conio.h>", 1, "only on Windows", "getch"),
    "xlocale.h": ("#include <xlocale.h>", 1, "macOS", "editor"),
    "macOS's types": ("#include <sys/_types/_size_t.h>", 1, "macOS", "remove"),
    "libc++'s parts": ("#include <__algorithm/sort.h>", 1, "macOS", "remove"),
    "own header like macOS's": ('#include "_types.h"', 1, "not found", "hand it in"),
    "stdafx.h": ('#include "stdafx.h"', 1, "Visual Studio", "remove"),
    "iostream.h": ("#include <iostream.h>", 1, "not found", "<iostream>"),
    "own header": ('#include "board.h"', 1, "board.h", "hand it in"),
    "void main": ("void main() {}", 1, "must return `int`", "in place of `void`"),
    "no main": ("int Main() { return 0; }", None, "no `main`", "lower case"),
    "no body": ("void f(int);\n" + in_main("f(1);", "f(2);"), 1, "never defined", "body"),
    "curly quotes": (in_main("const char* s = “a é”;", "return *s;"), 2, "curly quote", '(")'),
    "dash": (in_main("return 2 – 1;"), 2, "dash", "minus"),
    "no-break space": (in_main("int\u00a0n = 1;", "return n;"), 2, "no-break", "ordinary"),
    "binary": ("\x7fELF\x02\x01\0\0@@\n\x10", 1, "not text", "compiled program"),
    "open dimensions": ("void f(int b[][]) {\nb[0][0] = 1;\n}", 1, "second dimension", "[][SIZE]"),
    "int**": ("void f(int**);\n" + in_main("int b[8][8];", "f(b);"), 4, "2-D array", "[][SIZE]"),
}
# fmt: on


@pytest.mark.parametrize(("source", "line", "message", "hint"), MISTAKES.values(), ids=MISTAKES)
def test_one_mistake_is_one_finding_with_its_line_and_a_hint(build, source, line, message, hint):
    (finding,) = build(source)
    assert finding.line == line
    assert message in finding.message
    assert hint in finding.hint
    shown = finding_lines(finding)
    assert max(map(len, shown)) <= 80
    assert "/tmp" not in "".join(shown)


STD = "using namespace std;\n"
GRID = "void f(int b[8][8], int row) {}\nint b[8][8];\n"
# fmt: off
NEWER = {
    "using": ("#include <optional>\nusing std::optional;\noptional<int> a;", "optional", 17),
    "opened": ("#include <optional>\n" + STD + "optional<int> a = nullopt;", "optional", 17),
    "parameter": (STD + "int f(string_view s);\n" + in_main('f("a");'), "string_view", 17),
    "alias": ("#include <filesystem>\nnamespace fs = std::filesystem;\nfs::path p;", "filesys", 17),
    "nested": ("#include <filesystem>\n" + in_main('std::filesystem::exists("a");'), "filesys", 17),
    "call": ("#include <numeric>\n" + STD + in_main("return gcd(4, 6);"), "gcd", 17),
    "deduced": ("#include <utility>\n" + in_main("std::pair p{1, 2};"), "`<...>`", 17),
    "if constexpr": (in_main("if constexpr (true) return 1;"), "`if constexpr`", 17),
    "inline": ("inline int n = 1;\n" + in_main(), "`inline`", 17),
    "functor": ("#include <functional>\nstd::greater<> g;", "`<>`", 14),
    "member": ("#include <set>\n" + in_main("std::set<int>().contains(1);"), "contains", 20),
    "ranges": ("#include <utility>\n" + STD + in_main("ranges::sort(1);"), "ranges", 20),
    "concept": ("template <class T> concept C = true;", "concept", 20),
    "spaceship": (in_main("return (1 <=> 2) < 0;"), "<=>", 20),
}
WINDOWS = {
    "header": "#include <winsock2.h>",
    "safe function": in_main("char a[4];", 'strcpy_s(a, 4, "a");'),
    "type": in_main("__int64 n = 0;", "return n;"),
    "console": in_main("HANDLE out = GetStdHandle(1);"),
    "entry": "int _tmain() { return 0; }",
}
# The source, what it must be told, and the cause that its words also fit.
LOOKALIKES = {
    "missing argument": (GRID + in_main("f(1);"), "too few", "[ ]"),
    "swapped arguments": (GRID + in_main("f(1, b);"), "order", "[ ]"),
    "one element": (GRID + in_main("f(b[0][0], 1);"), "without `[ ]`", "order"),
    "missing comma": (GRID + in_main("f(b 1);"), "`,`", "`)` is missing"),
    "open condition": (in_main("if (1 > 0 return 1;"), "`)` is missing", "`;`"),
    "bare return": ("void f() {\nreturn\n}", "`;` is missing", "primary"),
    "no element type": ("#include <vector>\nstd::vector v;", "`<...>`", "C++17"),
    "no such member": ("#include <vector>\nint n = std::vector<int>().contains(1);", "no", "C++"),
    "own print": ("#include <utility>\n" + STD + in_main("print(1);"), "declared", "C++"),
    "own constant": (in_main("return MAX;"), "declared", "`max`"),
    "own list.h": ('#include "list.h"', "hand it in", "<list>"),
    "own process.h": ('#include "process.h"', "hand it in", "Windows"),
    "global statement": ("int n;\nn = 1;\n" + in_main(), "inside a function", "too many"),
    "nested function": (in_main("void f() {}"), "outside the other", "missing"),
    "no opening brace": ("int main()\nint n;\n}", "`{`", "every statement"),
    "own ambiguity": ("namespace a { int n; }\nint n;\nusing namespace a;\nint m = n;",
                      "ambiguous", "library"),
}
# fmt: on


@pytest.mark.parametrize(("source", "what", "year"), NEWER.values(), ids=NEWER)
def test_newer_cpp_is_named_with_its_standard_however_it_is_spelt(build, source, what, year):
    (finding,) = build(source)
    assert what in finding.message
    assert finding.message.endswith(f"needs C++{year}, but this assignment is built as C++11")


def test_a_name_that_the_standard_has_only_lacks_its_header(build):
    (finding,) = build(in_main("return std::gcd(4, 6);"), standard="c++17")
    assert finding.message == "`gcd` needs the header <numeric>"


@pytest.mark.parametrize("source", WINDOWS.values(), ids=WINDOWS)
def test_what_only_windows_has_is_called_so(build, source):
    (finding,) = build(source)
    assert finding.message.endswith("exists only on Windows")
    assert finding.line


@pytest.mark.parametrize(("source", "told", "not_told"), LOOKALIKES.values(), ids=LOOKALIKES)
def test_a_cause_is_named_only_if_the_evidence_singles_it_out(build, source, told, not_told):
    (finding,) = build(source)
    assert told in f"{finding.message} {finding.hint}"
    assert not_told not in f"{finding.message} {finding.hint}"


@pytest.mark.parametrize(
    ("rule", "top"),
    [
        ("queens: queens.cpp driver.cpp", ""),
        ("queens: queens.o driver.o", ""),
        ("queens: driver.cpp queens.cpp\n\t$(CXX) -g $^ -o $@", ""),
        ("queens: driver.cpp\n\t$(CXX) $< -o $@", '#include "queens.cpp"\n'),
    ],
    ids=["together", "objects", "debug", "included"],
)
@pytest.mark.parametrize("parameters", ["", "int, char**"])
def test_a_main_beside_the_providers_is_shown_and_the_driver_named(build, rule, top, parameters):
    given = {"Makefile": rule, "another.cpp": in_main(), "driver.cpp": top + in_main()}
    (finding,) = build(f"// int main()\nint main({parameters}) {{}}\n", given=given)
    assert (finding.file, finding.line, underlined(finding)) == ("queens.cpp", 2, "main")
    assert "the provided driver.cpp already has one" in finding.message


def test_two_mains_of_the_students_own_blame_no_driver(build):
    files = {"Makefile": "queens: queens.cpp old.cpp", "old.cpp": in_main()}
    (finding,) = build(in_main(), headers=files)
    assert finding.file == "old.cpp"
    assert finding.message == "this is a second `main`; the first is in queens.cpp on line 1"


@pytest.mark.parametrize("line", ["#error {}", 'static_assert(false, "{}");'])
def test_a_sources_own_words_are_not_taken_for_a_missing_header(build, line):
    (finding,) = build(line.format("a.h: No such file or directory"))
    assert finding.message.endswith("a.h: No such file or directory")


def test_what_a_student_reads(build):
    source = in_main("    int spare;", "    int other;")
    (finding,) = build(source, code="compile-warning")
    assert finding.count == 2
    assert finding_lines(finding) == [
        "compile-warning: the variables `spare` and `other` are never used",
        "  queens.cpp line 2, column 9",
        "  | int spare;",
        "  |     ^^^^^",
        "  | compiler warning: unused variable 'spare'",
        "  | likewise on line 3",
        "  hint: remove them, or use them where you meant to",
    ]


def test_columns_count_characters_after_tabs_and_wide_letters(build):
    line = "\t\t/* 女王 é */\tint spare;"
    (finding,) = build(in_main(line))
    assert finding.column == line.index("spare") + 1
    assert underlined(finding) == "spare"


def test_a_missing_semicolon_is_shown_where_it_belongs(build):
    (finding,) = build(in_main("  int a = 1  // one", "  return a;"))
    assert (finding.line, finding.column) == (2, 12)


def test_the_standard_is_read_from_the_command(build):
    source = "struct P { int a, b; };\n" + in_main("auto [a, b] = P{1, 2};", "return a + b;")
    (finding,) = build(source, standard="gnu++1y")
    assert finding.message.endswith("needs C++17, but this assignment is built as C++14")


def test_errors_come_before_promoted_warnings(build):
    first, second = build("void f() { int spare; }\n" + in_main("return nothing;"))
    assert "`nothing`" in first.message
    assert "`spare`" in second.message


def test_at_most_three_are_shown(build):
    findings = build(in_main(*(f"{name} = 1;" for name in "abcde")))
    assert [finding.line for finding in findings] == [2, 3, 4]


def test_an_error_inside_the_library_is_traced_to_the_students_line(build):
    source = "#include <set>\nstruct A {};\n" + in_main("std::set<A> s;", "s.insert(A());")
    (finding,) = build(source)
    assert (finding.file, finding.line) == ("queens.cpp", 5)


def test_an_error_in_the_students_header_is_shown_there(build):
    (finding,) = build('#include "board.h"\n' + in_main(), headers={"board.h": "\nInt size;\n"})
    assert (finding.file, finding.line, underlined(finding)) == ("board.h", 2, "Int")


def test_a_place_outside_the_sources_is_not_taken_for_a_line_of_output(build):
    (finding,) = build('#line 900 "other.cpp"\n' + in_main("return nothing;"))
    assert (finding.file, finding.line, finding.excerpt) == (None, None, None)


@pytest.mark.parametrize(
    "printed",
    [
        "queens.cpp:2:6: error: unused variable 'spare' [-Werror,-Wunused-variable]\n"
        "    2 |         int spare;\n1 error generated.\n",
        "queens.cpp:2:6: error: unused variable 'spare' [-Werror=unused-variable]\n"
        "    2 |  int spare;\n",
    ],
    ids=["clang", "g++ 9"],
)
def test_compilers_that_count_bytes_get_the_same_caret(printed):
    (finding,) = diagnose(
        "compile-warning", printed, {"queens.cpp": in_main("\tint spare;")}
    ).findings
    assert (finding.column, underlined(finding)) == (6, "spare")
    assert finding.message == "the variable `spare` is never used"


@pytest.mark.parametrize(
    "printed",
    [
        "/tmp/ccA1b2C3.o:queens.cpp:function main: error: undefined reference to 'show(int)'",
        "ld.lld: error: undefined symbol: show(int)",
        'Undefined symbols for architecture arm64:\n  "show(int)", referenced from:',
    ],
    ids=["gold", "lld", "macOS"],
)
def test_other_linkers_are_understood(printed):
    (finding,) = diagnose("compile-error", printed, {"queens.cpp": "void show(int);"}).findings
    assert (finding.message, finding.line) == ("`show` is declared but never defined", 1)


def test_unknown_output_is_passed_on_without_temporary_names():
    printed = "/var/tmp/ccXy12Zq.s: Assembler messages:\n\x1b[2Jodd\n"
    (finding,) = diagnose("compile-error", printed, {}).findings
    assert finding.detail == ("(temporary file): Assembler messages:", "\\e[2Jodd")


def test_any_text_gives_one_to_three_printable_findings():
    pieces = ["\nq.cpp:1:1: error: ", "\nq.cpp:2:999: note: ", "\nq.cpp:0:0: warning: ", "\x1b"]
    pieces += ["expected ';'", "stray '\\342'", "'x' was not declared", "'" * 600, "/" * 600]
    pieces += ["undefined reference to `", "to match this '{'", " -std=c++zz", "\udcff", "\n"]
    generator = random.Random(8)
    for _ in range(300):
        printed = "".join(generator.choices(pieces, k=generator.randrange(12)))
        findings = diagnose("compile-error", printed, {"q.cpp": "\x1b\tx\udcff\n"}).findings
        assert 1 <= len(findings) <= 3
        for finding in findings:
            assert "".join([finding.message, finding.hint, *finding.detail]).isprintable()
