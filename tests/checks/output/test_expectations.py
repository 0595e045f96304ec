"""Cases that look at more than stdout, and what a student reads when they fail."""

import subprocess
from fractions import Fraction

import pytest

from grader.assignment.load import load_assignment, with_time_limit
from grader.checks.output.comparison import Comparison
from grader.checks.output.streams import mark_contents
from grader.model import Case, Output
from grader.reports.feedback import result_text
from grader.reports.github import step_summary
from tests.support import cli, grade, one_case, unwrapped

TOP = "#include <cstdio>\n#include <cstdlib>\n#include <sys/stat.h>\n#include <unistd.h>\n"
PUT = (
    'void put(const char *n, const char *t) { FILE *f = fopen(n, "w"); fputs(t, f); fclose(f); }\n'
)


def programs(**bodies):
    start = f"{TOP}{PUT}int main(int argc, char **argv)"
    return {who: {"main.cpp": f"{start} {{ {body} }}\n"} for who, body in bodies.items()}


def said(result):
    return [(found.code, found.message) for found in (*result.findings, *result.notes)]


def test_a_file_that_cannot_be_read_is_the_students_fault_and_is_named(sandbox, tmp_path):
    (tmp_path / "key").write_text("42\n")
    rules = one_case(tmp_path, 'expected_files = { "out/é 1" = "key" }', "'-DOUT=\"out/é 1\"'")
    sources = programs(
        right='put(OUT, "42\\n"); put("scratch", "x"); puts("done");',
        elsewhere='put("out.txt", "42\\n");',
        link='put("real", "42\\n"); symlink("../real", OUT);',
        pipe="mkfifo(OUT, 0600);",
        folder="mkdir(OUT, 0700);",
        huge='put(OUT, "42\\n"); truncate(OUT, 15 << 20);',
    )
    results = grade(sources, sandbox, rules)
    assert {who: (each.score, [m for _, m in said(each)]) for who, each in results.items()} == {
        "right": (10, []),
        "elsewhere": (0, ["the program did not write out/é 1, though it wrote out.txt"]),
        "link": (0, ["out/é 1 is a link, so it was not read"]),
        "pipe": (0, ["out/é 1 is a pipe, so it was not read"]),
        "folder": (0, ["out/é 1 is a folder, so it was not read"]),
        "huge": (0, ["out/é 1 is larger than 1 MiB, so it was not compared"]),
    }


def test_a_binary_file_is_updated_in_place_and_compared_by_byte(sandbox, tmp_path):
    (tmp_path / "before").write_bytes(b"\0\r\n\xff")
    (tmp_path / "after").write_bytes(b"\0\r\n\xff ")
    keys = 'files."db/x" = "before"\nexpected_files."db/x" = "after"\ncomparison = "tokens"'
    sources = programs(right='fputc(32, fopen("db/x", "a"));', idle="")
    results = grade(sources, sandbox, one_case(tmp_path, keys, ""))
    assert (results["right"].score, said(results["right"])) == (10, [])
    assert said(results["idle"]) == [
        ("output-mismatch", "db/x is wrong from offset 4, and has 4 bytes instead of 5")
    ]


@pytest.mark.parametrize("mode", ["exact", "trailing-whitespace", "tokens"])
@pytest.mark.parametrize("by_lines", [False, True])
@pytest.mark.parametrize(
    ("expects", "files"),
    [
        ({"expected": b"\n"}, {}),
        ({"expected": b""}, {}),
        ({"expected_stderr": b""}, {}),
        ({"expected_files": {"out": b""}}, {"out": b""}),
        ({"expected_files": {"db": b"1\n"}, "files": {"db": b"1\n"}}, {"db": b"1\n"}),
    ],
)
def test_a_program_that_stops_first_does_not_earn_a_blank_answer(expects, files, by_lines, mode):
    case, how = Case("only", **expects), Comparison(mode, by_lines=by_lines)
    mark = mark_contents(case, Output(b"", True, files=files), how, ())
    assert ([found.code for found in mark.findings], mark.credit or 0) == (["output-missing"], 0)
    assert mark_contents(case, Output(case.expected or b"", files=files), how, ()).faultless


@pytest.mark.parametrize(
    ("expects", "printed", "passes"),
    [
        ({"expected": b"\n"}, b"\n", True),
        ({"expected": b"", "expected_stderr": b"no\n"}, b"", True),
        ({"expected": b"a\n\n"}, b"a\n", False),
        ({"expected": b"Name: \n"}, b"Name: ", False),
    ],
)
def test_a_crash_costs_a_case_only_if_the_answer_had_not_been_given(expects, printed, passes):
    output = Output(printed, True, b"no\n")
    assert mark_contents(Case("a", **expects), output, Comparison("exact"), ()).faultless == passes


