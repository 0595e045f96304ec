"""`grader check`, `verify` and `expected`, as a student or a pipeline meets them."""

import contextlib
import os
import pty
import subprocess
from xml.etree import ElementTree

import pytest

from tests.support import (
    GRADER,
    SAMPLES,
    cli,
    edit,
    environment,
    one_case,
    queens,
    stored,
    unwrapped,
    write_class,
)

pytestmark = pytest.mark.usefixtures("local")
LOCAL = "--sandbox=local"


def test_a_student_checks_the_current_folder_and_nothing_is_written(tmp_path):
    (tmp_path / "queens.cpp").write_text(queens())
    assert "Score: 10/10" in cli("check", LOCAL, cwd=tmp_path).stdout
    assert os.listdir(tmp_path) == ["queens.cpp"]


def test_a_second_source_is_named_once_and_may_be_a_classmates(tmp_path):
    (tmp_path / "queens.cpp").write_text(queens())
    (tmp_path / "draft.cpp").write_text("int main() {}")
    done = cli("check", LOCAL, cwd=tmp_path)
    assert (done.stdout + done.stderr).count("draft.cpp") == 1
    assert "--layout class" in unwrapped(done.stderr)


@pytest.mark.parametrize(
    ("path", "options", "code"),
    [
        ("tilly_trailing", [], 1),
        ("tilly_trailing/queens.cpp", ["--fail-under=9"], 0),
        ("tilly_trailing", ["--fail-under=9.01"], 1),
        ("tabitha_table", [], 1),
        ("tabitha_table", ["--fail-under=8"], 0),
        (".", [], 0),
        (".", ["--fail-under=1"], 1),
    ],
)
def test_exit_codes(path, options, code, tmp_path):
    assert cli("check", SAMPLES / path, LOCAL, *options, cwd=tmp_path, exits=code).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent"], "absent"),
        (["empty"], "empty"),
        (["broken.zip"], "broken.zip"),
        ([SAMPLES, "--out", "broken.zip"], "cannot write to broken.zip: it is a file"),
        ([SAMPLES, "--out", "/proc/results"], "choose another folder with --out"),
        ([SAMPLES, "--assignment", "qeens"], "did you mean queens?"),
        ([SAMPLES, "--jobs", "0"], "--jobs"),
        ([SAMPLES, "--time-limit", "nan"], "--time-limit"),
    ],
)
def test_bad_input_is_named_and_nothing_is_graded(arguments, cause, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.zip").write_bytes(b"PK\x03\x04 and no more")
    assert cause in unwrapped(cli("check", *arguments, LOCAL, cwd=tmp_path, exits=2).stderr)
    assert not (tmp_path / "grader-results").exists()


def on_a_terminal(*arguments, **variables):
    reader, writer = pty.openpty()
    with subprocess.Popen(
        [*GRADER, *arguments],
        stdout=writer,
        stderr=writer,
        env=environment(TERM="xterm", **variables),
    ):
        os.close(writer)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(reader, 4096):
                shown += chunk
    os.close(reader)
    return shown


def test_a_terminal_gets_colour_and_a_progress_bar_unless_no_color_is_set(tmp_path):
    command = ("check", SAMPLES / "ada_example", SAMPLES / "lulu_loops", LOCAL, "--out", tmp_path)
    coloured, plain = on_a_terminal(*command), on_a_terminal(*command, NO_COLOR="1")
    assert b"\x1b[32m" in coloured
    assert b"2/2" in coloured
    assert b"\x1b" not in plain
    assert b"Graded 2 of 2" in plain


def test_a_self_check_says_when_its_compiler_differs(tmp_path):
    cli("init", tmp_path / "course", "--from", "queens")
    edit(tmp_path / "course" / "assignment.toml", ('"g++ 12"', '"g++ 4.8"'))
    done = cli("check", SAMPLES / "ada_example", LOCAL, "--assignment", tmp_path / "course")
    assert "but the assignment is graded with g++ 4.8" in unwrapped(done.stdout)


def test_student_text_stays_text_everywhere(tmp_path):
    noisy = queens(last=r'puts("\033]0;title\007 [bold]x[/bold] \xff\xef\xbf\xbe </failure>");')
    ids = [
        "=1+1",
        "a;@b",
        "esc\x1b[31m",
        "new\nline",
        "[red]x",
        "Ann",
        "ann",
        "-rf",
        "CON",
        "x" * 250,
    ]
    folder, out = write_class(tmp_path / "class", dict.fromkeys(ids, noisy)), tmp_path / "out"
    done = cli("check", folder, LOCAL, "--out", out)
    assert "[red]x" in done.stdout
    assert (
        len({path.name.casefold() for path in (out / "feedback").iterdir()})
        == len(stored(out))
        == len(ids)
    )
    assert len(ElementTree.parse(out / "junit.xml").getroot()) == len(ids)
    table = (out / "scores.csv").read_text()
    assert "\n'=1+1," in table
    assert "\na;'@b," in table
    texts = [done.stdout, table, cli("show", "ann", "--out", out).stdout]
    for text in texts + [path.read_text() for path in (out / "feedback").iterdir()]:
        assert all(line.isprintable() for line in text.split("\n"))
    assert "[bold]x[/bold]" in texts[2]


def test_github_gets_annotations_and_a_summary_but_no_student_commands(tmp_path):
    sly = r'std::cerr << "::add-mask::a\n##[error]b\n```\n";'
    write_class(
        tmp_path / "class",
        {"::stop-commands::x": queens(first=f"int unused; {sly}"), "ben": queens()},
    )
    github = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": tmp_path,
        "GITHUB_STEP_SUMMARY": tmp_path / "summary",
    }
    for path, code in (("class", 0), ("class/::stop-commands::x", 1)):
        done = cli("check", path, LOCAL, cwd=tmp_path, exits=code, **github)
        lines = (done.stdout + done.stderr).splitlines()
        commands = [line for line in lines if line.lstrip().startswith("::") or "##[" in line]
        assert [line.split()[0] for line in commands] == ["::error", "::notice"]
        assert "file=class/%3A%3Astop-commands%3A%3Ax/queens.cpp,line=23,col=9," in commands[0]
    assert "````text\n::stop-commands::x\n" in (tmp_path / "summary").read_text()


