"""report.html, driven in Chromium from a file:// address as an instructor opens it."""

import os
import re
import shlex
import subprocess
from dataclasses import replace
from fractions import Fraction

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from grader.course.store.applying import decided
from grader.model import (
    CaseResult,
    ClassResults,
    CriterionResult,
    Decision,
    Diagram,
    Excerpt,
    FileFate,
    Finding,
    LatePolicy,
    Miss,
    Override,
    Region,
    Rerun,
    Signature,
    StepCount,
)
from grader.reports import html
from grader.reports.html.data import class_data
from grader.text.shown import excerpt
from tests.course.marking.classroom import QUESTION, hand_in, result_of
from tests.support import GRADER, environment, make_result

CHROMIUM, DRIVER = "/usr/bin/chromium", "/usr/bin/chromedriver"

SOURCE = "#include <iostream>\nint main() {\n\tint unused;\n}\n"
WARNING = Finding("compile-warning", "unused variable", "remove it", line=3, file="main.cpp")
BLANK = Finding(
    "trailing-blank",
    "2 lines end with a space",
    line=2,
    column=4,
    excerpt=excerpt("a b ", 4, expected="a b"),
    context=((1, "Board 1"), (2, "a b ")),
    diagram=Diagram(5, ((0, 0), (1, 3), (4, 4)), ((1, 3),), "board 1"),
    case="small",
    private="see also ivo",
)
DOUBT = Finding("recursion-unclear", "the search is shallow", review=True)


def render(results, sources):
    return b"".join(html.render(results, sources))


def student(id, score=25, *findings, **fields):
    """A result out of 25, so that nothing passes by assuming 10."""
    status = "review" if DOUBT in findings else "failed" if findings else "passed"
    criterion = CriterionResult("output", status, Fraction(score), Fraction(25), findings, "seen")
    return make_result(id, (criterion,), **fields)


def class_of(*students, **fields):
    return ClassResults("towers", "local", "g++ 12", students, **fields)


CLASS = class_of(
    student("ivo", 25, DOUBT, name="Ivo Marrow"),
    student("mara", Fraction(29, 3), WARNING, BLANK, name="Mara Quill", late=True, date="2 March"),
    student("oren", error="the sandbox stopped"),
    student("pell", 5, BLANK, override=Override(Fraction(20), "agreed", "tutor", "4 March", "old")),
    student("zoe", name="Zoë Thistledown"),
    entries=(
        FileFate("mara/old.cpp", "superseded", "a later attempt", "mara"),
        FileFate("x", "graded"),
    ),
)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def click(self, words):
        self.driver.find_element(By.XPATH, f"//button[contains(., '{words}')]").click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def wait_for(self, heading):
        """Links and the Back button take effect on a later event."""
        script = "return document.querySelector('main > :not([hidden]) h1').textContent"
        wait = WebDriverWait(self.driver, 20, poll_frequency=0.02)
        wait.until(lambda driver: driver.execute_script(script) == heading)

    @property
    def rows(self):
        return self.texts("#rows th")

    @property
    def focused(self):
        return self.driver.switch_to.active_element.text


