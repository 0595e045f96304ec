"""The examples of the README and the guides work as shown."""

from tests.checks.suite.suites import missing
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, ZOE
from tests.course.intake.test_commits import commit
from tests.course.term.test_three_weeks import prints, upload
from tests.product.docs.pages import DOCS, blocks, shell
from tests.product.docs.test_recipes import cooked
from tests.support import ROOT, SAMPLES, one_case


def test_the_commands_in_the_authors_guide_work(without_docker, require, tmp_path):
    require("doctest", missing("doctest"))
    _, work = cooked("Unit tests", tmp_path / "lab")
    (tmp_path / "lab/assignment.toml").unlink()
    (tmp_path / "lab/leap.cpp").write_text(work["right"]["leap.cpp"])
    status, said = shell("".join(blocks(DOCS / "authors.md", "sh")), tmp_path)
    assert status == 0, said
    assert "1 0 0 0 0 0 0 0\n" in said
    assert "1 of 1 example graded as declared" in said
    assert "2 of 2 examples graded as declared" in said
    assert {"check.pyz", "mean.zip"} <= {path.name for path in tmp_path.iterdir()}
    (tmp_path / "queens.cpp").write_text((ROOT / "tests/queens/one/first.cpp").read_text())
    for assignment, status in (("one-queen", 0), ("queens", 1)):
        assert shell(f"grader check queens.cpp --assignment {assignment}", tmp_path)[0] == status


def test_the_term_in_the_instructors_guide_is_as_shown(without_docker, tmp_path):
    guide = DOCS / "instructors.md"
    (tmp_path / "course.toml").write_text(blocks(guide, "toml")[-1])
    (tmp_path / "roster.csv").write_text(blocks(guide, "csv")[0], encoding="utf-8")
    (tmp_path / "gradebook.csv").write_text("Student,ID,hw1 (1),hw2 (2)\nMara Quill,4101,,\n")
    (tmp_path / "rules").mkdir()
    for week in (1, 2):
        late = f"[late]\ndue = 2026-03-{week}0T23:59:00Z\nper_day = 0.1"
        one_case(tmp_path / f"rules/hw{week}", f'expected = "ok\\n"\n{late}')
    downloads.brightspace(tmp_path / "hw1.zip", [upload(MARA, "ok", 13), upload(ZOE, "ok", 12)])
    commit(tmp_path / "clones/hw2-mara-q", prints("ok"), time="2026-03-22T12:00:00Z")
    status, said = shell(blocks(guide, "sh")[-1], tmp_path)
    assert (status, blocks(guide, "text")[0] in said) == (0, True), said
    assert "Mara Quill,4101,10,9\n" in (tmp_path / "filled.csv").read_text()


def test_the_feedback_shown_is_real(without_docker):
    _, said = shell("grader check", SAMPLES / "tilly_trailing")
    assert blocks(DOCS / "students.md", "text")[0] in said


def test_the_bug_in_the_readme_is_explained_as_shown(without_docker, tmp_path):
    right = (SAMPLES / "ada_example" / "queens.cpp").read_text()
    (tmp_path / "queens.cpp").write_text(right.replace("col + up < SIZE && ", ""))
    assert blocks(ROOT / "README.md", "text")[0] in shell("grader check", tmp_path)[1]
