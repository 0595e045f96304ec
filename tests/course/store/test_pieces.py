"""A decision replaces one student's piece of each report, and nobody can tell afterwards."""

import contextlib
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.course.store.folder import OutFolder
from grader.errors import InputError
from grader.model import CaseResult, CriterionResult, Finding, LatePolicy
from tests.course.marking.classroom import QUESTION, hand_in
from tests.course.store.desk import assert_in_line, contents, killed_after, run, store
from tests.support import GRADER, ROOT, edit, environment, make_result, scores, stored

# Each looks like the place where one report's pieces meet.
SEAMS = ('},\n  {"id": "x"}],', "\n  <testsuite ", "\n]}</script>", ",,", '"\r\n', "\u2028é$data")
MARK = ("mark", "ada", "style", "--item", "no-header")
DUE = LatePolicy("2026-03-02T23:59:00-06:00", Fraction(1, 10))


def varied_class():
    found = Finding("test-failed", "".join(SEAMS), line=1, file="main.cpp", case="b")
    timed = CaseResult("a", Fraction(1), "", Fraction(4), milliseconds=100)
    tests = (timed, CaseResult("b", Fraction(), "", 4, milliseconds=200))
    suite = CriterionResult("tests", "failed", Fraction(4), Fraction(8), (found,), cases=tests)
    suite = replace(suite, milliseconds=1300)
    items = {"vague": Fraction(-1, 3)}
    style = CriterionResult("style", "review", Fraction(), Fraction(2), manual=True, items=items)
    older = CriterionResult("adjustment", "passed", Fraction(30), Fraction(30), hidden=True)
    nothing = tuple(replace(each, status="ungraded", score=None) for each in (suite, style))
    return [
        make_result("=a,,", (suite, style), name="".join(SEAMS), notes=(QUESTION,)),
        make_result(
            "Zoë/2", (suite, replace(style, requires=("tests",))), download_time="2026-03-04T10:00"
        ),
        make_result("old", (style, older), late=True),
        make_result("ungraded", nothing, error="the engine stopped"),
    ]


words = st.sampled_from(SEAMS).map(lambda seam: f"so{seam}on")
commands = st.one_of(
    st.tuples(st.just("mark"), st.sampled_from(["tests", "style"]), st.just("--score=2")),
    st.tuples(st.just("mark"), st.just("style"), st.just("--item=vague")),
    st.tuples(st.just("mark"), st.just("--at=main.cpp:2"), words.map("--comment={}".format)),
    st.tuples(st.just("mark"), st.just(f"--accept={QUESTION.code}")),
    st.tuples(
        st.just("adjust"),
        st.sampled_from(["--by=1.5", "--by=-1.5", "--by=-10", "--extend=1"]),
        words.map("--reason={}".format),
    ),
    st.tuples(st.just("override"), st.just("--score=10"), words.map("--reason={}".format)),
    st.tuples(st.just("override"), st.just("--remove")),
    st.tuples(st.just("withdraw"), st.integers(1, 2)),
)


@contextlib.contextmanager
def no_remaking():
    with mock.patch.object(OutFolder, "load", side_effect=AssertionError("it loaded the class")):
        yield


@settings(max_examples=25, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from(varied_class()), min_size=1, unique_by=lambda each: each.id),
    st.sampled_from([None, DUE]),
    st.lists(st.tuples(st.integers(0, 3), commands), min_size=4, max_size=8),
)
def test_every_file_is_as_report_would_make_it(results, late, steps):
    with tempfile.TemporaryDirectory() as home:
        out = store(Path(home, "out"), *results, late=late)
        for at, (command, *rest) in steps:
            with no_remaking(), contextlib.suppress(InputError):
                run(out, command, results[at % len(results)].id, *rest)
            assert_in_line(out)


@pytest.fixture
def out(tmp_path):
    return hand_in(tmp_path / "out", "ada", "bo", "cy").path


def append(path, text):
    path.write_text(path.read_text() + text)


BY_HAND = '[overrides.bo]\nscore = 3\nreason = "agreed"\n'
MEANWHILE = {
    "an override by hand": lambda out: append(out / "overrides.toml", BY_HAND),
    "no overrides": lambda out: (out / "overrides.toml").unlink(),
    "a deleted report": lambda out: (out / "junit.xml").unlink(),
    "a saved spreadsheet": lambda out: edit(out / "scores.csv", ("bo,", "BO,")),
    "reformatted results": lambda out: edit(out / "results.json", ("\n", "")),
    "deleted feedback": lambda out: (out / "feedback" / "bo.txt").unlink(),
    "edited feedback": lambda out: append(out / "feedback" / "bo.txt", "well done"),
    "an edited source": lambda out: append(out / "sources" / "bo" / "main.cpp", "// more"),
    "no stamp": lambda out: (out / ".stamp.json").unlink(),
    "half a stamp": lambda out: (out / ".stamp.json").write_text('{"stamp": {"gr'),
    "a wrong stamp": lambda out: edit(out / ".stamp.json", ('"ada"', '"x"'), ('"bo"', '"ada"')),
    "another release": lambda out: edit(out / ".stamp.json", ('"grader": "', '"grader": "0')),
}


