"""A program that goes wrong after a failed read is told so, and no other is."""

import pytest

from grader.reports.feedback import result_text
from tests.explain.slips import told
from tests.support import unwrapped

SUM = "int n = 1, sum = 0;\nwhile (n != 0) {\n%s;\nsum += n & 1; }"
STORES = "char all[50]; int c, n = 0;\nwhile ((c = getchar()) != '\\n')\nall[n++] = c;\nputs(all);"
ASKS = 'int n;\nwhile (\nscanf("%d", &n) != 1) puts("again");'
OWN_BUFFER = "ios::sync_with_stdio(false); "
ENDED = "the input ended, but the program kept reading"
CASES = {
    "scanf": ("c", SUM % 'scanf("%d", &n)', "1 2", 3, ENDED, "`scanf` returns EOF"),
    "fgets": ("c", "char s[9] = {0};\n\nwhile (*s != 'q') fgets(s, 9, stdin);", "a", 3, "", "NULL"),
    "overrun": ("c", STORES, "abc", 2, ENDED, "outside `all`"),
    "either": (
        "c",
        "int c = 0;\nwhile (c != EOF || c != '.')\nc = getchar();",
        "a",
        2,
        ENDED,
        "`c != EOF || c != '.'` is always true",
    ),
    "flag": (
        "c",
        "int on = 1;\nwhile (on) {\nif (getchar() == 'q') on = 0; }",
        "a",
        3,
        ENDED,
        "EOF",
    ),
    "break": ("c", "\nfor (;;) {\nif (getchar() == 'q') break; }", "a", 3, ENDED, "EOF"),
    "rows": ("c", SUM % 'for (int i = 0; i < 2; i++) scanf("%d", &n)', "1", 3, ENDED, "EOF"),
    "flood": ("c", ASKS, "", 3, "there was no input", "`scanf`"),
    "letter": ("c", ASKS, "ten 10", 3, "a read failed at `ten`", "format"),
    "literal": (
        "c",
        'int a = 0, b = 0;\nscanf("%d,%d", &a, &b);\nreturn a / b;',
        "8;2",
        3,
        "the read at line 2 failed at `;2`, and then the program divided",
        "format",
    ),
    "cin": ("cpp", SUM % "cin >> n", "1 2", 3, ENDED, "`cin >> n` is false"),
    "own buffer": (
        "cpp",
        OWN_BUFFER + "int n;\nwhile (!cin.eof())\ncin >> n;",
        "1 2.5 3",
        3,
        "a read failed at `.5`",
        "cin.clear()",
    ),
    "outer loop": (
        "cpp",
        "int n, done = 0;\nwhile (!done)\nwhile (cin >> n) {}",
        "1",
        2,
        ENDED,
        "starts it again",
    ),
    "recursion": ("cpp", "int n = 0;\n\ncin >> n;\nif (n != 9) main();", "1", 3, ENDED, ""),
}


@pytest.mark.parametrize("name", CASES)
def test_the_failed_read_comes_first_and_alone(name, local, tmp_path):
    language, body, given, line, message, words = CASES[name]
    result = told(local, tmp_path, language, body, (given, "?"))
    (found,) = (finding for finding in result.findings if finding.file)
    feedback = unwrapped(result_text(result))
    assert found is result.findings[0]
    assert found.line == line, feedback
    assert found.message.startswith(message), feedback
    assert words in feedback


def test_the_library_works_in_each_sandbox(sandbox, tmp_path):
    result = told(sandbox, tmp_path, "cpp", SUM % "cin >> n", ("3", "?"))
    assert result.findings[0].message.startswith(ENDED)


@pytest.mark.parametrize(
    "body",
    [
        'int n, left = 1; while (scanf("%d", &n) == 1) {}\nwhile (left) {}',
        'int n = 0, i; for (i = 0; i < 5000; i++) scanf("%d", &n);\nwhile (i) {}',
        'int n, count = 0; while (scanf("%d", &n) == 1) count += n > 5;\nreturn n / count;',
        'int n, none = 0; scanf("%d", &n); getchar();\nreturn n / none;',
    ],
    ids=["read to the end", "many reads", "checked", "spare getchar"],
)
def test_an_unrelated_failed_read_is_not_blamed(body, local, tmp_path):
    stop, *_ = told(local, tmp_path, "c", body, ("4", "?")).findings
    assert stop.line == 2
    assert "read" not in stop.message + stop.hint


@pytest.mark.parametrize(
    ("language", "loop"),
    [
        ("c", 'while (i < n) {\nscanf("%d", &all[i]); if (all[i] < 0) break; }'),
        ("c", 'for (i = 1; i <= n; n++)\nscanf("%d", all);'),
        ("cpp", "while (i < n) {\ncin >> all[0]; }"),
    ],
)
def test_a_count_that_never_ends_is_not_told_to_stop_reading(language, loop, local, tmp_path):
    body = f"int i = 0, n = 2, all[2];\n{loop}"
    stop, *_ = told(local, tmp_path, language, body, ("4 5", "?")).findings
    assert stop.message.startswith(ENDED)
    assert (stop.line, stop.hint) == (2, "check that this loop can end, and after how many passes")


@pytest.mark.parametrize(
    ("body", "first"),
    [
        ('int n = 0, a[n];\nscanf("%d %d", &c, &n);\nreturn c / n;', "the program divided"),
        ("int a[1];\nwhile ((c = getchar()) != '.')\nc += a[c / 50];", ENDED),
    ],
)
def test_an_error_that_came_before_the_failed_read_stands_apart(body, first, local, tmp_path):
    stop, error, *_ = told(local, tmp_path, "c", f"int c; {body}", ("4", "?")).findings
    assert stop.message.startswith(first)
    assert error.code in ("memory-error", "undefined-behaviour")
    assert not stop.detail


def test_a_drivers_reading_is_not_the_students(local, tmp_path):
    driver = (
        "#include <stdio.h>\nint done(int);\n"
        'int main(void) { int n = 0; do scanf("%d", &n); while (!done(n)); }'
    )
    own = "int done(int n) { return n < 0; } /* scanf */"
    stop, *_ = told(local, tmp_path, "c", own, ("4", "?"), driver=driver).findings
    assert (stop.code, stop.file) == ("timeout", "main.c")
    assert "input" not in stop.message + stop.hint
