"""Written answers in Chromium: readable beside the code, and never run."""

import base64
from fractions import Fraction

import pytest
from selenium.webdriver.common.by import By

from grader.course.feedback.printing import as_docx, as_pdf
from grader.course.intake import gather
from grader.course.store.documents import stored_documents
from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.files.packing import zipped
from grader.files.writing import replace_file
from grader.model import ClassResults, CriterionResult, Wanted
from grader.reports.html import documents
from grader.reports.html.extracting import document_text
from tests.course.intake.downloads import write_folder
from tests.course.store.desk import run
from tests.reports.test_html_report import Page, browser  # noqa: F401
from tests.support import eventually, make_result

SCRIPT = "<script>localStorage.setItem('ran', 'yes')</script>"
HTML = f"<!DOCTYPE html>{SCRIPT}<p>Words &amp; more</p>".encode()
SVG = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4">{SCRIPT}'
    '<rect width="8" height="4" fill="red"/></svg>'
).encode()
GIF = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def store(home, files):
    work = write_folder(home / "ada", {"main.cpp": b"int main() {}\n", **files})
    (ada,) = gather([work], Wanted(("main.cpp",), documents=("answers*",))).submissions
    result = make_result(
        "ada",
        (CriterionResult("build", "passed", Fraction(1), Fraction(1)),),
        notes=ada.notes,
        documents=ada.documents,
        source_digest=ada.digest,
        code_digest=ada.code_digest,
    )
    folder = OutFolder(home / "week #1")
    folder.path.mkdir()
    folder.add_run(Addition(ClassResults("lab", "local", "g++", (result,)), [ada], "by id"))
    return folder


@pytest.fixture(params=["linked", "carried"])
def visit(request, browser, tmp_path):  # noqa: F811
    """Open the report beside its files, or a copy that carries them, far from the results."""

    def open_page(files, *command):
        folder = store(tmp_path, files)
        if command:
            run(folder.path, *command)
        page = folder.path / "report.html"
        if request.param == "carried":
            kept, _ = documents.to_carry(stored_documents(folder.path, folder.student("ada")))
            pieces = documents.carrying(page.read_bytes(), kept)
            replace_file(page := tmp_path / "sent.html", pieces)
        browser.get(f"{page.as_uri()}#student=ada")
        return Page(browser)

    yield open_page
    assert browser.get_log("browser") == []


def test_each_kind_is_shown_above_the_code(visit):
    paragraph = "It is quadratic. " * 100
    files = {
        "answers.md": f"# One\n{paragraph}\n".encode(),
        "answers.docx": as_docx("a < b\nso no"),
        "answers.gif": GIF,
        "answers.pdf": as_pdf("A scan"),
    }
    page = visit(files, "mark", "ada", "--at=answers.md:2", "--comment=Why?")
    assert page.texts(".document h2, .source h2") == [*sorted(files), "main.cpp"]
    assert page.texts(".document .line") == ["a < b", "so no", "# One", paragraph]
    assert page.texts(".document .line + .said .reason") == ["Why?"]
    eventually(lambda: page.one(".document img").get_property("naturalWidth") == 1, 10)
    page.driver.switch_to.frame(page.one(".document iframe"))
    script = "return document.contentType"
    eventually(lambda: page.driver.execute_script(script) == "application/pdf", 10)
    page.driver.switch_to.default_content()


def test_nothing_of_a_students_runs_in_the_page_or_from_its_links(visit, tmp_path):
    disguised = ("html", "xhtml", "md", "pdf", "png", "docx", "mht", "xml", "tex")
    files = {f"answers.{ending}": HTML + ending.encode() for ending in disguised}
    files |= {"answers.svg": SVG, "answers": HTML, "answers2.html": HTML + b"\0"}
    files |= {"answers2.gif": GIF + HTML, "answers2.doc": HTML + b"\1"}
    page = visit(files)
    driver, saved = page.driver, tmp_path / "saved"
    driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(saved)}
    )
    red = "return arguments[0].getContext('2d').getImageData(9, 9, 1, 1).data[0]"
    eventually(lambda: driver.execute_script(red, page.one("canvas")) == 255, 10)
    assert "Words & morehtml" in "".join(page.texts(".document .line"))

    links = driver.find_elements(By.CSS_SELECTOR, ".document a")
    assert len(links) == len(files)
    names = [link.get_attribute("download") for link in links]
    addresses = [link.get_attribute("href") for link in links]
    home = driver.current_window_handle
    driver.switch_to.new_window("tab")
    for address in addresses:  # as "open in a new tab" would, which ignores `download`
        driver.get(address)
    stored = [path.name for path in tmp_path.glob("week*/documents/ada/*")]
    endings = {name.rpartition(".")[2] for name in (*names, *stored) if name}
    assert endings == {"txt", "md", "tex", "gif", "doc", "bin"}
    assert ran(driver, home) is None

    driver.get((tmp_path / "ada/answers.html").as_uri())  # the control: this one does reach us
    eventually(lambda: ran(driver, home) == "yes", 10)
    driver.execute_script("localStorage.clear()")
    driver.close()
    driver.switch_to.window(home)


def ran(driver, home):
    here = driver.current_window_handle
    driver.switch_to.window(home)
    value = driver.execute_script("return localStorage.getItem('ran')")
    driver.switch_to.window(here)
    return value


def test_the_marker_is_told_that_there_are_none(visit):
    (notice,) = visit({"essay.pdf": b"%PDF-1.4"}).texts(".notice")
    assert notice == "Written answers: no document named answers* was found.found essay.pdf"


def test_a_page_with_no_room_leaves_the_largest_out(tmp_path, monkeypatch):
    folder = store(tmp_path, {"answers.txt": b"a" * 90, "answers.md": b"b" * 20})
    monkeypatch.setattr(documents, "MOST_CARRIED_BYTES", 100)
    parts = documents.to_carry(stored_documents(folder.path, folder.student("ada")))
    assert [[each.document.name for each in part] for part in parts] == [
        ["answers.md"],
        ["answers.txt"],
    ]


@pytest.mark.parametrize(
    ("kind", "data", "text"),
    [
        (
            "html",
            b"<style>p{}</style><p>a < b, n<sup>2</sup><img src=x><br>c",
            "a < b, n^2[picture]\nc",
        ),
        ("odt", zipped({"content.xml": b"<text:p>a<text:s/>b</text:p>"}), "a b"),
        ("docx", zipped({"word/document.xml": b'n<w:vertAlign w:val="superscript"/>2'}), "n^2"),
        ("text", b"\n" * (3 << 20), None),
        ("docx", b"PK\x03\x04 cut short", None),
        ("docx", zipped({"word/document.xml": b" " * (17 << 20)}), None),
    ],
    ids=["html", "odt", "power", "endless", "damaged", "bomb"],
)
def test_words_are_taken_from_markup(kind, data, text):
    assert document_text(kind, lambda: data) == text
