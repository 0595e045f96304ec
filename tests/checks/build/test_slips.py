"""Advice follows the slip in the code, in the words of its language, and is given once."""

import os
import random
import re
import subprocess

import pytest

from grader.checks.build.diagnostics import diagnose, slips
from grader.checks.build.diagnostics.fixes import read_fixes
from grader.checks.encoding import doubt_build
from tests.checks.build.assignments import write

COMPILERS = {"main.c": "gcc -ansi", "main.cpp": "g++ -std=c++17"}
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "LC_ALL": "C",
    "GCC_EXTRA_DIAGNOSTIC_OUTPUT": "fixits-v1",
}


@pytest.fixture(autouse=True)
def nothing_is_suppressed(monkeypatch):
    monkeypatch.setattr(slips, "UNREADABLE", ())


@pytest.fixture
def log_of(tmp_path):
    def build(files, unit):
        write(tmp_path, files)
        command = f"{COMPILERS[unit]} -Wall -Wextra -Werror -pedantic -S -o out.s {unit}"
        done = subprocess.run(
            command.split(), cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True
        )
        return f"{command}\n{done.stderr}" if done.returncode else ""

    return build


@pytest.fixture
def told(log_of):
    def tell(source, unit, given=None):
        files = {unit: source} if given is None else {"own.h": source, unit: given}
        provided = () if given is None else (unit,)
        (finding,) = diagnose("compile-error", log_of(files, unit), files, provided).findings
        return finding

    return tell


