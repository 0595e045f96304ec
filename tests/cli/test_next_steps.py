"""Finding one's way: the help, and what is said to remain."""

import shlex
from dataclasses import replace
from fractions import Fraction

import pytest
import typer

from grader.cli import app
from grader.cli.directory import COMMANDS, name_of
from grader.cli.remaining import say_what_remains
from grader.course.store import DEFAULT_OUT
from grader.model import Decision, Lateness, Override, Signature
from grader.reports.layout import plain
from grader.reports.table import class_table
from tests.course.marking.classroom import QUESTION, hand_in, result_of
from tests.support import cli, make_result, one_case, with_fields, write_class


def test_the_help_lists_every_command_on_one_line_without_loading_rich():
    done = cli("--help", PYTHONPROFILEIMPORTTIME=1, COLUMNS=200)
    assert {name_of(each) for group in COMMANDS.values() for each in group} == set(
        typer.main.get_command(app).commands
    )
    assert all(job in done.stdout for group in COMMANDS.values() for job in group.values())
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert " rich" not in done.stderr


def test_the_usage_of_init_shows_where_more_files_go():
    assert cli("init", "--help").stdout.splitlines()[0].endswith(" [--source FILE...]")


def offered(said):
    return [shlex.split(line)[1:] for line in said.splitlines() if line.startswith("  grader ")]


def test_following_the_commands_offered_finishes_the_class(tmp_path):
    out = tmp_path / "week 3"
    hand_in(out, "-ann", doubtful=True, notes=(QUESTION,))
    hand_in(out, "bo")

    said = cli("report", "--out", out).stdout
    assert "2 submissions: 1 to mark, 1 to review and mark; automatic mean 7/8" in said
    assert ("\n1 to review. " in said, "\n2 to mark, for style. " in said) == (True, True)
    show, mark, assign = offered(said)
    for command in (show, ["6" if word == "N" else word for word in mark], assign):
        cli(*command)

    _, accept, remake, merge = offered(cli("report", "--out", out).stdout)
    assert remake == ["assign", "--out", str(out)]
    cli(*accept)
    (tmp_path / "FILE...").write_text("id,criterion,score,comment\n-ann,style,2,\nbo,style,1,\n")
    after_import = offered(cli(*merge, cwd=tmp_path).stdout)

    said = cli("report", "--out", out).stdout
    assert "2 submissions: 2 lost points; mean 8\n\nNothing is left" in said
    assert after_import == offered(said)
    (tmp_path / "GRADEBOOK.csv").write_text("Username,towers |1\nbo,\n")
    for command in offered(said):
        cli(*command, cwd=tmp_path)
    assert (tmp_path / "filled.csv").read_text().endswith("bo,8\n")
    assert (tmp_path / "back.zip").exists()


def test_nothing_is_handed_back_while_someone_is_ungraded(capsys):
    say_what_remains([make_result("ann", (), error="the sandbox stopped")], DEFAULT_OUT)
    said = capsys.readouterr().out
    assert ("\n1 ungraded. " in said, offered(said)) == (True, [["show", "ann", "--staff"]])


def test_the_table_says_what_else_is_in_a_score(tmp_path):
    result = result_of(hand_in(tmp_path, "ann"), "ann")
    bonus = Decision("adjust", Signature("bo", ""), "bonus", points=Fraction(1, 2))
    late = with_fields(result, lateness=Lateness(2, Fraction(2)), decisions=(bonus,))
    unclear = with_fields(result, late=True, lateness=Lateness(doubt="no time"))
    overridden = replace(late, override=Override(Fraction(9), "agreed"))
    table = " ".join(class_table([late, unclear, overridden], plain).split())
    assert table.split(" ann ")[1:] == [
        "5.5/10 review compile-warning (late -2) (adjusted +0.5) (unmarked)",
        "7/10 review compile-warning late-unclear (late) (unmarked)",
        "9/10 failed compile-warning (late) (override)",
    ]


@pytest.mark.parametrize(
    ("printed", "options", "code"),
    [
        ("hi", [], 0),
        ("hi", ["--fail-under=12"], 0),
        ("hi", ["--fail-under=13"], 1),
        ("ho", [], 1),
        ("ho", ["--fail-under=2"], 1),
    ],
)
def test_what_staff_mark_leaves_a_self_checks_exit_code_alone(
    printed, options, code, local, tmp_path
):
    rules = tmp_path / "rules"
    one_case(rules, 'expected = "hi\\n"\n[criteria.style]\ncheck = "manual"\npoints = 2')
    source = f'#include <cstdio>\nint main() {{ puts("{printed}"); }}'
    own = write_class(tmp_path, {"ann": {"main.cpp": source}}) / "ann"
    options = ["--assignment", rules, "--sandbox=local", "--explain=never", *options]
    assert not offered(cli("check", *options, cwd=own, exits=code).stdout)


def test_the_override_offered_for_removal_is_that_of_this_folder(tmp_path):
    hand_in(out := tmp_path / "week 3", "ann")
    cli("override", "ann", "--score=3", "--reason=agreed", "--out", out)
    (removal,) = offered(cli("withdraw", "ann", "--out", out).stdout)
    assert "ann: 3/10 -> 7/10" in cli(*removal).stdout
