"""Reading the code, and using earlier comments again, by keyboard in Chromium."""

from selenium.webdriver import Keys

from grader.course.marking.importing import import_marks
from tests.course.marking.classroom import hand_in
from tests.course.marking.test_page import MARKUP, browser, desk, said  # noqa: F401

# ruff: noqa: F811

OFFERED = "#phrases:not([hidden]) [role=option]"
LONG = "".join(f"int v{n};\n" for n in range(1, 201))


def test_a_comment_is_offered_for_other_students_and_narrowed_by_typing(desk, tmp_path):
    desk.open(folder := hand_in(tmp_path, "ada", "ben", "cat"))
    desk.press("w", "Free the list", Keys.ENTER, "w", MARKUP, Keys.ENTER, "j", "w")
    assert desk.texts(OFFERED) == [MARKUP, "Free the list"]
    desk.press("list fr", Keys.DOWN, Keys.ENTER)
    desk.driver.refresh()
    desk.press("j", "f", "c")
    assert desk.texts(OFFERED) == ["Free the list", MARKUP]
    desk.press(Keys.DOWN, Keys.TAB, " too", Keys.ENTER, "w", "Free", Keys.ENTER)
    import_marks(folder, [desk.save()])
    assert said(folder, "ben") == [("comment", "Free the list", None)]
    assert {words for _, words, _ in said(folder, "cat")} == {"Free the list too", "Free"}


def test_imported_comments_are_offered_in_a_remade_page_at_another_computer(desk, tmp_path):
    desk.open(folder := hand_in(tmp_path, "ada"))
    desk.press("l", Keys.ENTER, "Not needed", Keys.ENTER)
    import_marks(folder, [desk.save()])
    desk.forget()
    desk.open(hand_in(tmp_path, "ben"))
    desk.press("j", "l", "2", Keys.ENTER, Keys.DOWN, Keys.ENTER)
    import_marks(folder, [desk.save()])
    assert said(folder, "ben") == [("comment", "Not needed", 2)]


def test_words_for_staff_are_offered_only_where_no_student_will_read_them(desk, tmp_path):
    desk.open(hand_in(tmp_path, "ada", "ben", hidden=True))
    desk.press("c", "the secret input is 0", Keys.ENTER, "j", "c")
    assert desk.texts(OFFERED) == ["the secret input is 0"]
    for keys in ([Keys.DOWN, "c"], ["w"], ["l", Keys.ENTER]):
        desk.press(Keys.ESCAPE, *keys)
        assert desk.driver.switch_to.active_element.tag_name == "textarea"
        assert desk.texts(OFFERED) == []


def test_files_pages_and_lines_are_reached_by_key(desk, tmp_path):
    desk.open(folder := hand_in(tmp_path, "ada", text=LONG, more={"util.h": LONG.encode()}))
    desk.press(Keys.SPACE, "l")
    assert 20 < int(desk.driver.switch_to.active_element.get_attribute("data-number")) < 60
    desk.press(Keys.RIGHT)
    assert desk.texts(".files [aria-current=true]") == ["util.h"]
    desk.press("l", "123", Keys.ENTER, "why?", Keys.ENTER, "1")
    import_marks(folder, [desk.save()])
    decisions = folder.load().submissions[0].decisions
    assert {(each.file, each.line, each.items) for each in decisions} == {
        ("util.h", 123, ()),
        ("", None, ("no-header",)),
    }