def test_expected_prints_the_reference_and_verify_accepts_it():
    reference = cli("expected", PATH="").stdout
    assert (reference.count("\n"), len(reference)) == (828, 12871)
    assert "92 of 92" in cli("verify", stdin=reference.encode(), PATH="").stdout


def test_verify_reads_files_and_explains_faults(tmp_path):
    reference = cli("expected").stdout
    (tmp_path / "blanks").write_text(reference.replace("-\n", "- \n"))
    assert "trailing-blank" in cli("verify", tmp_path / "blanks", exits=1).stdout
    (tmp_path / "powershell").write_text(reference, encoding="utf-16", newline="\r\n")
    assert "UTF-16" in cli("verify", tmp_path / "powershell").stderr
    assert "output-limit" in cli("verify", stdin=reference.encode() * 100, exits=1).stdout
    assert "No such file" in unwrapped(cli("verify", tmp_path / "absent", exits=2).stderr)
    assert "grader check" in cli("verify", SAMPLES / "ada_example" / "queens.cpp", exits=2).stderr


def test_a_build_that_another_compiler_fails_than_the_course_promised_is_reviewed(tmp_path):
    one_case(tmp_path / "rules", 'expected = ""')
    edit(tmp_path / "rules/assignment.toml", ("[build]", '[build]\ncompiler = "g++ 4"'))
    sources = {"ada": "int main() {}", "bo": "int main( {", "cy": "int main() { int spare; }"}
    write_class(tmp_path / "class", {who: {"main.cpp": text} for who, text in sources.items()})
    cli("check", "class", "--assignment=rules", "--out=out", LOCAL, cwd=tmp_path)
    statuses = [each["status"] for each in stored(tmp_path / "out").values()]
    assert statuses == ["passed", "review", "passed"]
