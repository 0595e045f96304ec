"""The marking page in Chromium, and the round trip through the file that it saves."""

import pytest
from selenium.webdriver import Keys

from grader.actions.assign import assign
from grader.course.marking.importing import import_marks
from grader.course.store.folder import OutFolder
from tests.course.marking.classroom import QUESTION, hand_in, result_of
from tests.course.store.desk import store
from tests.course.store.test_decisions import criterion, standing
from tests.course.store.test_edited_rubric import grade
from tests.reports.test_html_report import Page, browser  # noqa: F401
from tests.support import cli, eventually, make_result

MARKUP = "</script><img src=x onerror=alert(1)><!-- $data &amp;"


class Desk(Page):
    def __init__(self, driver, downloads):
        super().__init__(driver)
        self.downloads = downloads

    def open(self, folder, marker="ann"):
        (share,) = assign(folder, [marker])
        self.driver.get(share.page.as_uri())

    def reopen(self):
        address, old = self.driver.current_url, self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        new = self.driver.current_window_handle
        self.driver.switch_to.window(old)
        self.driver.close()
        self.driver.switch_to.window(new)
        self.driver.get(address)

    def forget(self):
        """As on another computer."""
        self.driver.execute_script("localStorage.clear()")
        self.driver.refresh()

    def save(self):
        self.click("Save to a file")
        eventually(lambda: [p for p in self.downloads.glob("*-*.json") if p.stat().st_size])
        (path,) = self.downloads.glob("*-*.json")
        return path.rename(path.with_name(f"{len(list(self.downloads.iterdir()))}.json"))

    def load(self, path):
        self.one("#file").send_keys(str(path))
        eventually(lambda: path.name in self.text("#said"))

    def text(self, selector):
        return self.texts(selector)[0]