@pytest.fixture(scope="module")
def browser(require):
    missing = [path for path in (CHROMIUM, DRIVER) if not os.path.exists(path)]
    require("chromium", f"{missing[0]} is not installed" if missing else "")
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    # Chromium's own sandbox cannot start as root or in most containers.
    for flag in ("headless=new", "no-sandbox", "disable-dev-shm-usage", "window-size=1280,900"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
    # With the driver's path given, Selenium neither downloads nor reports anything.
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def visit(browser, tmp_path):
    def open_report(results=CLASS, fragment="", files=None):
        path = tmp_path / "week's results" / "report.html"
        path.parent.mkdir()
        sources = {"main.cpp": SOURCE} if files is None else files
        path.write_bytes(render(results, lambda id: sources))
        browser.get(path.as_uri() + fragment)
        return Page(browser)

    yield open_report
    assert browser.get_log("browser") == []


def test_the_overview_shows_the_class(visit):
    page = visit()
    assert page.texts(".figures dd") == ["22.5 / 25", "19.91 / 25", "1", "3"]
    bars = page.driver.find_elements(By.CSS_SELECTOR, ".bars button:enabled")
    assert [bar.accessible_name for bar in bars] == [
        "7.5 to under 10 points: 1 student",
        "20 to under 22.5 points: 1 student",
        "25 points: 2 students",
    ]
    assert page.texts(".queue .why") == [
        "the sandbox stopped",
        "the search is shallow",
        "the source or the total has changed since the override",
    ]
    assert page.texts("#rows .total") == ["25", "9.66", "–", "20", "25"]
    assert page.texts("#rows .flag") == ["late", "stale override"]
    assert page.texts(".entries td") == [
        "mara/old.cpp",
        "superseded",
        "a later attempt",
        "Mara Quill",
    ]


def test_search_ignores_case_and_accents(visit):
    page = visit()
    page.press("/", "ZOË thi")
    assert page.rows == ["zoe"]
    page.press("x")
    assert page.rows == []
    assert page.one(".students .empty").is_displayed()


def test_scores_sort_as_numbers_in_both_directions(visit):
    page = visit()
    page.click("Score")
    assert page.rows == ["oren", "mara", "pell", "ivo", "zoe"]
    page.click("Score")
    assert page.rows == ["ivo", "zoe", "pell", "mara", "oren"]
    assert page.texts("[aria-sort=descending]") == ["Score"]


def test_selecting_a_fault_a_bar_or_a_group_lists_its_students(visit):
    page = visit()
    assert page.texts(".faults .tag code")[0] == "trailing-blank"
    page.click("trailing-blank")
    assert page.rows == ["mara", "pell"]
    page.click("Late")
    assert page.rows == ["mara"]
    page.one(".bars button:last-child").click()
    assert page.rows == ["ivo", "zoe"]
    page.one(".filters button").click()
    assert len(page.rows) == 5


def test_the_keyboard_alone_reaches_a_student_and_comes_back(visit):
    page = visit()
    page.press(Keys.TAB * 4, Keys.ENTER)
    assert page.rows == ["mara", "pell"]
    page.press("j", Keys.ENTER)
    page.wait_for("Mara Quill")
    page.press("j")
    assert page.focused == "pell"
    page.press(Keys.ESCAPE)
    page.wait_for("towers")
    page.press(Keys.ARROW_UP)
    assert page.focused == "mara"


def test_back_returns_to_the_same_search(visit):
    page = visit()
    page.press("/", "quill", Keys.ENTER)
    page.wait_for("Mara Quill")
    page.driver.back()
    page.wait_for("towers")
    assert (page.rows, page.focused) == (["mara"], "mara")


def test_a_students_page_shows_each_part_of_a_finding(visit):
    page = visit(fragment="#student=mara")
    assert page.texts(".score") == ["9.66 / 25"]
    assert page.texts(".excerpt pre") == ["a b·", "a b^", "a b"]
    assert page.texts(".output .marked") == ["a b·"]
    assert page.texts(".private") == ["For instructors only see also ivo"]
    shown = page.one("#student").text
    for words in (
        "seen",
        "remove it",
        "case small",
        "output line 2, column 4",
        "2 March",
        "old.cpp",
    ):
        assert words in shown

    board, spot = page.one(".board").rect, page.one(".spot").rect
    square = [round((spot[axis] - board[axis]) / spot["width"]) for axis in "yx"]
    assert (square, len(page.texts(".piece"))) == ([1, 3], 3)

    assert page.texts(".source .marked + .remark") == ["compile-warning unused variable"]
    page.click("main.cpp line 3")
    assert page.focused.strip() == "int unused;"


def test_an_override_stands_beside_the_rubrics_score(visit):
    assert visit(fragment="#student=pell").texts(".notice > *") == [
        "Overridden to 20; the rubric gives 5",
        "agreed",
        "tutor, 4 March",
        "The source or total has changed since. Override it again to settle it.",
    ]


@pytest.mark.parametrize("id", ["O'Neil $HOME; *", "-x", "tab\t\u202e\udcff"])
def test_a_shell_reads_the_override_command_as_meant(visit, tmp_path, id):
    page = visit(class_of(student(id, 7)), files={})
    page.press("j", Keys.ENTER)
    WebDriverWait(page.driver, 20).until(lambda _: page.texts("#command"))
    Select(page.one("#decision")).select_by_visible_text("Override the whole total")
    page.one("#reason").send_keys('it\'s "fine" $x', Keys.ENTER)
    WebDriverWait(page.driver, 20).until(lambda _: page.texts("#copy") != ["Copy"])
    [command] = page.texts("#command")
    assert command.isprintable()
    script = f"grader() {{ printf '%s\\0' \"$@\"; }}; {command}"
    printed = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    options = ["--score", "7", "--reason", 'it\'s "fine" $x', "--out", f"{tmp_path}/week's results"]
    expected = [*options, "--", id] if id.startswith("-") else [id, *options]
    assert os.fsdecode(printed).split("\0")[:-1] == ["override", *expected]


def test_tests_streams_regions_and_what_is_hidden_show_for_staff(visit):
    regions = (Region(2, ("X",), ("b",)), Region(5, (), ("f", "g")))
    rerun = Rerun("./main < in.txt", (("with this input", ("3",)),), "reread the handout")
    wrong = Finding("stderr-mismatch", "wrong text", line=2, stream="stderr", context=((2, "X"),))
    wrong = replace(wrong, regions=regions, more_regions=3, rerun=rerun, case="small")
    failed = Finding("test-failed", "CHECK(big) failed", case="large", hidden=True)
    tests = (
        CaseResult("small", Fraction(1), max_score=Fraction(1)),
        CaseResult("large", Fraction(), max_score=Fraction(2), hidden=True),
    )
    criteria = (
        CriterionResult("tests", "failed", Fraction(1), Fraction(3), (failed,), cases=tests),
        CriterionResult("output", "failed", Fraction(), Fraction(1), (wrong,)),
    )
    page = visit(class_of(make_result("mara", criteria)), "#student=mara")
    assert page.texts(".cases > div") == ["failed, 0/2:large (hidden)", "passed, 1/1:small"]
    assert page.texts(".where") == [
        "test-failedcase largehidden from the student",
        "stderr-mismatchcase smallstderr line 2",
    ]
    assert page.texts(".regions :is(p, span, pre)") == [
        *("at line 2", "found", "X", "expected", "b"),
        *("after line 5", "missing", "f\ng", "and in 3 more places"),
    ]
    assert page.texts(".rerun pre") == ["./main < in.txt", "3"]
    assert page.texts("figcaption") == ["stderr around the fault"]
    assert page.texts(".hint") == ["Hint for this case reread the handout"]
    assert page.texts(".faults .example .flag") == ["hidden from students"]


ANN = Signature("ann", "2026-03-05T09:30:00-06:00")
POLICY = LatePolicy("2026-03-02T23:59:00-06:00", Fraction(1, 10))
STYLE = CriterionResult(
    "style", "review", Fraction(), Fraction(5), manual=True, items={"no-header": Fraction(-1)}
)
MARK = Decision("mark", ANN, "say who you are", "style", items=("no-header",))


def by_hand(id, *decisions, score=20, **fields):
    result = student(id, score, WARNING, source_digest="new", in_time=not fields, **fields)
    return decided(replace(result, criteria=(*result.criteria, STYLE)), decisions, POLICY)


def test_a_students_page_shows_marks_comments_and_the_sum(visit):
    comment = Decision("comment", ANN, "why this?", file="main.cpp", line=3)
    decisions = (
        *(MARK, comment, replace(comment, reason="and\nthis", line=3_500)),
        replace(comment, reason="old news", source_digest="old", quote="int <b>;"),
        Decision("adjust", ANN, "found a slip", points=Fraction(1, 2)),
    )
    mara = by_hand("mara", *decisions, download_time="2026-03-04 10:00:00")
    page = visit(class_of(mara), "#student=mara", {"main.cpp": SOURCE + "//\n" * 4_000})
    signed = "ann, 2026-03-05 09:30"
    assert page.texts(".criterion .said p") == [f"Marked by {signed}", "-1 no-header", MARK.reason]
    assert page.texts("[data-number='3'] + .remark + .said p") == [signed, "why this?"]
    assert page.texts("[data-number='3500'] + .said .reason") == ["and\nthis"]
    assert page.texts(".comments .said p") == [
        f"{signed} · main.cpp line 3 · on an earlier version",
        "int <b>;",
        "old news",
    ]
    assert page.texts(".sum :is(th, .figure)") == [
        *("Rubric", "24", "Adjustment", "+0.5", "Late penalty", "-6", "Total", "18.5")
    ]
    assert page.texts(".sum .reason")[1] == "found a slip"
    assert page.texts(".verdict .flag") == ["late -6", "adjusted +0.5"]


def test_the_unmarked_are_not_in_the_queue_and_do_not_drag_the_mean_down(visit):
    page = visit(
        class_of(
            by_hand("ivo", replace(MARK, source_digest="old"), score=10),
            by_hand("mara", MARK),
            by_hand("oren", late=True),
            by_hand("zoe", score=25),
        )
    )
    assert page.texts(".figures div") == [
        *("Automatic median20 / 25", "Automatic mean18.75 / 25"),
        *("To review2", "To mark2"),
    ]
    assert page.texts(".queue .why") == [
        "style: the source has changed since it was marked",
        "this work is marked late, but nothing says when it was handed in",
    ]
    assert page.texts("#rows .state") == ["Review", "Points lost", "Reviewto marklate", "To mark"]
    assert page.texts(".sentence") == [
        "For 4 students, unused variable.",
        "1 student was marked down for no-header.",
    ]
    page.click("marked down")
    assert page.rows == ["mara"]
    page.one(".example a").click()
    page.wait_for("ivo")
    assert page.texts(".doubt") == ["To look at again: the source has changed since it was marked."]


def test_a_decision_changes_only_its_students_entry():
    def data(*decisions, **fields):
        both = class_of(by_hand("ivo"), by_hand("mara", *decisions, notes=(QUESTION,), **fields))
        made = class_data(both, lambda id: {"main.cpp": SOURCE})
        ivo, mara = made["students"]
        return mara, made | {"students": [ivo]}

    accept = Decision("accept", ANN, criterion=QUESTION.code)
    adjust = Decision("adjust", ANN, "bonus", points=Fraction(9))
    before, after = data(), data(MARK, accept, adjust, override=Override(Fraction(1), "so"))
    assert (before[0] == after[0], before[1] == after[1]) == (False, True)


def test_the_commands_offered_settle_a_student_one_question_at_a_time(browser, tmp_path):
    folder = hand_in(tmp_path / "week's results", "-ann", doubtful=True, notes=(QUESTION,))
    page, asked = Page(browser), []
    for _ in range(3):
        folder.refresh()
        browser.get("about:blank")
        browser.get((folder.path / "report.html").as_uri() + "#student=-ann")
        asked += page.texts("option:checked")
        for box in browser.find_elements(By.CSS_SELECTOR, ".offers input")[:1]:
            box.click()
        command = shlex.split(page.texts("#command")[0])
        subprocess.run([*GRADER, *command[1:]], env=environment(), check=True)
    assert asked == ["Mark output", "Accept the score despite source-not-built", "Mark style"]
    result = result_of(folder, "-ann")
    assert (result.status, result.score) == ("failed", 8)


def test_a_finding_sets_code_as_code_and_keeps_the_backticks_that_a_student_printed(visit):
    message = """`v<b>["k"]` isn't in `f`, which printed "a`b`c" and '`', not `x`"""
    finding = Finding("odd", message, "call `size()`", line=3, file="main.cpp", review=True)
    page = visit(class_of(student("ivo", 25, finding, DOUBT)), "#student=ivo")
    code = ['v<b>["k"]', "f", "x"]
    assert page.texts("h4")[0] == """v<b>["k"] isn't in f, which printed "a`b`c" and '`', not x"""
    assert page.texts("h4 code") == page.texts(".why code") == code
    assert page.texts(".remark code, .hint code") == ["size()", "odd", *code]


def test_the_decide_panel_offers_an_item_by_its_sentence_and_gives_it_by_its_key(visit):
    mara = by_hand("mara", MARK)
    texts = {"no-header": "No comment says who wrote it"}
    criteria = tuple(replace(each, item_texts=texts) for each in mara.criteria)
    page = visit(class_of(replace(mara, criteria=criteria)), "#student=mara")
    Select(page.one("#decision")).select_by_visible_text(f"Mark {MARK.criterion}")
    assert page.texts(".offers label:has(:checked)") == ["-1 No comment says who wrote it"]
    assert "--item no-header" in page.texts("#command")[0]


@pytest.mark.parametrize("cases", [1, 40])
def test_the_tables_header_stays_in_view(visit, cases):
    (passed,) = student("ivo").criteria
    criteria = tuple(replace(passed, id=f"case-{each}") for each in range(cases))
    page = visit(class_of(*(make_result(f"s{each}", criteria) for each in range(80))))
    script = """const heading = document.querySelector('.students thead th:last-child');
        document.querySelector('#rows tr:last-child td:last-child').scrollIntoView();
        const { x, width } = heading.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, 5) === heading"""
    assert page.driver.execute_script(script)


def test_student_text_is_inert_and_its_control_characters_show(visit):
    text = "</script></title><!--<img src=x onerror=window.ran=1>$data\u202e\x1b\udcff"
    finding = Finding(
        *(text, text, text),
        line=1,
        file=text,
        excerpt=Excerpt(text, 1, 2, text),
        diagram=Diagram(2, ((0, 0),), (), text, text),
        detail=(text,),
        case=text,
        context=((1, text),),
        private=text,
        stream=text,
        regions=(Region(1, (text,), (text,)),),
        rerun=Rerun(text, ((text, (text,)),), text),
    )
    criterion = CriterionResult(text, "review", Fraction(), Fraction(1), (finding,), text)
    criterion = replace(criterion, items={text: Fraction(-1)}, doubt=text)
    said = Decision("mark", Signature(text, text), text, text, Fraction(1), None, (text,), text, 1)
    kinds = ("mark", "comment", "accept", "adjust", "extend")
    override = Override(Fraction(1), text, text, text, "old")
    result = make_result(
        text,
        (criterion,),
        text,
        late=True,
        notes=(finding,),
        error=text,
        override=override,
        origin=text,
        date=text,
        aliases=(text,),
    )
    result = replace(result, decisions=tuple(replace(said, kind=kind) for kind in kinds))
    results = ClassResults(
        text, text, text, (result,), text, (FileFate(text, "ignored", text, text),)
    )
    page = visit(results, files={text: text})
    page.press("j", Keys.ENTER)
    WebDriverWait(page.driver, 20).until(lambda _: page.texts(".remark"))

    shown = "</script></title><!--<img src=x onerror=window.ran=1>$data\\u202e\\e\\xff"
    assert page.texts("h1") + page.texts(".source .line") == [shown] * 3
    assert "".join(page.texts("main > div")).isprintable()
    assert (page.texts("img"), len(page.texts("script"))) == ([], 2)
    assert page.driver.execute_script("return window.ran") is None


def test_the_policy_stops_any_script_but_ours(browser, tmp_path):
    path = tmp_path / "report.html"
    page = render(CLASS, lambda id: {}).decode()
    page = page.replace("<main>", "<script>window.ran=1</script><main>")
    path.write_text(page, encoding="utf-8")
    browser.get(path.as_uri())
    assert browser.execute_script("return window.ran") is None
    assert "Content Security Policy" in browser.get_log("browser")[0]["message"]
    assert len(Page(browser).rows) == 5


def test_two_thousand_students_are_drawn_on_demand(visit):
    page = visit(class_of(*(student(f"s{n}", n % 25, BLANK) for n in range(2_000))))
    assert (len(page.rows), page.texts("#count")) == (100, ["2,000"])
    page.one(".students .more").click()
    assert (len(page.rows), page.focused) == (2_000, "s100")
    page.press("/", "s1999", Keys.ENTER)
    page.wait_for("s1999")
    assert page.texts(".score") == ["24 / 25"]


def test_a_huge_source_is_shortened_around_its_findings(visit):
    source = "".join(f"int v{n};\n" for n in range(1, 90_001))
    results = class_of(student("mara", 0, replace(WARNING, line=80_000)))
    page = visit(results, "#student=mara", {"main.cpp": source})
    assert page.texts(".source .marked") == ["int v80000;"]
    assert page.texts(".gap") == ["76,996 lines not shown", "9,997 lines not shown"]
    assert "shortened" in page.one(".source header").text


@pytest.mark.parametrize(
    "results",
    [class_of(), class_of(make_result("oren", (), error="stopped"))],
    ids=["empty", "ungraded"],
)
def test_a_class_with_no_scores_and_a_mistyped_link_still_draw(visit, results):
    page = visit(results, "#student=nobody&sort=constructor&group=x")
    assert page.texts(".figures dd")[:2] == ["–", "–"]
    assert len(page.rows) == len(results.submissions)


def test_the_colours_follow_the_system_and_a_phone_needs_no_sideways_scrolling(visit):
    page = visit()
    command, script = page.driver.execute_cdp_cmd, page.driver.execute_script
    phone = {"width": 380, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    command("Emulation.setDeviceMetricsOverride", phone)
    try:
        brightness = {}
        for scheme in ("light", "dark"):
            feature = {"name": "prefers-color-scheme", "value": scheme}
            command("Emulation.setEmulatedMedia", {"features": [feature]})
            colour = page.one("html").value_of_css_property("background-color")
            brightness[scheme] = int(re.findall(r"\d+", colour)[0])
        assert brightness["dark"] < 64 < 192 < brightness["light"]
        assert script("return document.documentElement.scrollWidth") <= 380
        page.press("/", "mara", Keys.ENTER)
        assert script("return document.documentElement.scrollWidth") <= 380
    finally:
        command("Emulation.clearDeviceMetricsOverride", {})
        command("Emulation.setEmulatedMedia", {"features": []})


@pytest.mark.parametrize(
    "files",
    [
        {"main.cpp": "x" * 2**20},
        {"main.cpp": "\n" * 2**20},
        {"main.cpp": ("\0" * 99 + "\n") * 10_000},
        {"main.cpp": ("<" * 99 + "\n") * 10_000},
        {f"{n}.h": "int x;\n" * 1_000 for n in range(500)},
    ],
    ids=["one line", "empty lines", "control characters", "markup", "many files"],
)
def test_a_megabyte_of_source_adds_little_to_the_file(files):
    results = class_of(student("mara"))
    assert len(render(results, lambda id: files)) - len(render(results, lambda id: {})) < 300_000


def test_the_same_results_give_the_same_file():
    files = {"main.cpp": SOURCE, "a.h": "", "b.h": "int b;"}
    backwards = dict(reversed(files.items()))
    assert render(CLASS, lambda id: files) == render(CLASS, lambda id: backwards)


def test_a_bug_that_many_cases_meet_is_drawn_briefly(visit):
    names = [f"tests/{at}" for at in range(200)]
    crashes = tuple(Finding("crash", "it crashed", line=3, file="main.cpp", case=n) for n in names)
    cases = tuple(CaseResult(name, Fraction()) for name in names)
    bonus = CriterionResult("tests", "failed", Fraction(), Fraction(2), crashes, cases=cases)
    result = make_result("ada", (replace(bonus, extra_credit=True), *student("ada").criteria))
    page = visit(replace(CLASS, submissions=(result,), entries=()), "#student=ada")
    assert (len(page.texts(".remark")), len(page.texts(".finding"))) == (1, 3)
    assert page.one(".criterion .sign").accessible_name == "Extra credit, not earned"
    page.click("Show 197 more")
    page.click("and 176 more")
    assert len(page.texts(".finding")) == 200
    assert page.texts(".cases dd") == [", ".join(names)]


def test_the_overview_shows_inputs_that_split_the_class_and_plots_its_steps(visit):
    def graded(id, misses, steps, *findings):
        cases = (CaseResult("any/2", Fraction(not misses), group="any"),)
        counts = tuple(StepCount(size, each, 10 * size) for size, each in steps)
        generated = CriterionResult("any", "passed", Fraction(), Fraction(), cases=cases)
        fast = CriterionResult("fast", "passed", Fraction(), Fraction(), findings, counts=counts)
        return make_result(id, (replace(generated, misses=misses), fast))

    tie, slow = Miss("any/2", "5 5\n<b>", "0", "1", "x"), Finding("too-slow", "it is slow")
    page = visit(
        class_of(
            graded("ivo", (), [(10, 90), (100, 900)]),
            graded("mara", (tie,), [(10, 90), (100, 9000)], slow),
            graded("zoe", (tie,), []),
        )
    ).driver
    said = page.find_element(By.CLASS_NAME, "splits").text
    assert "any/2: 2 of 3 students got it wrong" in said
    assert "input\n5 5\n<b>\nyour solution printed\n0\n2 students printed\n1" in said
    assert page.find_element(By.TAG_NAME, "figcaption").text.split("\n")[1:3] == [
        "1 within the bound",
        "1 too slow",
    ]
    heights = [line.rect["height"] for line in page.find_elements(By.CSS_SELECTOR, "a polyline")]
    assert heights[1] == pytest.approx(2 * heights[0], rel=0.1)