def program(body, top=""):
    """Put `top` on line 2 and `body` from line 5."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    start = "int main(void) {\n    int n = 0, i = 0;\n"
    return f"#include <stdio.h>\n{top}\n{start}{lines}    return n + i;\n}}\n"


# Each slip has its source, the line to point at and a pattern for the message and the hint.
# fmt: off
FIXABLE = {
    "else (": (program("if (n) {\n    i++;\n} else (i < 0) {\n    i--;\n}"), 7, "else if"),
    "else ( alone": (program("if (n)\n    i++;\nelse (i < 0)\n    i--;"), 7, "else if"),
    "elif": (program("if (n) {\n    i++;\n} elif (i) {\n    i--;\n}"), 7, "write `else if`"),
    "define ;": (program("while (i < MOST) i++;", "#define MOST 9;"), 2, "#define MOST 9`"),
    "define =": (program("n = MOST;", "#define MOST = 9"), 2, "without the `=`"),
    "for ,": (program("for (i = 0, i < 3, i++) n++;"), 5, "`;`, not `,`"),
    "if ; else": (program("if (n); {\n    i++;\n} else {\n    i--;\n}"), 5, "remove the `;`"),
    "header ;": (program("n = f(1);", "int f(int a); { return a; }"), 2, "remove the `;`"),
    "no }": (program("while (i < 2) {\n    i++;"), 5, "`}` belongs after line 6"),
    "no } at else": (program("if (n) {\n    i++;\nelse {\n    i--;\n}"), 5, "after line 6"),
    "no {": (program("while (i < 2)\n    i++;\n}"), 5, "`{` is missing.*line 7"),
    "spare }": (program("if (n) {\n    i++;\n}\n}"), 8, "one too many"),
    "declaration": (program("int a\nint b = 1;\na = b;\nn = a;"), 5, "`;` is missing"),
    "keyword": (program("retrun 1;"), 5, "write `return`"),
}
BOTH = FIXABLE | {
    "no ( )": (program("if n > 0 {\n    i++;\n}"), 5, r"needs `\( \)`"),
    "no braces": (program("if (n)\n    i++;\n    n++;\nelse\n    i--;"), 5, "round its statements"),
    "loop ;": (program("for (i = 0; i < 3; i++);\n    n++;"), 5, "remove the `;`"),
    "indented": (program("if (n)\n    i++;\n    n++;"), 5, "if line 7 belongs"),
    "= in if": (program("if (n % 2 = 0) i++;"), 5, "write `==`"),
    "= in for": (program("for (i = 0; i = n; i++) n++;"), 5, "loop goes on"),
    "= to read": (program("while (n = getchar()) i++;"), 5, r"\(n = getchar\(\)\) != EOF"),
    "== alone": (program("n == 1;"), 5, "write `=` to assign"),
    "idle start": (program("for (i; i < 3; i++) n++;"), 5, "`i` alone"),
    "=<": (program("if (n =< 3) i++;"), 5, "write `<=`"),
    "string": (program('if (n != "\\n") i++;'), 5, r"write '\\n'"),
    "character": (program("printf('ab');"), 5, "double quotes"),
    "no &": (program('float f;\nscanf("%f", f);\nn = f;'), 6, "write `&f`$"),
    "needless &": (program('printf("%d", &n);'), 5, "without `&`"),
    "whole number": (program('printf("%f", n);'), 5, "`double` if.*`%d`"),
    "no comma": (program('scanf("%d" &n);'), 5, "`,` is missing"),
    "unset": (program('int k;\nn = k;\nscanf("%d", &k);'), 6, "line 7; use it only after"),
    "unused result": (program("int key = getchar();"), 5, "call `getchar` without"),
    "no result": (program("f();", "int f(void) { putchar(1); }"), 2, "`void`"),
    "another's": (program("n = f();", "int f(void) { return n; }"), 2, "belongs to `main`"),
    "no sibling": (program("int side1 = 1;\nn = side1 + side2;"), 6, "declare it"),
    "enum below": (program("n = LOW;\ni = HIGH;") + "enum level { LOW, HIGH };\n", 5,
                   "`enum` on line 9.*move"),
    "struct below": (program("struct P p;\nn = p.x;") + "struct P { int x; };\n", 5, "move that"),
    "all unused": (program("int a, b, c;"), 5, "`a`, `b` and `c` are never used"),
    "all without &": (program('scanf("%d%d", n, i);'), 5, "addresses of `n` and `i`"),
    "all with &": (program('printf("%d%d", &n, &i);'), 5, "`&n` and `&i` - leave out each"),
    "two formats": (program('scanf("%d", "%d", &n, &i);'), 5, "one format"),
    "sum to read": (program('scanf("%d", n + 1);'), 5, r"in place of `n \+ 1` - $"),
    "declared again": (program("int i = 2;"), 5, "leave out `int`"),
    "parameter again": (program("n = f(1);", "int f(int a) { int a; return a; }"), 2, "it again"),
    "listed elsewhere": (program("n = f();", "int f(void) { return i; }"), 2, "belongs to `main`"),
    "bare newline": (program("putchar(\\n);"), 5, "in single quotes"),
    "newline outside": (program('printf("a"\\n);'), 5, "inside the double quotes"),
    "after include": (program("n++;", "#include <math.h>>"), 2, "starts at the mark"),
    "open list": ("int main(void) {\n    int a, b,\n}\n", 2, "`;` in its place"),
    "bit test": (program("if (n & 1 == i) i++;"), 5, "for bits"),
    "stored result": (program("if (n = puts(\"a\")) i++;"), 5, "to assign and then test"),
    "two in a char": (program("n = 'ab';"), 5, "a number needs none"),
    "float main": ("float main(void) {\n    return 0;\n}\n", 1, "in place of `float`$"),
    "stray digit": (program("if (n) {\n    i++;4\n}"), 6, "`4` stands alone"),
    "cut include": (program("n++;", "clude <math.h>"), 2, "`#include <math.h>`"),
    "macro without #": (program("n++;", "define twice(x) x + x"), 2, "write `#define`"),
    "odd quotes": (program('puts("a"b");'), 5, "lacks one, or has one too many"),
    "ended block": (program("{ int k = 1; n = k; }\ni = k;"), 6, "line 5 ends.* - use a variable"),
    "unrelated": (program("n++;", "int f(void) { return i; }"), 2, "not been declared in `f`"),
    "unknown names": (program("n = p + q;"), 5, "`p` and `q` have not"),
    "keyword function": (program("n++;", "void union(int a) { }"), 2, "`union` is a keyword"),
    "misspelt type": (program("unsiged long k = 1;"), 5, "write `unsigned`"),
    "spare )": (program("if (n == 1) || i == 2) n++;"), 5, r"more `\)` than"),
    "empty printf": (program("printf();"), 5, "needs a format"),
    "literal": (program('printf("%d", "a");'), 5, "with `%s`$"),
    "main's parameter": ("int main(int n) {\n    return n;\n}\n", 1, "cannot have these"),
    "members": (program("struct P p;\nn = p.z;", "struct P { int x, y; };"), 6, "`x`, `y`|struct"),
    "unindented": ("int main(void) {\nif (1) {\nreturn 1;\n}\n", None, "1 more `{`.*indent the"),
}
IN_C = {
    "string returned": (program("n = f(0);", "char f(char *s) { return s; }"), 2, "agree"),
    "inner counter": (
        program("for (i = 0; i < 2; i++) {\n    for (int i = 0; i < 2; i++) n++;\n}"),
        6, "another name"),
    "unknown in %s": (program('printf("%s", longer(n));'), 5, "`longer` has not been declared"),
    "test in step": (program("for (i = 0; i < 3; i++ && n != 1) n++;"), 5, "between the two `;`"),
    "char counter": (program('char k;\nfor (k = 0; k < 2; k++) n += "ab"[k];'), 6, "as an `int`"),
    "for (int": (program("for (int k = 0; ; ) {}\nfor (int k = 0; ; ) {}"), 5, "declare `k` at"),
    "late": (program("n++;\nint k = n;\ni = k;"), 6, r"keep `k = \.\.\.;` here"),
    "late array": (program("n++;\nint a[n];\ni = sizeof a;"), 6, "fixed size"),
    "counters": (program("for (int j = 0; ; ) {}\nfor (int k = 0; ; ) {}"), 5, "each counter"),
    "counter again": (program("for (int k = 0; ; ) {}\nint k;"), 5, "declare `k` at"),
    "late run": (program("n++;\nint j;\nint k = n;\ni = j = k;"), 6, "line 7.*only assignments"),
    "late list": (program("n++;\nint a[2], k = n;\ni = *a = k;"), 6, "only the assignments"),
    "early array": (program("int a[n];\ni = sizeof a;"), 5, "- give it a fixed size"),
    "undeclared": (program("n++;\nk = n;"), 6, "at the top of the function"),
    "variable new": (program("new = n;"), 5, "declare it"),
    "types in body": (program("n = f(1);", "int f(a) { int a; return a; }"), 2, "type goes in"),
    "sizeof": (program("if (n < sizeof i) i++;"), 5, "before `sizeof`"),
    "no prototype": (program("f();") + "void f(void) {}\n", 5, "above `main`"),
    "only a call": ('puts("a")\n', 1, "outside every function"),
    "comment": (program("n++; // more"), 5, r"`/\* \.\.\. \*/`"),
    "main": ("int main(void) {\n}\n", 2, "add `return 0;`"),
    "void main": ("void main(void) {\n    return 0;\n}\n", 1, "in place of `void`"),
    "uncalled": (program("while ((n = getchar) != EOF) i++;"), 5, r"write `getchar\(\)`"),
    "C99": (program("n = round(1.5);", "#include <math.h>"), 5, "not in .* C90"),
    "bool": (program("bool b = true;\nn = b;"), 5, "<stdbool.h>"),
    "library": (program('n = atoi("1");'), 5, "<stdlib.h>"),
    "windows": (program("n = getch();"), 5, "`scanf`"),
    "curly quote": (program("n = “a”;"), 5, "not part of C "),
}
STREAMS = "#include <iostream>"
STACK = "class Stack { int count; public: void push(); };"
STD = "#include <algorithm>\n#include <string>\n#include <vector>\nusing namespace std;"
IN_CPP = {
    "size": (program("n = size(int);"), 5, "`sizeof`"),
    "own count": (program("n = count(i);"), 5, "`count` with 1 argument.* - $"),
    "loop macro": (program("each(k, n) {\n    i += k;\n}"), 5, "`each` is used like a loop"),
    "one header": (program("n = log(2);\ni = fabs(2);"), 5, "`log` and `fabs` need the header"),
    "cout and endl": (program("cout << n << endl;"), 5, "`cout` and `endl`.*before each"),
    "itoa": (program("itoa(n, 0, 2);"), 5, "yourself"),
    "__int64": (program("__int64 k;"), 5, "`long long` in its place$"),
    "wide types": (program("n = max(1ULL, 1LL);", STD), 8, "`unsigned long long` and `long long`"),
    "unexpected": (program("n = i.;"), 5, "expected a name here, but found `;`"),
    "stray text": (program("n++;") + "Sample input\n", 8, "not a declaration"),
    "stray call": (program("n++;") + 'puts("a");\n', 8, "outside every function"),
    "argument": (program("f(&n);", "void f(int a) { a++; }"), 5, r"1 of `f`.*is `int\*`"),
    "too many": (program("f(n, i);", "void f(int a) { a++; }"), 5, "takes 1 argument.*line 2"),
    "max of two types": (program("n = max(n, 1L);", STD), 8, "`int` and `long`.*max<long long>"),
    "max of three": (program("n = max(n, i, 1);", STD), 8, "not three"),
    "library's name": (program("int count = 0;\nn = count < max;", STD), 9, "no variable `max`"),
    "member's arguments": (program("vector<int> v;\nv.erase(n);", STD), 9, r"`erase`.*`\(int\)`"),
    "string as a test": (program("string s;\nif (s) n++;", STD), 9, "`bool` is needed - $"),
    "called comparison": (
        program("sort(&n, &n, f());", f"{STD}\nbool f(int a, int b) {{ return a < b; }}"),
        9, r"without `\(\)`"),
    "no range": (program("for (int k : n) i += k;", STD), 8, "not a container"),
    "position": (program("vector<int> v;\nn = v.begin();", STD), 9, r"`\*` in front"),
    "operands": (program("n = 2.5 % i;"), 5, "between `double` and `int`"),
    "taken name": (program("n++;", "int puts;"), 2, "name in the library"),
    "no <<": (program('std::cout << "n" n;', STREAMS), 5, "`<<` is missing"),
    "cin prints": (program("std::cin >> n, i;", STREAMS), 5, "in place of `,`"),
    "no class": (f"{STACK}\nvoid push() {{ count++; }}\n", 2, "write `Stack::push`"),
    "deprecated": (program("f(1);\nf(1.0);", "template <class T> [[deprecated]] void f(T) {}"), 5,
                   "`f` is deprecated"),
}
# fmt: on
CASES = {
    f"{name} in {unit}": (unit, *case)
    for unit, cases in (("main.c", BOTH | IN_C), ("main.cpp", BOTH | IN_CPP))
    for name, case in cases.items()
}


@pytest.mark.parametrize(("unit", "source", "line", "advice"), CASES.values(), ids=CASES)
def test_one_slip_gets_one_cure_beside_the_compilers_words(told, unit, source, line, advice):
    finding = told(source, unit)
    said = f"{finding.message} - {finding.hint}"
    assert re.search(advice, said)
    assert line in (None, finding.line)
    assert sum(each.startswith("compiler ") for each in finding.detail) == 1
    assert "`= 0`" not in said
    assert unit == "main.cpp" or not re.search(r"C\+\+|cout|cin|std::|<<|class", said)


@pytest.mark.parametrize("unit", COMPILERS)
@pytest.mark.parametrize("source", [case[0] for case in FIXABLE.values()], ids=FIXABLE)
def test_the_advised_fix_builds_without_a_warning(log_of, unit, source):
    log, lines = log_of({unit: source}, unit), source.split("\n")
    fixes = read_fixes(log, {unit: source.encode()}, (), graded=False)
    for fix in sorted(fixes, key=lambda fix: -fix.start):
        line = lines[fix.line - 1]
        lines[fix.line - 1] = line[: fix.start] + fix.text + line[fix.end :]
    assert not log_of({unit: "\n".join(lines)}, unit)


@pytest.mark.parametrize("unit", COMPILERS)
@pytest.mark.parametrize(
    ("header", "file", "hint"),
    [
        ("int f(int a) {\n    return a;\n", "own.h", "`}` belongs after line 2"),
        ("int f(int a)\n", "own.h", "add it"),
        ("unsigned f(int a);\n", None, "leave this file as it is"),
    ],
    ids=["brace", "semicolon", "other"],
)
def test_no_edit_of_a_provided_file_is_advised(told, unit, header, file, hint):
    driver = '#include "own.h"\nint main(void) {\n    int n = -1;\n    return f(1) < n;\n}\n'
    finding = told(header, unit, driver)
    assert finding.file == (file or unit)
    assert hint in finding.hint


def test_a_diagnostic_may_point_anywhere_in_any_code():
    pieces = ["{", "}", "(", ")", ";", ",", "\n", "\n    ", " else ", " if ", " for ", " int "]
    pieces += ["n", "=", "&", '"a"', "'", "scanf(", "cout<<", "#define N 1;\n", " main", "["]
    texts = ["expected ';' before 'n'", "expected '}' at end of input", "statement with no effect"]
    texts += ["'n' undeclared", "'n' is used uninitialized", "unused parameter 'n'"]
    texts += ["lvalue required as left operand", "this 'if' clause does not guard"]
    texts += ["format '%d' expects argument of type 'int *', but argument 2 has type 'int'"]
    texts += ["ISO C90 forbids mixed declarations", "'for' loop initial declarations"]
    texts += ["'n' does not name a type", "assignment of function 'int n()'"]
    generator = random.Random(3)
    for _ in range(3000):
        source = "".join(generator.choices(pieces, k=generator.randrange(16)))
        unit, line = generator.choice([*COMPILERS]), generator.randint(1, source.count("\n") + 1)
        log = f"{unit}:{line}:{generator.randint(1, 20)}: error: {generator.choice(texts)}"
        assert diagnose("compile-error", log, {unit: source}).findings


# fmt: off
WINDOWS_NAMES = (
    "getch", "_getche", "kbhit", "Sleep", "scanf_s", "strcpy_s", "itoa", "__int64", "_tmain",
    "clrscr", "stricmp", "GetTickCount",
)
STD = "#include <utility>\nusing namespace std;\n"
TOLD_ALONE = {
    "main without ( )": ("int main\n{\n}", 1, r"write `main\(\)`"),
    "function without ( )": ("int f\n{\n    return 1;\n}", 1, "`f` needs"),
    "no } after else": ("void f(int n) {\n  if (n)\n  {\n    if (n > 1) n++;\n    else\n"
                        "  {\n    n--;\n  }\n}", 1, "1 more `{`"),
    "no opening quote": (program('printf(\\n");'), 5, 'opening `"` is missing'),
    "escape by a value": (program('printf("%d", n\\n);'), 5, "inside the double quotes"),
    "no-break space": ("int\u00a0n = 1;", 1, "no-break space"),
    "unfinished new": ("int* p;\nvoid f() {\n    p = new\n}", 3, "stops at `new`"),
    "unfinished >>": ("void f(int n) {\n    n >>\n    return;\n}", 2, "stops at `>>`"),
    "protected": ("class A { protected: int n; };\nint f(A a) { return a.n; }", 2, "`n` is prot"),
    "no public": ("class A { A() {} };\nA a;", 2, "constructor of `A` is private.*`public:`"),
    "private base": ("struct A { int n; };\nclass B : A {};\nint f(B b) { return b.n; }",
                     3, "`n` is inherited"),
    "pointer parameter": ("void f(int *a, *b);", 1, r"`\*b` has no type"),
    "two constructors": ("struct A { A(); };\nA::A() {}\nA::A() {}", 3, "already, on line 2"),
    "constructor's braces": ("struct A {\nint n;\nA(int m)\nn = m;\n};", 3, "no `{`"),
    "member differs": ("struct A { void f(); };\nvoid A::f(int) {}", 2, r"declares `void f\(\)`"),
    "prototype differs": ("int f();\nint g() { return f(1); }\nint f(int n) { return n; }",
                          1, "defined on line 3 with 1"),
    "member's head ;": ("struct A { void f(); };\nvoid A::f(); {}", 2, "parts the function"),
    "class's head ;": ("struct A {};\nclass B : public A;\n{};", 2, "parts the class"),
    "using another word": ("using library std;", 1, "`using namespace std;`"),
    "template on main": ("template <class T>\nint main() {}\nT f(T a);", 1, "applies to `main`"),
    "template used up": ("template <class T>\nT f(T a);\nT g(T a);", 3, "only one function"),
    "decimal comma": ("double half = 0,5;", 1, r"`0\.5`"),
    "two fit": ("void f();\nvoid f(int = 0);\nvoid g() { f(); }", 3, "line 1 and .* line 2"),
    "void pointer": ("void* p;\nint* q = p;", 2, r"static_cast<int\*>"),
    "misspelt type": (STD + 'struct A { A(const stirng& s) {} };\nvoid f() { A a("x"); }',
                      3, "mean `string`"),
    "pointer to no type": ("void f() {\nLink* a = 0;\n\n\nLink* b = a;\n}", 2, "where a type"),
    "hidden class": ("struct A {};\nstruct B {\nB() : a() {}\nint A;\nA a;\n};", 5, "line 4 hides"),
    "name in a string": ('#include <utility>\nvoid f() {\npair<int, int> p;\n"a pair:";\n}',
                         3, "`std::`"),
    "unfinished include": ("#include<\n", 1, "no closing `>`"),
    "own swap": (STD + "template <class T> void swap(T&, T&) {}\nvoid f(int a) { swap(a, a); }",
                 4, "`std::swap`.*rename"),
    "using": ("#include <utility>\nusing name space std;\npair<int, int> p;", 2, "mistyped"),
    "joined strings": ('void f() {\nputs("a \\\nputs(" \\_ b\n}', 2, "never closed"),
    "private": ("int main() {\nprivate:\nint n;\n}", 2, "belongs in a class"),
    "no template": ("template <class T>\nint Box<T>::size() { return 0; }", 2, "called `Box`"),
    "const list": ("#include <list>\nvoid f(const std::list<int>& a) { a.clear(); }",
                   2, "`list` is `const`"),
    "member": ("struct A { int size; };\nint f() { return size; }", 2, "member of `A`"),
}
# fmt: on


@pytest.mark.parametrize("unit", COMPILERS)
@pytest.mark.parametrize("name", WINDOWS_NAMES)
def test_a_name_from_windows_is_told_as_that(told, name, unit):
    finding = told(f"int main(void) {{\n    return {name}(0);\n}}\n", unit)
    assert finding.message == f"`{name}` exists only on Windows"
    assert finding.hint
    assert "{" not in finding.hint


@pytest.mark.parametrize(("source", "line", "pattern"), TOLD_ALONE.values(), ids=TOLD_ALONE)
def test_a_slip_is_told_without_what_follows_from_it(told, source, line, pattern):
    finding = told(source, "main.cpp")
    assert finding.line == line
    assert re.search(pattern, f"{finding.message} {finding.hint}")


def test_after_an_unknown_type_only_other_functions_are_shown_and_the_rest_counted(log_of):
    files = {"main.cpp": "void f() {\nLink a;\n\n\nb = 1;\n}\nvoid g() {\nc = 1;\n}\n"}
    found = diagnose("compile-error", log_of(files, "main.cpp"), files)
    assert ([finding.line for finding in found.findings], found.left_out) == ([2, 8], 1)


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("int v 1;\nv1 = 2;", "if you mean `v1`, write it without the space"),
        ('float x;\nscanf("%d", &x);', "read it with `%f`"),
        ('printf("%d", 1.5);', "print it with `%f`"),
    ],
)
def test_a_cure_keeps_the_students_names_and_types(told, body, hint):
    assert told(program(body), "main.c").hint == hint


def test_a_no_break_space_of_one_byte_is_named_and_saving_again_is_not_advised(tmp_path):
    data = b"int main() {\n\xa0\xa0return 0;\n}\n"
    (tmp_path / "main.cpp").write_bytes(data)
    command = ["g++", "-fsyntax-only", "main.cpp"]
    log = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True).stderr
    sources = {"main.cpp": data.decode(errors="replace")}
    (finding,) = diagnose("compile-error", log.decode(errors="replace"), sources).findings
    assert "no-break space" in finding.message
    doubt = doubt_build([finding], {"main.cpp": data})
    assert (doubt.review, doubt.hint) == (True, "an instructor will look")