@pytest.mark.parametrize("change", MEANWHILE)
def test_whatever_has_changed_meanwhile_is_brought_into_line(out, change):
    MEANWHILE[change](out)
    run(out, *MARK)
    assert scores(out) == {"ada": 8, "bo": 3 if "by hand" in change else 7, "cy": 7}
    assert_in_line(out)
    with no_remaking():
        run(out, *MARK)


@pytest.mark.parametrize("change", MEANWHILE)
def test_a_regrade_with_no_change_brings_it_into_line_too(out, change):
    MEANWHILE[change](out)
    hand_in(out, "ada", "bo", "cy")
    assert scores(out) == {"ada": 7, "bo": 3 if "by hand" in change else 7, "cy": 7}
    assert "more" not in (out / "sources" / "bo" / "main.cpp").read_text()
    assert_in_line(out)


@pytest.mark.parametrize("files", range(8))
def test_a_regrade_finishes_one_that_was_killed(out, files):
    with killed_after(out, files), pytest.raises(KeyboardInterrupt):
        hand_in(out, "ada", "bo", "cy", text="int main() {}")
    hand_in(out, "ada", "bo", "cy", text="int main() {}")
    assert_in_line(out)


def test_the_reports_of_another_version_are_remade(out):
    with (
        mock.patch("grader.course.store.stamp.own_digest", return_value="another"),
        mock.patch("grader.reports.feedback.result_text", return_value="in other words"),
    ):
        run(out, "report")
    run(out, *MARK)
    assert_in_line(out)


def test_an_override_that_is_saved_while_the_reports_are_made_is_not_missed(out):
    load = OutFolder.read

    def then_saved(folder, setting):
        results = load(folder, setting)
        append(out / "overrides.toml", BY_HAND)
        return results

    with mock.patch.object(OutFolder, "read", then_saved):
        run(out, "report")
    run(out, *MARK)
    assert scores(out)["bo"] == 3


def test_the_first_release_s_folder_takes_a_mark_under_its_override(tmp_path):
    out = shutil.copytree(ROOT / "tests" / "cli" / "format_1", tmp_path / "out")
    before, kept = scores(out), (out / "overrides.toml").read_bytes()
    said = run(out, "mark", "tabitha_table", "recursion", "--score=1")
    assert "grader override tabitha_table --remove" in said
    assert (scores(out), (out / "overrides.toml").read_bytes()) == (before, kept)
    assert_in_line(out)
    run(out, "override", "tabitha_table", "--remove")
    assert scores(out) == before | {"tabitha_table": 9}
    assert stored(out)["tabitha_table"]["status"] == "failed"


@pytest.mark.parametrize("files", range(7))
@pytest.mark.parametrize("command", [MARK, ("override", "ada", "--score=8", "--reason=agreed")])
def test_a_kill_after_any_file_leaves_the_decision_whole_or_absent(out, command, files):
    with killed_after(out, files) as written:
        assert "up to date" not in run(out, *command)
    assert OutFolder(out).student("ada").score == (8 if written else 7)
    run(out, "adjust", "bo", "--by=2", "--reason=a bonus")
    assert scores(out) == {"ada": 8 if written else 7, "bo": 9, "cy": 7}
    assert_in_line(out)


def start(out, *words):
    command = [*GRADER, *words, "--out", out]
    return subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL)


def test_people_who_decide_at_once_lose_nothing_even_behind_one_who_is_killed(out, tmp_path):
    (tmp_path / "marks.csv").write_text("id,criterion,score,comment\ncy,style,2,tidy\n")
    hold = (
        "import pathlib, sys; from grader.course.store.folder import OutFolder\n"
        "with OutFolder(pathlib.Path(sys.argv[1])).held(): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, out], env=environment(), **pipes) as holder:
        assert holder.stdout.readline()
        before = contents(out)
        people = [
            *(start(out, "adjust", "ada", f"--by={n / 10}", "--reason=x") for n in (1, 2, 4)),
            start(out, *MARK),
            start(out, "override", "bo", "--score=3", "--reason=agreed"),
            start(out, "import", tmp_path / "marks.csv"),
            start(out, "report"),
        ]
        assert start(out, "withdraw", "ada").wait(120) == 0, "a reader does not wait"
        assert contents(out) == before
        holder.kill()
    assert [each.wait(120) for each in people] == [0] * len(people)
    assert scores(out) == {"ada": 8.7, "bo": 3, "cy": 9}
    assert_in_line(out)