def test_binary_output_is_compared_and_shown_as_bytes():
    case = Case("only", expected=b"\n\0\0\0a")
    (found,) = mark_contents(case, Output(b" \0\0\0a"), Comparison("tokens"), ()).findings
    assert found.message == "the output is wrong from offset 0"
    assert found.detail == ("written:  20 00 00 00 61", "expected: 0a 00 00 00 61")


def test_converted_input_is_suspected_until_somebody_writes_the_binary_output(local, tmp_path):
    (tmp_path / "in").write_bytes(b"a\r\n")
    (tmp_path / "out").write_bytes(b"\3\0")
    rules = one_case(tmp_path, 'stdin_file = "in"\nexpected_file = "out"', "")
    work = programs(counts="int n = 0; while (getchar() != EOF) n++; putchar(n); putchar(0);")
    assert grade(work, local, rules)["counts"].status == "review"
    work |= programs(passes="putchar(3); putchar(0);")
    assert grade(work, local, rules)["counts"].status == "failed"


def test_an_expected_status_and_stderr_raise_no_note_and_each_has_its_cost(local, tmp_path):
    keys = 'expected_stderr = "no\\n"\nexit_status = 2\ndeductions.wrong-exit-status = 0.25'
    sources = programs(
        right='fputs("no\\n", stderr); return 2;',
        status='fputs("no\\n", stderr); return 1;',
        stream='puts("no"); return 2;',
    )
    results = grade(sources, local, one_case(tmp_path, keys, ""), explain="failing")
    assert {who: (each.score, said(each)) for who, each in results.items()} == {
        "right": (10, []),
        "status": (7.5, [("wrong-exit-status", "the exit status is 1, but should be 2")]),
        "stream": (0, [("stderr-mismatch", "the program printed nothing to stderr")]),
    }


def test_a_status_of_zero_can_be_all_that_a_case_checks(local, tmp_path):
    sources = programs(
        right='puts("any");', one="return 1;", crash="abort();", unset="int n; return n;"
    )
    results = grade(sources, local, one_case(tmp_path, "exit_status = 0", ""))
    assert {who: (each.score, each.codes) for who, each in results.items()} == {
        "right": (10, ()),
        "one": (0, ("wrong-exit-status",)),
        "crash": (0, ("crash", "wrong-exit-status")),
        "unset": (0, ("uninitialised", "wrong-exit-status")),
    }


def test_credit_counts_the_lines_of_stdout_and_files_together(local, tmp_path):
    (tmp_path / "key").write_text("1\n2\n3\n")
    keys = 'expected = "ok\\n"\nexpected_files.out = "key"\ncredit = "lines"\n'
    keys += "exit_status = 0\ndeduction = 0.1"
    sources = programs(none='puts("ok");', most='puts("ok"); put("out", "1\\n3\\n"); return 1;')
    results = grade(sources, local, one_case(tmp_path, keys, ""))
    assert (results["none"].score, results["most"].score) == (Fraction(5, 2), Fraction(13, 2))


def test_a_case_keeps_its_own_time_limit(local, tmp_path):
    rules = with_time_limit(one_case(tmp_path, 'expected = ""\ncpu_seconds = 0.2', ""), 30)
    (result,) = grade(programs(spin="for (;;) {}"), local, rules).values()
    assert "after 0.2 s of processor time" in result.findings[0].message


@pytest.mark.parametrize(
    ("right", "scores"), [("not output.data.strip()", [0, 10, 10]), ("output.cut_off", [10, 10, 0])]
)
def test_a_checker_awards_a_silent_crash_only_if_it_means_to(right, scores, local, tmp_path):
    (tmp_path / "checker.py").write_text(
        f"from grader.api import Mark\ndef check(case, output): return Mark(credit=int({right}))\n"
    )
    sources = programs(silent="abort();", answered='puts(""); abort();', idle="")
    results = grade(sources, local, one_case(tmp_path, "", ""))
    assert [results[who].score for who in sources] == scores


@pytest.mark.parametrize("mode", ["trailing-whitespace", "tokens"])
def test_a_crash_after_only_the_prompt_for_a_blank_answer_goes_to_review(mode, local, tmp_path):
    sources = programs(
        prompted='printf("Vowels: "); fflush(stdout); abort();',
        answered='puts("Vowels: "); abort();',
        right='printf("Vowels: ");',
    )
    rules = one_case(tmp_path, f'expected = "Vowels: \\n"\ncomparison = "{mode}"', "")
    results = grade(sources, local, rules)
    assert [results[who].status == "review" for who in sources] == [True, False, False]
    assert [results[who].score for who in sources] == [10, 10, 10]


