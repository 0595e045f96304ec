"""An older file takes the place of a stored one, as when a sync client restores it."""

import os
import re
import shutil

import pytest

from grader.course.store.folder import OutFolder
from grader.errors import InputError
from tests.course.marking.classroom import hand_in
from tests.course.store.desk import assert_in_line, run
from tests.support import ROOT, edit, scores


@pytest.fixture
def out(tmp_path):
    return hand_in(tmp_path / "out", "ada", "bo").path


def override(out, student, score):
    return run(out, "override", student, f"--score={score}", "--reason=agreed")


def test_later_decisions_and_withdrawals_are_put_back_and_keep_their_numbers(out):
    run(out, "adjust", "ada", "--by=1", "--reason=first")
    older = (out / "decisions.json").read_bytes()
    run(out, "withdraw", "ada", 1)
    run(out, "adjust", "bo", "--by=2", "--reason=on appeal")
    (out / "decisions.json").write_bytes(older)
    assert "later decisions on ada, bo" in run(out, "adjust", "bo", "--by=0.5", "--reason=more")
    assert scores(out) == {"ada": 7, "bo": 9.5}
    assert [each.reason for each in OutFolder(out).log()["bo"]] == ["on appeal", "more"]
    assert_in_line(out)


def test_decisions_made_on_another_computer_are_joined_to_ours(out, tmp_path):
    run(out, "adjust", "ada", "--by=1", "--reason=both")
    other = shutil.copytree(out, tmp_path / "other")
    run(out, "adjust", "ada", "--by=0.5", "--reason=here")
    run(other, "adjust", "ada", "--by=0.25", "--reason=there")
    shutil.copy(other / "decisions.json", out)
    run(out, "report")
    assert scores(out)["ada"] == 8.75


@pytest.mark.parametrize("times", [1, 2])
def test_overrides_made_on_another_computer_are_joined_to_ours(out, tmp_path, times):
    other = shutil.copytree(out, tmp_path / "other")
    override(out, "ada", 1)
    for _ in range(times):
        override(other, "bo", 2)
    shutil.copy(other / "overrides.toml", out)
    assert "later changes for ada were put back" in run(out, "report")
    assert "put back" not in run(out, "report")
    assert scores(out) == {"ada": 1, "bo": 2}


@pytest.mark.parametrize(("year", "score"), [(2001, 1), (2999, 5)])
def test_of_two_computers_overrides_on_one_student_the_later_counts(out, year, score):
    override(out, "ada", 1)
    path = out / "overrides.toml"
    path.write_text(re.sub(r'time = "\d+', f'time = "{year}', path.read_text()))
    edit(path, ("score = 1", "score = 5"))
    run(out, "report")
    assert scores(out)["ada"] == score


def test_results_of_format_1_give_back_what_their_log_has_lost(tmp_path):
    out = shutil.copytree(ROOT / "tests/cli/format_1_marked/out", tmp_path / "out")
    before = scores(out)
    (out / "decisions.json").write_text('{"format_version": 1, "decisions": {}}')
    run(out, "report")
    assert scores(out) == before


def test_older_results_give_way_to_the_later_and_are_kept(out):
    older = (out / "results.json").read_bytes()
    hand_in(out, "cy")
    (out / "results.json").write_bytes(older)
    assert "older version" in run(out, "mark", "cy", "style", "--score=1")
    assert scores(out) == {"ada": 7, "bo": 7, "cy": 8}
    (out / "backup/older-results.json").replace(out / "results.json")
    (out / "backup/results.json").unlink()
    run(out, "report")
    assert scores(out) == {"ada": 7, "bo": 7}


def test_deleted_results_and_decisions_do_not_come_back(out):
    hand_in(out, "cy")
    run(out, "adjust", "ada", "--by=1", "--reason=a bonus")
    override(out, "bo", 1)
    for name in ("results.json", "decisions.json", "overrides.toml"):
        (out / name).unlink()
    hand_in(out, "ada", "bo")
    run(out, "report")
    assert scores(out) == {"ada": 7, "bo": 7}
    assert '"cy"' in (out / "backup/older-results.json").read_text()
    assert "a bonus" in (out / "backup/older-decisions.json").read_text()


@pytest.mark.parametrize("name", ["results.json", "decisions.json"])
@pytest.mark.parametrize(("size", "cause"), [(50, "is damaged"), (2**31, "larger than 1,024 MiB")])
def test_a_cut_or_huge_file_is_refused_and_its_copy_is_offered(out, name, size, cause):
    run(out, "adjust", "ada", "--by=1", "--reason=a bonus")
    os.truncate(out / name, size)
    with pytest.raises(InputError, match=cause) as refusal:
        run(out, "mark", "ada", "--comment=hello")
    assert f"copy {out / 'backup' / name} over it" in refusal.value.hint
    shutil.copy(out / "backup" / name, out)
    run(out, "report")
    assert scores(out) == {"ada": 8, "bo": 7}


@pytest.mark.parametrize("first", [None, '[overrides.ada]\nscore = 1\nreason = "by hand"\n'])
def test_later_overrides_are_put_back(out, first):
    path = out / "overrides.toml"
    if first:
        path.write_text(first)
    else:
        override(out, "ada", 1)
    older = path.read_bytes()
    run(out, "override", "ada", "--remove")
    override(out, "bo", 2)
    path.write_bytes(older)
    assert "later changes for ada, bo were put back" in run(out, "report")
    assert scores(out) == {"ada": 7, "bo": 2}
    assert "put back" not in run(out, "report")


@pytest.mark.parametrize(("change", "score"), [(("score = 1", "score = 3"), 3), (None, 7)])
def test_an_editor_that_was_left_open_loses_neither_its_edit_nor_a_later_override(
    out, change, score
):
    path = out / "overrides.toml"
    override(out, "ada", 1)
    opened = path.read_text()
    override(out, "bo", 2)
    path.write_text(opened.replace(*change) if change else opened.partition("\n[overrides")[0])
    run(out, "report")
    assert scores(out) == {"ada": score, "bo": 2}


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_an_override_that_is_deleted_by_hand_is_gone(out, is_rewritten):
    path = out / "overrides.toml"
    override(out, "ada", 1)
    path.write_text("" if is_rewritten else path.read_text().partition("\n[overrides")[0])
    assert "no longer has the override of ada" in run(out, "report")
    override(out, "bo", 2)
    assert scores(out) == {"ada": 7, "bo": 2}


def test_a_damaged_backup_is_made_again(out):
    run(out, "adjust", "ada", "--by=1", "--reason=a bonus")
    for path in (out / "backup").iterdir():
        edit(path, ('"format_version"', "format"))
    run(out, "report")
    assert scores(out) == {"ada": 8, "bo": 7}
    assert (out / "backup/decisions.json").read_bytes() == (out / "decisions.json").read_bytes()


def test_only_a_few_of_another_class_s_overrides_are_named(out):
    entries = (f'[overrides.z{number}]\nscore = 1\nreason = "x"\n' for number in range(300))
    (out / "overrides.toml").write_text("".join(entries))
    said = run(out, "report")
    assert (said.count("not in the results"), "290 more of its ids" in said) == (10, True)
