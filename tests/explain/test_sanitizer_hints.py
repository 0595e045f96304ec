"""What is said of a sanitizer's report is true of the program at hand."""

import pytest

from grader.assignment.load import load_assignment
from grader.reports.feedback import result_text
from tests.checks.suite.suites import finding, missing, suite
from tests.support import QUEENS, grade, queens, unwrapped

pytestmark = pytest.mark.slow

C_TOP = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
OF_CPP = ("nullptr", "`new`", "delete", "C++", "push_back", "destructor", "long long")

# Each has the body of `main`, what its feedback says, and what that never says.
IN_C = {
    "no &": ('int n;\nscanf("%d", n);\nprintf("%d", n);', "write `&n`", "uninit|null"),
    "no & at a member": (
        "struct { int id; float all[2]; } s = {7, {0}}; int i, *p = &i;\n"
        'scanf("%d %d",\n s.id, p);',
        "write `&s.id`",
        "&p",
    ),
    "null pointer": ('int *p = 0;\nscanf("%d", p);', "test for NULL", "`&"),
    "namesake": ('int *p = 0; { int p = c; c = p; }\nscanf("%d", p);', "test for NULL", "`&"),
    "unset pointer": ("int *p;\n*p = 1;", "null or unset", "`&"),
    "no terminator": (
        'char s[2] = "ab";\nputs(s);',
        "`s` is read as a string",
        "index",
    ),
    "long word": (
        'char s[2];\nscanf("%d %s", &c, s);',
        "`s` has room for 2 bytes",
        "index",
    ),
    "strcpy": ("char *s = malloc(strlen(*v));\nstrcpy(s, *v);", "one for its '\\0'", "index"),
    "wide conversion": ('float f;\nscanf("%lf", &f);', "stores 8 bytes in `f`", "string"),
    "memcpy": ('char a[2] = "", b[9];\nmemcpy(b, a, c + 4);', "past the end of `a`", "string"),
    "no sizeof": ("int *a = malloc(c + 7);\na[2] = 0;", "malloc counts bytes", "loop"),
    "pointer's size": (
        "struct node { long a, b; } *p = malloc(sizeof p);\np->b = 0;",
        "what its sizeof measures",
        "array",
    ),
    "by a pointer": ("int a[3], *p = a;\np[c + 2] = 0;", "its last index is 2", "loop"),
    "no loop": ("int a[2];\na[c + 1] = 0;", "(0 to 1)", "loop|lets"),
    "loop": (
        "int a[2], i;\nfor (i = 0; i <= 2; i++)\na[i] = 0;",
        "line 6 lets `i`",
        "null",
    ),
    "size read late": ('int n = 0, a[n];\nscanf("%d", &n);', "not read until line 6", "above 0"),
    "divisor read late": ('int n, r = c % n;\nscanf("%d", &n);', "divide after", "test for"),
    "overflow": ("int n = 2147483647;\nn += c;", "does not fit", "`long`"),
    "widened late": ("int n = 99999;\nlong all = n * n;", "one side of it to `long`", "loop"),
    "endless overflow": ("int n = 1;\nwhile (c) n *= 3;", "does not fit", "`long`"),
    "freed twice": ("int *p = malloc(4);\nfree(p);\nfree(p);", "frees memory that", "container"),
    "frees a local": ("int n, *p = &n;\nfree(p);", "frees `n`", "container"),
    "realloc": ("int *p = malloc(4), *q = realloc(p, 99);\n*p = 1;", "realloc may move", "next"),
    "leak": ("int *p = malloc(4);\np = 0;", "never freed", "container"),
    "literal": ("char *s = \"ab\";\n*s = 'x';", "text in quotes", "index"),
}
ITEMS = "struct Item { ~Item() {} };\nstruct Shape {\nvirtual ~Shape() {} };\n"
ARRAY = "`new[]` is given back with `delete`"
IN_CPP = {
    "initialiser": (
        "struct Bag { Item *all = new Item[2];\nBag() {}\n~Bag() { delete all; } };\n"
        "int main() { Bag bag; }",
        ARRAY,
        "did not come",
    ),
    "virtual elements": (
        "template <class T> struct Bag { T *all; Bag(int n) :\nall(new T[n]) {}\n"
        "~Bag() {\ndelete all; } };\nint main() { Bag<Shape> bag(2); }",
        f"{ARRAY} main.cpp line 7",
        "did not come",
    ),
    "typedef": (
        "typedef Item Row[2];\nint main() { Item *p = new Row;\ndelete p; }",
        ARRAY,
        "did not come",
    ),
    "second base": (
        "struct A { long a; }; struct B { long b; }; struct C : A, B {};\n"
        "int main() { B *p = new C; int spare[1];\ndelete p; }",
        "virtual destructor",
        "delete[]",
    ),
    "one as many": ("int main() { Item *p = new Item;\ndelete[] p; }", "use `delete` for", "start"),
    "round brackets": ("int main() { int *p = new int(3);\np[1] = 0; }", "`new int[3]`", "loop"),
    "deleted shape": (
        "int main() { Shape *p = new Shape;\ndelete p;\ndelete p; }",
        "deleted at line 5",
        "container",
    ),
    "printed maximum": (
        "#include <algorithm>\nint main() { int *p = new int[2]();\n"
        "return 1 << std::max(p[1], p[2]); }",
        "past the end of an array",
        "string",
    ),
    "unrelated throw": (
        "int main(int c, char **) { int a[1], b[9];\nc = a[c];\nthrow 1; }",
        "`catch`",
        "first fix",
    ),
}


