"""Giving one mark or comment to all who have the same wrong output, in Chromium."""

from selenium.webdriver import Keys

from grader.course.marking.importing import import_marks
from tests.course.marking.classroom import hand_in, result_of
from tests.course.marking.test_page import MARKUP, browser, desk, said  # noqa: F401
from tests.support import cli

# ruff: noqa: F811


def scores(folder):
    return {one.id: one.score for one in folder.load().submissions}


def ticked(desk):
    return desk.texts(".members .choice:has(:checked) bdi")


def test_a_mark_goes_to_the_group_less_whoever_is_left_out(desk, tmp_path):
    hand_in(tmp_path, "ada", "ben", "cat", "dev", printed="41")
    desk.open(folder := hand_in(tmp_path, "eve", printed="43"))
    desk.press("f", Keys.DOWN, "s", "7.5", Keys.ENTER, "c", MARKUP, Keys.ENTER, "g")
    assert ticked(desk) == ["ben", "cat", "dev"]
    assert desk.texts(".members p.quiet") == ["output 7 → 7.5"] * 3
    desk.press(Keys.DOWN)
    assert '\tputs("cat");' in desk.texts("dialog .line")
    assert desk.texts("img") == []
    desk.press(Keys.SPACE, Keys.ENTER)
    import_marks(folder, [desk.save()])
    assert scores(folder) == {"ada": 9.5, "ben": 7.5, "cat": 7, "dev": 7.5, "eve": 7}
    assert said(folder, "dev") == [("mark", MARKUP, None)]


def test_an_earlier_mark_is_shown_and_stays_unless_it_is_ticked(desk, tmp_path):
    folder = hand_in(tmp_path, "ada", "ben", "cat", "dev", printed="41")
    cli("mark", "cat", "output", "--score=5", "--author=lead", "--out", tmp_path)
    desk.open(folder)
    desk.press("j", Keys.DOWN, "s", "3", Keys.ENTER, "k", Keys.DOWN, "f", "g")
    assert desk.texts(".loss") == [
        "If ticked, replaces your mark of 3 for output",
        "If ticked, replaces lead's mark of 5 for output",
    ]
    assert ticked(desk) == ["dev"]
    desk.press(Keys.DOWN, Keys.SPACE, Keys.ENTER)
    import_marks(folder, [desk.save()])
    assert scores(folder) == {"ada": 8, "ben": 3, "cat": 8, "dev": 8}


def test_giving_can_be_undone(desk, tmp_path):
    desk.open(folder := hand_in(tmp_path, "ada", "ben", "cat", printed="41"))
    desk.press("j", Keys.DOWN, "s", "3", Keys.ENTER, "c", "mine", Keys.ENTER)
    desk.press("k", Keys.DOWN, "f", "w", "for all", Keys.ENTER, "g", Keys.SPACE, Keys.ENTER)
    assert "Gave it to 2 students" in desk.text("#said")
    desk.press("u")
    import_marks(folder, [desk.save()])
    assert scores(folder) == {"ada": 8, "ben": 3, "cat": 7}
    assert (said(folder, "ben"), said(folder, "cat")) == ([("mark", "mine", None)], [])


def test_a_comment_at_a_line_reaches_the_others_once_and_at_no_line(desk, tmp_path):
    desk.open(folder := hand_in(tmp_path, "ada", "ben", printed="41"))
    desk.press("l", "3", Keys.ENTER, "off by one", Keys.ENTER, "g", "1", Keys.ENTER)
    import_marks(folder, [desk.save()])
    desk.open(folder)
    desk.press("g", "1")
    assert (desk.texts(".members p.quiet"), ticked(desk)) == (["has this already"], [])
    assert said(folder, "ada") == [("comment", "off by one", 3)]
    assert said(folder, "ben") == [("comment", "off by one", None)]


def test_words_for_staff_stay_hidden_even_from_one_whose_criterion_is_shown(desk, tmp_path):
    hand_in(tmp_path, "ada", printed="41", hidden=True)
    desk.open(folder := hand_in(tmp_path, "ben", printed="41"))
    desk.press("1", "c", "the secret input is 0", Keys.ENTER, "g", "1", Keys.ENTER)
    import_marks(folder, [desk.save()])
    assert [each.reason for each in result_of(folder, "ben").decisions] == ["the secret input is 0"]
    assert not any("secret" in path.read_text() for path in (tmp_path / "feedback").iterdir())


def test_results_without_a_digest_or_from_other_rules_have_no_groups(desk, tmp_path):
    hand_in(tmp_path, "ada", "ben")
    hand_in(tmp_path, "cat", printed="41", assignment_digest="old")
    desk.open(hand_in(tmp_path, "dev", printed="41", assignment_digest="new"))
    desk.press(*"gjgjgjg")
    assert desk.texts("h1, dialog") == ["dev"]