def test_a_checker_gets_stderr_the_status_and_the_files(local, tmp_path):
    (tmp_path / "key").touch()
    (tmp_path / "checker.py").write_text(
        "from grader.api import Mark\ndef check(case, output):\n"
        "    seen = output.stderr, output.exit_status, dict(output.files)\n"
        "    return Mark(credit=1 if seen == (b'e', 4, {'out': b'x'}) else 0.5)\n"
    )
    keys = 'expected_files.out = "key"\nexit_status = 4\nhint = "see page 2"'
    ending = 'fputs("e", stderr); return'
    sources = programs(right=f'put("out", "x"); {ending} 4;', none=f"{ending} 4;", five="return 5;")
    results = grade(sources, local, one_case(tmp_path, keys, ""))
    assert {who: each.score for who, each in results.items()} == {"right": 10, "none": 5, "five": 0}
    feedback = result_text(results["none"])
    assert ("see page 2" in feedback, "did not write out" in feedback) == (True, True)


def test_the_command_shown_repeats_the_case_in_a_shell(local, tmp_path):
    keys = (
        "arguments = ['a b', \"it's\", '', '$HOME *', 'é', \"x\\ty\"]\nenvironment.WHO = 'Zoë; ls'"
    )
    body = 'puts(getenv("WHO")); while (*++argv) puts(*argv);'
    (result,) = grade(
        programs(ann=body), local, one_case(tmp_path, f"{keys}\nexpected = ''", "")
    ).values()
    (tmp_path / "main").write_text('#!/bin/sh\nprintf "%s\\n" "$WHO" "$@"\n')
    (tmp_path / "main").chmod(0o755)
    (found,) = result.findings
    again = subprocess.check_output(["bash", "-c", found.rerun.command], cwd=tmp_path, text=True)
    assert again == "Zoë; ls\na b\nit's\n\n$HOME *\né\nx\ty\n"
    assert found.excerpt.text == "Zoë;·ls"


CLASSWORK = """
build.sources = ["main.cpp"]
criteria.run.points = 5
[[cases]]
name = "table"
arguments = ["--title", "a b"]
environment.UNIT = "cm"
files."in.txt" = "in.txt"
stdin = "1"
expected = "1\\n2\\n3\\n4\\n5\\n6\\n7\\n8\\n"
expected_files."out.txt" = "out.txt"
credit = "lines"
hint = "count from 1"
points = 10
[[cases]]
name = "long-input"
stdin_file = "long.in"
expected = "0\\n"
exit_status = 0
points = 2
[[cases]]
name = "bonus"
requires = ["table"]
exit_status = 0
points = 1
"""
SECRET = """[[cases]]
name = "{}"
hidden = true
stdin = "731"
expected = "146"
hint = "731"
points = 1
"""


def test_what_a_student_and_the_staff_read(local, tmp_path, snapshot):
    files = {
        "in.txt": "Zoë\t<b>\n",
        "out.txt": "sum\n36\n",
        "long.in": "9\n" * 1000,
        "Makefile": "",
    }
    files["assignment.toml"] = CLASSWORK + SECRET.format("empty") + SECRET.format("large")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    body = 'int n = 0; scanf("%d", &n); if (n == 9) abort(); put("out.txt", "sum\\n35\\n");'
    body += 'printf("%d\\n2\\n33\\n4\\n6\\n7\\nhere\\n8\\n", n);'
    (result,) = grade(programs(ann=body), local, load_assignment(tmp_path)).values()
    snapshot("feedback", result_text(result))
    assert "731" not in result_text(result) + step_summary("t", [result, result])
    assert "hidden from the student yours | 731" in unwrapped(result_text(result, audience="staff"))


def test_verify_judges_stdout_and_says_what_it_leaves_out(tmp_path):
    one_case(tmp_path, 'expected = "a\\nb\\n"\nexit_status = 3\ncredit = "lines"\nhint = "b too"')
    assert "stdout alone" in cli("verify", "--assignment", tmp_path, stdin=b"a\nb\n").stderr
    wrong = cli("verify", "--assignment", tmp_path, stdin=b"a\n", exits=1).stdout
    assert ("1 of 2 lines" in wrong, "b too" in wrong) == (True, True)
    one_case(tmp_path, "exit_status = 3")
    assert "does not check what" in cli("verify", "--assignment", tmp_path, exits=2).stderr
