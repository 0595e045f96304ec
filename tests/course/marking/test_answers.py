"""Written answers on the marking page, in Chromium."""

from selenium.webdriver import Keys

from grader.actions.assign import assign
from grader.course.marking.importing import import_marks
from grader.course.store.folder import OutFolder
from grader.reports.html import documents
from tests.course.marking.test_page import MARKUP, browser, desk, said  # noqa: F401
from tests.course.store.test_documents import OK, course  # noqa: F401

# ruff: noqa: F811

PDF = b"%PDF-1.4\n"


def test_a_comment_on_the_answers_is_imported_and_follows_its_line(desk, course):
    course.check(1, {"main.cpp": OK, "answers.md": f"{MARKUP}\nIt is linear.\n".encode()})
    desk.open(folder := OutFolder(course.out))
    assert desk.texts(".files button") == ["answers.md", "main.cpp"]
    assert (desk.text(".document .line"), desk.texts("img")) == (MARKUP, [])
    desk.press("l", "2", Keys.ENTER, "Why?", Keys.ENTER)
    import_marks(folder, [desk.save()])
    assert [(each.file, each.line) for each in course.result.decisions] == [("answers.md", 2)]
    course.check(2, {"answers.md": b"It is linear.\n"})
    desk.open(folder)
    desk.click("It still applies")
    import_marks(folder, [desk.save()])
    assert said(folder, "ada") == [("comment", "Why?", 1)]


def test_a_pdf_without_code_travels_in_the_page_and_waits_for_a_mark(desk, course, tmp_path):
    course.check(1, {"answers.pdf": PDF})
    (share,) = assign(folder := OutFolder(course.out), ["ann"])
    desk.driver.get(share.page.rename(tmp_path / "sent.html").as_uri())
    assert desk.one("iframe").get_attribute("src").startswith("blob:")
    desk.press("a")
    assert desk.text("#done span") == "0 of 1 done"
    desk.press("f")
    import_marks(folder, [desk.save()])
    assert course.result.score == 4
    desk.press("p")
    assert desk.focused == "Open"


def test_documents_that_a_page_has_no_room_for_are_counted(course, monkeypatch):
    course.check(1, {"main.cpp": OK, "answers.pdf": PDF})
    monkeypatch.setattr(documents, "MOST_CARRIED_BYTES", len(PDF) - 1)
    (share,) = assign(OutFolder(course.out), ["ann"])
    assert share.linked == 1
    assert "../documents/ada/answers.pdf" in share.page.read_text()
