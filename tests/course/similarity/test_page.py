"""similar.html, driven in Chromium by keyboard."""

import pytest
from selenium.webdriver import Keys

from tests.course.marking.classroom import page_data
from tests.course.similarity.programs import classmates, disguised, program, store
from tests.reports.test_html_report import Page, browser  # noqa: F401
from tests.support import cli

MARKUP = "<img src=x onerror=alert(1)></script>"
COMMENT = f"// it has some words {MARKUP} \udcff\n"


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    works = classmates(8) | {"ada": program(1, 12), "bo": disguised(1, 12)}
    works |= {id: {"$a<b>.cpp": COMMENT + program(2)} for id in ("cy", "di")}
    out = store(tmp_path_factory.mktemp("similar") / "out", works, names={"cy": MARKUP})
    cli("similar", "--out", out)
    return out / "similar.html"


@pytest.fixture
def page(browser, written):  # noqa: F811
    browser.get(written.as_uri())
    yield Page(browser)
    assert browser.get_log("browser") == []


def test_pairs_are_found_and_read_by_keyboard(page):
    page.press("/", "bo", Keys.ENTER, Keys.ENTER)
    page.wait_for("ada and bo")
    tops = "return [...document.querySelectorAll('.pane')].map(pane => { const line = "
    tops += "pane.querySelector('.current'); return [line.getBoundingClientRect().top, "
    tops += "+line.dataset.number] })"
    seen = set()
    for _ in range(12):
        page.press("n")
        (left, here), (right, there) = page.driver.execute_script(tops)
        assert 0 < min(left, right) <= max(left, right) < page.driver.get_window_size()["height"]
        assert f"main.cpp:{here}" in page.one("[role=status]").text
        seen.add((here, there))
    assert len(seen) == 12
    assert [there for _, there in sorted(seen)] == sorted((t for _, t in seen), reverse=True)
    page.press(Keys.ESCAPE)
    assert page.focused == "ada"


def test_students_text_stays_text(page):
    page.press("j", Keys.ENTER)
    page.wait_for(f"{MARKUP} and di")
    assert f"it has some words {MARKUP} \\xff" in page.texts(".equal code")
    assert page.texts(".source h2") == ["$a<b>.cpp"] * 2
    assert page.texts(".current") != []
    assert page.texts("img") == []
    page.press("j")
    page.wait_for("ada and bo")


def test_a_crowd_leaves_room_on_the_page_for_other_pairs(tmp_path):
    crowd = {f"c{number}": program("leak", 2) for number in range(320)}
    out = store(tmp_path / "out", crowd | classmates(8) | {"bo": disguised("s3")})
    cli("similar", "--out", out)
    data = page_data(out / "similar.html")
    with_source = {work["ids"] for work in data["students"] if work["files"]}
    assert with_source >= {"bo", "s0003"}
    assert len(with_source) < 40
    assert [len(group) for group in data["groups"]] == [320]
