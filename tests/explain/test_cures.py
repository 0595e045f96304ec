"""Unset memory gets the cure that the evidence supports, and one slip gets one cure."""

import re

import pytest

from tests.explain.slips import told

EACH = 'int n;\nwhile (scanf("%%d", &n) == 1) %s;\nprintf("%%d", x);'
COPIES = "int c, n = 0;\nwhile ((c = getchar()) != EOF) s[n++] = c;\n"
NO_END = "the text in `s` is not followed by a `'\\0'`"
CASES = {
    "sum": ("c", "int x;" + EACH % "x += n", "1 2", "3", "`= 0`"),
    "product": ("c", "int x;" + EACH % "x *= n", "3 2", "6", "before its first use"),
    "lucky maximum": ("c", "int x;" + EACH % "if (n > x) x = n", "1 2", "2", "at the first of"),
    "maximum by reference": (
        "cpp",
        "int x, n;\nauto see = [](int &best, int n) { if (n > best) best = n; };\n"
        "while (cin >> n) see(x, n);\ncout << x;",
        "1 2",
        "2",
        "before its first use",
    ),
    "appending": ("c", 'char s[40];\nputs(strcat(s, "ab"));', "", "ab\n", "`s[0] = '\\0';`"),
    "counts": ("c", 'int a[3];\na[1]++; printf("%d", a[1]);', "", "1", "`= {0}`"),
    "in a loop": (
        "c",
        '\nfor (int n = 0; n < 2; n++) {\nint x; printf("%d", ++x); }',
        "",
        "12",
        "before its first use",
    ),
    "string": ("c", "char s[20];" + COPIES + 'printf("%s", s);', "ab", "ab", NO_END),
    "wrong string": (
        "cpp",
        "char s[20];" + COPIES + "if (!n) s[0] = 0; cout << s;",
        "ab",
        "ba",
        NO_END,
    ),
    "walked string": (
        "c",
        "char s[20];" + COPIES + 'for (n = 0; s[n]; n++) {} printf("%d", n);',
        "ab",
        "9",
        NO_END,
    ),
    "heap string": (
        "c",
        "char *s = malloc(20);" + COPIES + 'printf("%zu", strlen(s));',
        "ab",
        "2",
        NO_END,
    ),
    "member string": (
        "c",
        "struct W { char s[20]; };\nstruct W w;\n" + COPIES.replace("s[", "w.s[") + "puts(w.s);",
        "ab",
        "ab\n",
        "the text in `w.s` is not followed",
    ),
    "member on the heap": (
        "cpp",
        "struct B { char *s; B() { s = new char[8]; } } b;\nb.s[0] = 'a'; cout << b.s;",
        "",
        "a",
        NO_END,
    ),
    "narrow format": (
        "c",
        'int n; double x;\nscanf("%d", &n); scanf("%*c%f", &x);\nprintf("%.1f", x);',
        "1 2",
        "2.0",
        "`%f` at line 2 does not suit the type of `x`, `double` read it with `%lf`",
    ),
    "harmless format": (
        "c",
        'char s[9];\nscanf("%s", &s); putchar(s[5]);',
        "ab",
        "x",
        "elements of `s`",
    ),
    "narrow integer": ("cpp", 'long x;\nscanf("%d", &x); cout << x;', "1", "1", "with `%ld`"),
    "gap in a string": (
        "c",
        "char s[9];\ns[1] = 'a'; s[2] = 0; puts(s);",
        "",
        "a\n",
        "elements of `s`",
    ),
    "short input": (
        "cpp",
        "int a, b;\ncin >> a >> b;\ncout << a + b;",
        "1\n",
        "1",
        "the input ended before the read at line 2, so `b` has no value",
    ),
    "bad format": (
        "c",
        'int a, b;\nscanf("%d:%d", &a, &b);\nprintf("%d", a + b);',
        "1-2",
        "3",
        "the read at line 2 failed at `-2`, so `b` has no value",
    ),
    "used before its read": (
        "c",
        'int x, sum = 0;\ndo sum += x;\nwhile (scanf("%d", &x) == 1);\nprintf("%d", sum);',
        "1 2",
        "9",
        "`x` is used before it has a value",
    ),
}


def unset(result):
    return [finding for finding in result.findings if finding.code == "uninitialised"]


@pytest.mark.parametrize("name", CASES)
def test_each_slip_gets_its_own_cure(name, local, tmp_path):
    language, body, given, expected, words = CASES[name]
    (found,) = unset(told(local, tmp_path, language, body, (given, expected)))
    said = f"{found.message} {found.hint}"
    assert words in said
    assert words.startswith("`=") or "`=" not in said
    assert language == "cpp" or not re.search(r"`new`|C\+\+|constructor|= \{\}", said)


def test_zero_must_be_right_in_every_case_and_all_are_told_alike(local, tmp_path):
    cases = [(str(n), str(n)) for n in range(6)] + [("7", "8")]
    found = unset(told(local, tmp_path, "c", "int x;" + EACH % "x += n", *cases))
    ((line, hint),) = {(finding.line, finding.hint) for finding in found}
    assert (len(found), line) == (7, 1)
    assert "0" not in hint


def test_a_drivers_string_is_to_be_ended_by_the_code_that_writes_it(local, tmp_path):
    driver = "void name(char *);\nint main(void) { char s[9];\nname(s); puts(s); }"
    own = "void name(char *to) { to[0] = 'a'; }"
    (found,) = unset(told(local, tmp_path, "c", own, ("", "a\n"), driver=driver))
    assert found.hint.startswith("if your code writes this text, store a `'\\0'`")


def test_without_explanations_no_value_is_advised(local, tmp_path):
    body = "int x;" + EACH % "x += n"
    (found,) = unset(told(local, tmp_path, "c", body, ("2", "2"), explain="never"))
    assert "0" not in found.hint
    assert found.detail == ("output line 1 was `2` in one run, `3` in another",)