def rules(folder, source, flags="", provided=None):
    folder.mkdir(exist_ok=True)
    for name, text in (provided or {}).items():
        (folder / name).write_text(text)
    (folder / "assignment.toml").write_text(
        f'[build]\nsources = ["{source}"]\nprovided = {list(provided or ())}\nprogram = "main"\n'
        "[limits.run]\ncpu_seconds = 0.3\n[criteria.run]\npoints = 1\n"
        '[[cases]]\nname = "only"\npoints = 1\nstdin = "3 pears\\n"\nexpected = "4 5\\n"\n'
    )
    (folder / "Makefile").write_text(f"CFLAGS += {flags}\n")
    return load_assignment(folder)


def in_c(body):
    return {"main.c": f"{C_TOP}int main(int c, char **v) {{\n{body}\nreturn 0; }}\n"}


@pytest.fixture(scope="module")
def feedback(local, tmp_path_factory):
    c_work = {name: in_c(body) for name, (body, _, _) in IN_C.items()}
    cpp_work = {name: {"main.cpp": ITEMS + text} for name, (text, _, _) in IN_CPP.items()}
    results = {}
    for work, source in ((c_work, "main.c"), (cpp_work, "main.cpp")):
        given = rules(tmp_path_factory.mktemp("rules"), source)
        results |= grade(work, local, given, explain="always")
    return {name: result_text(result).partition("\n")[2] for name, result in results.items()}


@pytest.mark.parametrize("name", IN_C | IN_CPP)
def test_the_advice_fits_the_program(name, feedback):
    _, said, never = (IN_C | IN_CPP)[name]
    blocks = [block for block in feedback[name].split("\n\n") if not block.startswith("timeout")]
    text = unwrapped("\n".join(blocks))
    assert said in text
    assert not [each for each in (*never.split("|"), *OF_CPP * (name in IN_C)) if each in text]


@pytest.mark.parametrize(("flags", "quoted"), [("-Wformat", 1), ("-Wformat -Werror", 0)])
def test_a_warning_about_the_line_is_its_one_cure(flags, quoted, local, tmp_path):
    work = {"ann": in_c('printf("%s!", c);')}
    result = grade(work, local, rules(tmp_path, "main.c", flags), explain="failing")["ann"]
    crash, error = next(each for each in result.criteria if each.id == "run").findings[:2]
    assert (crash.hint, crash.excerpt, crash.line) == ("", None, error.line)
    assert error.hint == ""
    assert sum("compiler warning" in line for line in error.detail) == quoted


def test_an_unrelated_error_leaves_the_hint_about_the_output(local, tmp_path):
    work = {"plain": in_c('puts("45");'), "strays": in_c('int a[1];\nc = a[c];\nputs("45");')}
    plain, strays = grade(work, local, rules(tmp_path, "main.c"), explain="always").values()
    assert [each.hint for each in strays.findings][:1] == [each.hint for each in plain.findings]
    assert [each.code for each in (*strays.findings, *strays.notes)].count("memory-error") == 1


def test_a_checker_keeps_its_hint_about_output_that_came_before_the_error(local):
    wrong = queens().replace("(left | bit) << 1", "0")
    stray = "std::cout.flush(); int spare[1], n = 1; n = spare[n];"
    work = {"plain": wrong, "strays": queens(last=stray).replace("(left | bit) << 1", "0")}
    plain, strays = grade(work, local, QUEENS, explain="failing").values()
    assert "memory-error" in strays.codes
    assert {each.hint for each in plain.findings} < {each.hint for each in strays.findings}


DRIVER = """#include "mine.h"
int main() {
    int *all = make();
    while (busy()) {}
    int last = all[1];
    delete[] all;
    return last;
}
"""
IDLE = "bool busy() { return false; }\n"


def test_a_provided_line_is_never_the_students_to_fix(local, tmp_path):
    work = {
        "short": IDLE + "int *make() { return new int[1](); }",
        "malloc": IDLE + "#include <cstdlib>\nint *make() { return (int *)calloc(2, 4); }",
        "busy": "bool busy() { return true; }\nint *make() { return new int[2](); }",
    }
    work = {name: {"mine.h": text} for name, text in work.items()}
    given = rules(tmp_path, "mine.h", provided={"main.cpp": DRIVER})
    hints = {}
    for name, result in grade(work, local, given, explain="failing").items():
        (hints[name],) = (each.hint for each in result.findings if each.file == "main.cpp")
    assert all("provided" in hint for hint in hints.values())
    assert hints["malloc"].endswith("make it with `new[]`")
    assert hints["busy"].endswith("it calls your `busy`")


def test_without_explanations_no_provided_line_is_addressed(local, tmp_path):
    work = {"busy": {"mine.h": "bool busy() { return true; }\nint *make() { return 0; }"}}
    work["null"] = {"mine.h": IDLE + "int *make() { return 0; }"}
    given = rules(tmp_path, "mine.h", provided={"main.cpp": DRIVER})
    for result in grade(work, local, given, explain="never").values():
        assert result.findings
        assert "main.cpp" not in result_text(result)


TESTS = """#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <cassert>
int *find(int);
int main() { doctest::Context context; return context.run(); }
TEST_CASE("null") { int found = *find(0); CHECK(found == 1); }
TEST_CASE("asserted") { assert(find(0)); }
"""


def test_a_fault_in_a_test_names_the_students_function_and_no_machinery(local, require, tmp_path):
    require("doctest", missing("doctest"))
    work = {"ann": {"calc.cpp": "int *find(int) { return nullptr; }"}}
    result = grade(work, local, suite(tmp_path, "doctest", TESTS), explain="failing")["ann"]
    for found in (finding(result, "null", "memory-error"), finding(result, "asserted", "crash")):
        assert found.within == "in the test"
        assert found.hint.endswith("it calls your `find`")