@pytest.fixture
def desk(browser, tmp_path_factory):  # noqa: F811
    downloads = tmp_path_factory.mktemp("downloads")
    where = {"behavior": "allow", "downloadPath": str(downloads)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", where)
    yield Desk(browser, downloads)
    assert browser.get_log("browser") == []
    browser.execute_script("localStorage.clear()")


def said(folder, student):
    return [(each.kind, each.reason, each.line) for each in result_of(folder, student).decisions]


def test_a_class_is_marked_by_keyboard_and_the_totals_are_those_of_the_import(desk, tmp_path):
    hand_in(tmp_path, "ada", doubtful=True, notes=(QUESTION,))
    folder = hand_in(tmp_path, "ben", "cat")
    cli("adjust", "ben", "--by", -2, "--reason", "wrong name", "--out", tmp_path)
    desk.open(folder)
    assert desk.texts(".card h3 > button > b") == ["source-not-built", "output", "style"]
    assert desk.texts(".marked + .remark")[0] == "compile-warning unused variable"
    assert "int" in desk.texts(".keyword")
    desk.press("a", "a", "1", "2", "1", "c", "fine; just names", Keys.ENTER)
    desk.press("l", Keys.DOWN, Keys.DOWN, Keys.ENTER, "drop it", Keys.ENTER)
    assert (desk.text("#total"), desk.text("#done span")) == ("8.5", "1 of 3 done")
    desk.press("n", "f", Keys.DOWN, "s", "7,25", Keys.ENTER, "n", "s", "0", Keys.ENTER, "n")
    assert "Everything is marked" in desk.text("#said")
    assert desk.text("#state") == "7 changes not saved to a file"
    assert desk.texts("#roster .figure") == ["8.5", "7.25", "7"]
    cli("import", desk.save(), "--out", tmp_path)
    assert desk.text("#state") == "Nothing to save"
    results = [(result.score, result.status) for result in folder.load().submissions]
    assert results == [(8.5, "failed"), (7.25, "failed"), (7, "failed")]
    assert {("comment", "drop it", 3), ("mark", "fine; just names", None)} < {*said(folder, "ada")}


def test_markup_stays_text_all_the_way_round(desk, tmp_path):
    folder = hand_in(tmp_path, MARKUP, text=f"// {MARKUP}\n", name=MARKUP, items={MARKUP: -1})
    desk.open(folder, MARKUP)
    desk.press("1")
    desk.one(".sources .line").click()
    desk.press(MARKUP, Keys.ENTER)
    import_marks(folder, [desk.save()])
    assert sorted(said(folder, MARKUP)) == [("comment", MARKUP, 1), ("mark", "", None)]
    desk.forget()
    desk.open(folder, MARKUP)
    assert desk.texts("#marker, h1, .note .reason, .item span") == [MARKUP] * 4
    assert desk.texts(".sources .line") == [f"// {MARKUP}"]
    assert desk.texts("img") == []


def test_a_closed_tab_and_a_remade_page_lose_not_even_half_a_comment(desk, tmp_path):
    desk.open(hand_in(tmp_path, "ben", "cat"))
    desk.press("j", "1", "l", Keys.ENTER, "half a thou")
    desk.reopen()
    assert desk.texts("h1, #total, .note .reason") == ["cat", "8", "half a thou"]
    desk.open(hand_in(tmp_path, "ada"))
    assert desk.texts("h1, #total, .note .reason") == ["cat", "8", "half a thou"]
    assert desk.text("#state") == "2 changes not saved to a file"


def test_two_tabs_keep_each_others_work(desk, tmp_path):
    folder = hand_in(tmp_path, "ada", "ben")
    desk.open(folder)
    first = desk.driver.current_window_handle
    desk.driver.switch_to.new_window("tab")
    desk.open(folder)
    desk.press("j", "1")
    desk.driver.close()
    desk.driver.switch_to.window(first)
    desk.press("f")
    eventually(lambda: desk.texts("#roster .figure") == ["9", "8"])
    import_marks(folder, [desk.save()])
    assert [result.score for result in folder.load().submissions] == [9, 8]


def test_work_goes_on_at_another_computer_and_a_deleted_comment_is_withdrawn(desk, tmp_path):
    folder = hand_in(tmp_path, "ada")
    desk.open(folder)
    desk.press("f", "l", Keys.ENTER, "one", Keys.ENTER, Keys.DOWN, Keys.ENTER, "two", Keys.ENTER)
    first = desk.save()
    import_marks(folder, [first])
    desk.forget()
    assert desk.texts(".note") == []
    desk.load(first)
    desk.click("Delete")
    desk.click("Edit")
    desk.press(" more", Keys.ENTER)
    desk.load(first.rename(first.with_name("older.json")))
    assert desk.texts(".note .reason") == ["two more"]
    import_marks(folder, [desk.save()])
    assert said(folder, "ada") == [("mark", "", None), ("comment", "two more", 2)]


def test_the_page_shows_what_others_decided_and_may_then_change_it(desk, tmp_path):
    folder = hand_in(tmp_path, "ada")
    options = ["--author", "lead", "--out", tmp_path]
    cli("mark", "ada", "style", "--score", 1, "--comment", "hm", "--at", "main.cpp:2", *options)
    desk.open(folder)
    assert desk.texts(".note b, .note .reason, .staff-marks p") == ["lead", "hm", "lead gave 1."]
    desk.press("f")
    import_marks(folder, [desk.save()])
    assert result_of(folder, "ada").score == 9
    cli("withdraw", "ada", 3, *options)
    desk.open(folder)
    assert desk.text("#total") == "8"


def test_work_on_an_earlier_source_is_kept_until_it_is_confirmed(desk, tmp_path):
    desk.open(hand_in(tmp_path, "ada"))
    desk.press("1", "l", Keys.ENTER, "who?", Keys.ENTER)
    folder = hand_in(tmp_path, "ada", text="int main() {}\n")
    desk.open(folder)
    assert "the work has changed" in desk.text(".doubt")
    assert desk.text("#done span") == "0 of 1 done"
    desk.press("a")
    desk.click("It still applies")
    import_marks(folder, [desk.save()])
    assert (result_of(folder, "ada").score, result_of(folder, "ada").status) == (8, "failed")


def test_a_comment_on_an_earlier_source_shows_its_line_as_it_was(desk, tmp_path):
    folder = hand_in(tmp_path, "ada")
    cli("mark", "ada", "--at", "main.cpp:1", "--comment", "not needed", "--out", tmp_path)
    desk.open(folder)
    assert desk.texts(".note .quoted") == []
    desk.open(hand_in(tmp_path, "ada", text="int main() {}\n"))
    assert desk.texts(".note .quoted") == ["#include <iostream>"]


def test_a_marker_is_told_that_a_hidden_criterions_comment_is_not_seen(desk, tmp_path):
    desk.open(hand_in(tmp_path, "ada", hidden=True))
    labels = desk.texts(".controls > label")
    assert [label.split(" will ")[1] for label in labels] == ["not see", "see"]


def test_a_comment_that_still_applies_follows_its_line(desk, tmp_path):
    desk.open(folder := hand_in(tmp_path, "ada"))
    desk.press("l", Keys.ENTER, "not needed", Keys.ENTER)
    import_marks(folder, [desk.save()])
    desk.open(hand_in(tmp_path, "ada", text="int main() {}\n"))
    assert desk.texts(".note button") == ["Edit", "Delete"]
    desk.open(hand_in(tmp_path, "ada", text="// Ada\n#include <iostream>\n"))
    desk.click("It still applies")
    import_marks(folder, [desk.save()])
    assert said(folder, "ada") == [("comment", "not needed", 2)]


def test_a_mistyped_score_leaves_no_mark(desk, tmp_path):
    desk.open(hand_in(tmp_path, "ada"))
    desk.press("s", "15", Keys.ENTER)
    assert desk.text(".wrong") == "15 was not taken: give a number from 0 to 2."
    assert desk.text("#done span") == "0 of 1 done"


def test_the_file_of_another_marker_is_not_loaded(desk, tmp_path):
    folder = hand_in(tmp_path, "ada")
    desk.open(folder)
    desk.press("f")
    saved = desk.save()
    desk.open(folder, "bo")
    desk.load(saved)
    assert "holds the marks of ann" in desk.text("#said")
    assert desk.text("#done span") == "0 of 1 done"


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(desk, tmp_path):
    folder = hand_in(tmp_path, "ada")
    desk.open(folder)
    assert not desk.one("#refused").is_displayed()
    desk.driver.execute_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    desk.press("f")
    assert desk.one("#refused").is_displayed()
    import_marks(folder, [desk.save()])
    assert result_of(folder, "ada").score == 9


def test_words_typed_for_staff_stay_hidden_once_their_criterion_is_shown(desk, tmp_path):
    desk.open(hand_in(tmp_path, "ada", hidden=True))
    desk.press("1", "c", "looks copied", Keys.ENTER)
    desk.open(folder := hand_in(tmp_path, "ada"))
    desk.press("2")
    assert "Comment, which the student will not see" in desk.texts(".card.active label")
    import_marks(folder, [desk.save()])
    assert said(folder, "ada") == [("mark", "looks copied", None)]
    assert "copied" not in (tmp_path / "feedback" / "ada.txt").read_text()


def test_a_correction_of_a_score_that_has_changed_is_confirmed_on_the_page(desk, tmp_path):
    cli("mark", "ada", "a", "--score=3", "--out", grade(tmp_path, criterion("a", 0)))
    desk.open(folder := OutFolder(grade(tmp_path, criterion("a", 1))), "bo")
    assert "the automatic score has changed" in desk.text(".doubt")
    desk.press("a")
    import_marks(folder, [desk.save()])
    assert standing(tmp_path) == (3, "failed")


def test_a_criterion_worth_nothing_has_a_card_only_if_there_is_something_to_read(desk, tmp_path):
    criteria = (criterion("run", 0, 0), criterion("build", 0, 0, findings=(QUESTION,)))
    store(tmp_path, make_result("ada", (*criteria, criterion("output", 1))))
    desk.open(OutFolder(tmp_path))
    assert desk.texts(".card h3 > button > b") == ["output", "build"]
