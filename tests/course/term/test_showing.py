"""`grader course`, course.toml, and one export for the term."""

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from grader.errors import InputError
from tests.course.gradebook import exports
from tests.course.term.courses import Course, run
from tests.reports.test_html_report import browser  # noqa: F401
from tests.support import edit


@pytest.fixture
def course(tmp_path):
    made = Course(tmp_path / "spring #1")
    made.grade(1, {"hw1-aquill": 2, "hw1-bo-reed": 0, "hw1-cyv": None, "hw1-tester": 0})
    made.grade(2, {"4101": 2, "4103": 0})
    return made


def test_the_terminal_and_the_sheet_show_what_is_missing_late_or_waiting(course):
    said = run("course", course.folder)
    assert "4101 Ada Quill 10* 9* 0 4102 Bo Reed 10 - 3 4103 Cy Vale 10? 10 0 to 3" in said
    assert "hw2, out of 10: 1 missing, 1 late not graded yet: results/hw3" in said
    assert "hw1: hw1-tester fits nobody on the roster" in said
    assert (course.folder / "course.csv").read_text().splitlines() == [
        "id,name,section,hw1,hw1 status,hw2,hw2 status,slip_days_left",
        "4101,Ada Quill,A,10,late,9,late,0",
        "4102,Bo Reed,A,10,,,missing,3",
        "4103,Cy Vale,B,10,to review,10,,0 to 3",
    ]
    assert "No work from 1 student on the roster: Bo Reed (4102)" in course.do(2, "report")


def test_the_page_filters_and_links_to_each_report(course, browser):  # noqa: F811
    edit(course.folder / "roster.csv", ("Bo Reed", "=<img src=x onerror=alert(1)>"))
    assert course.table()["4102"]["name"].startswith("'=")
    browser.get((course.folder / "course.html").as_uri())

    def shown():
        rows = browser.find_elements(By.CSS_SELECTOR, ".term tbody th")
        return [row.text for row in rows if row.is_displayed()]

    browser.find_element(By.CSS_SELECTOR, "[value='Missing work']").click()
    assert shown() == ["=<img src=x onerror=alert(1)>4102"]
    browser.find_element(By.CSS_SELECTOR, "[value='All']").send_keys(Keys.ENTER, "/")
    browser.switch_to.active_element.send_keys("ada@")
    assert shown() == ["Ada Quill4101"]
    browser.find_element(By.CSS_SELECTOR, ".term tbody a").click()
    assert browser.find_element(By.CSS_SELECTOR, "#student h1").text.startswith("Ada Quill")
    assert "2 spent on this assignment" in browser.find_element(By.CSS_SELECTOR, ".facts").text
    course.do(2, "report")
    browser.get((course.out(2) / "report.html").as_uri())
    assert "No work from 1 student: =<img" in browser.find_element(By.CSS_SELECTOR, ".roster").text
    assert browser.get_log("browser") == []


def test_one_export_fills_each_column_and_keeps_the_other_cells(course):
    grades, said = course.export(cells={"4102": ["", "7.50"], "4103": ["EX", ""]})
    assert grades == {"4101": ["10", "9"], "4102": ["10", "7.50"], "4103": ["EX", "10"]}
    assert "submissions with no row (1): hw1-tester" in said
    course.do(1, "adjust", "4101", "--extend", "1", "--reason", "ill")
    assert course.export(cells=grades)[0] == {"4101": ["10", "10"]}


def test_a_column_of_another_title_is_named_in_the_course(course):
    titles = ("hw1 (71)", "Linked lists (72)")
    grades, said = course.export(titles=titles)
    assert (grades["4101"], '"results/hw2" = "TITLE"' in said) == (["10"], True)
    edit(course.folder / "course.toml", ("]\n", ']\n[columns]\n"results/hw2" = "Linked lists"\n'))
    assert course.export(titles=titles)[0]["4101"] == ["10", "9"]


def test_two_assignments_never_share_a_column(course):
    with pytest.raises(InputError, match="would both fill the column"):
        course.export(titles=("Lab (71)",))
    assert not (course.folder / "filled.csv").exists()


def test_two_works_of_one_student_fill_nothing_until_one_is_claimed(course):
    course.grade(2, {"aquill": 0})
    grades, said = course.export("--missing-zero")
    assert (grades["4101"], "ambiguous, not filled (2)" in said) == (["10", ""], True)
    assert course.table()["4101"]["hw2 status"] == "to review"
    edit(course.folder / "roster.csv", ("aquill,A,,", "aquill,A,,aquill"))
    assert course.export()[0]["4101"] == ["10", "10"]


def test_blackboard_gets_comments_beside_each_column(course):
    header = ["Last Name", "First Name", "Username", "Email", "hw1 |1", "hw2 |2"]
    book = exports.as_csv([header, ["Quill", "Ada", "aq", "ada@example.org", "", ""]])
    (course.folder / "book.csv").write_bytes(book)
    to = course.folder / "filled.csv"
    run("export", course.folder / "book.csv", "--to", to, "--course", course.folder, "--comments")
    titles, ada = exports.table(to.read_bytes())
    assert (titles[4::5], ada[4::5]) == (["hw1 |1", "hw2 |2"], ["10", "9"])
    assert ["2 spent" in ada[7], "1 spent" in ada[12]] == [True, True]


def test_moodles_worksheet_is_for_one_assignment(course):
    (book := course.folder / "book.csv").write_bytes(exports.moodle())
    with pytest.raises(InputError, match="is for one assignment"):
        run("export", book, "--to", course.folder / "filled.csv", "--course", course.folder)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("slip_days", "slipdays", "line 2: slipdays: unknown key"),
        ("= 3", "= 1.5", "not a whole number"),
        ("roster.csv", "rooster.csv", "there is no rooster.csv"),
        ("results/hw3", "./results/hw1/", "results/hw1 is listed twice"),
        ("results/hw3", "../hw3", "not a relative path inside the course"),
        ("results/hw3", "results/*", "is a pattern"),
        ("]\n", ']\n[columns]\nhw1 = "A"', "columns.hw1: is not one of the results"),
    ],
)
def test_a_mistake_in_the_course_stops_every_command(course, old, new, cause):
    edit(course.folder / "course.toml", (old, new))
    with pytest.raises(InputError, match=cause):
        course.do(2, "show", "4101")


def test_a_folder_that_is_not_listed_is_pointed_out(course):
    course.grade(9, {"4101": 1}, day=30)
    assert "does not list" in course.do(9, "report")
    assert course.on_disk(9) == {"4101": "9"}


def test_another_programs_course_toml_is_left_alone(tmp_path):
    course = Course(tmp_path)
    (tmp_path / "course.toml").write_text('name = "a static site"\n')
    course.grade(1, {"4101": 1})
    assert "warning" not in course.do(1, "report")


def test_an_export_never_replaces_the_roster(course):
    (book := course.folder / "book.csv").write_bytes(exports.canvas())
    with pytest.raises(InputError, match="which the results depend on"):
        run("export", book, "--to", course.folder / "roster.csv", "--course", course.folder)
