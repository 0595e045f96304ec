"""A student's changes to provided code are left out, and never in silence."""

from datetime import datetime

import pytest

from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, Upload, write_folder
from tests.course.intake.programs import read
from tests.course.intake.test_nothing_dropped import course, standings

HEADER = b"int area(int w, int h);\n"
EDITED = HEADER + b"inline int half(int n) { return n / 2; }\n"
SOURCE = b'#include "box.h"\nint area(int w, int h) { return half(w * h); }\n'
TESTS = b'#include "box.h"\nTEST(Box, Area) { EXPECT_EQ(area(2, 4), 4); }\n'
DRIVER = b'#include <cstdio>\n#include "box.h"\nint main() { printf("%d", area(2, 4)); }\n'
PROVIDED = {"box.h": HEADER, "tests.cpp": TESTS, "main.cpp": DRIVER}


def doubts(path, source="box.cpp", provided=PROVIDED, **options):
    [submission] = read(path, sources=[source], provided=provided, **options).submissions
    return submission.doubts


def stakes(path, **options):
    return {doubt.note.code: doubt.matters for doubt in doubts(path, **options)}


@pytest.mark.parametrize(
    ("files", "stake"),
    [
        ({"box.h": EDITED}, "if the build fails"),
        ({"include/Box.h": EDITED, "old/box.h": HEADER}, "if the build fails"),
        ({"box (1).h": EDITED}, "if the build fails"),
        ({"main.cpp": DRIVER + b"int half(int n) { return n / 2; }"}, "if the build fails"),
        ({"main.cpp": DRIVER.replace(b"2, 4", b"3, 5")}, "never"),
        ({"tests.cpp": TESTS.replace(b"EXPECT", b"ASSERT")}, "never"),
        ({"box.h": HEADER, "old/box.h": EDITED}, None),
        ({"box.h": b"\xef\xbb\xbf// by Zo\xeb\r\nint area( int w,\r\n\tint h );"}, None),
        ({"box.h": HEADER.decode().encode("utf-16"), "tests.cpp": b"/* mine */" + TESTS}, None),
    ],
)
def test_an_edit_is_noted_with_what_it_may_cost(tmp_path, files, stake):
    folder = write_folder(tmp_path / "ada", {"box.cpp": SOURCE, **files})

    assert stakes(folder) == ({"provided-edited": stake} if stake else {})


@pytest.mark.parametrize(
    ("source", "own", "stake"),
    [(SOURCE, DRIVER, "never"), (SOURCE, TESTS * 9, "never"), (b"", DRIVER, "if nothing runs")],
)
def test_a_students_own_driver_matters_only_if_the_work_may_be_in_it(tmp_path, source, own, stake):
    files = {"box.cpp": source, "mine.cpp": own + b"int n;"}

    assert stakes(write_folder(tmp_path / "ada", files)).get("source-not-built") == stake


def test_in_c_a_lost_declaration_may_cost_points_though_the_build_succeeds(tmp_path):
    folder = write_folder(tmp_path / "ada", {"box.c": SOURCE, "box.h": HEADER + b"int half(int);"})

    assert stakes(folder, source="box.c") == {"provided-edited": "if points are lost"}


def test_an_edit_is_found_however_it_was_handed_in(tmp_path):
    work = {"box.cpp": SOURCE, "box.h": EDITED}
    numbered = {"box-1.cpp": SOURCE, "box-1.h": EDITED, "tests-1.cpp": TESTS + b"TEST(A, B) {}"}
    again = Upload(MARA, {"box.cpp": SOURCE + b"\n"}, datetime(2026, 3, 3))

    for path in (
        write_folder(tmp_path / "ada", work) / "box.cpp",
        downloads.write_zip(tmp_path / "ada.zip", work),
        downloads.canvas(tmp_path / "canvas.zip", [Upload(MARA, numbered)]),
        downloads.blackboard(tmp_path / "blackboard.zip", [Upload(MARA, work), again]),
    ):
        assert stakes(path) == {"provided-edited": "if the build fails"}


@pytest.mark.parametrize("name", ["secret.cpp", "guess.cpp", "tests.cpp"])
def test_notes_do_not_tell_whether_a_file_equals_a_hidden_one(tmp_path, name):
    right, wrong = (TESTS + b"TEST(Box, Big) { area(%d, 1); }" % n for n in (7, 8))
    folder = write_folder(tmp_path / "ada", {"box.cpp": SOURCE, name: right})

    told = [
        doubts(folder, hidden=dict.fromkeys(["secret.cpp", "tests.cpp"], secret))
        for secret in (right, wrong)
    ]

    assert told[0] == told[1] != ()


def test_a_person_looks_only_where_the_build_fails_without_the_edit(local, tmp_path):
    write_folder(tmp_path / "rules", {"box.h": HEADER})
    wrong = SOURCE.replace(b"half", b"")
    students = {
        "needed": {"box.cpp": SOURCE, "box.h": EDITED},
        "unneeded": {"box.cpp": wrong, "box.h": EDITED},
        "typo": {"box.cpp": SOURCE, "box.h": HEADER, "main.cpp": DRIVER.replace(b"2", b"3")},
    }
    build = 'sources = ["box.cpp"]\nprovided = ["box.h", "main.cpp"]\nprogram = "main"'

    results = course(tmp_path, build, b"main: box.cpp\n", students, main=DRIVER)

    assert standings(results) == {
        "needed": (0, "review"),
        "unneeded": (0, "failed"),
        "typo": (0, "failed"),
    }
    assert "your box.h differs" in (tmp_path / "out/feedback/unneeded.txt").read_text()


def test_a_copy_of_a_hidden_file_gets_the_feedback_of_any_other_of_its_name(local, tmp_path):
    secret = DRIVER.replace(b"2, 4", b"1, 8")
    work = {"box.cpp": SOURCE.replace(b"half", b"")}
    students = {"ann": {**work, "secret.cpp": secret}, "ben": {**work, "secret.cpp": DRIVER + b";"}}
    write_folder(tmp_path / "rules", {"box.h": HEADER})
    build = """sources = ["box.cpp"]
        provided = ["box.h", "main.cpp", "secret.cpp"]
        program = "main"
        [[cases]]
        name = "secret"
        program = "secret"
        hidden = true
        points = 1
        expected = "8"
    """

    course(tmp_path, build, b"main secret: box.cpp\n", students, main=DRIVER, secret=secret)

    for student in students:
        feedback = (tmp_path / "out" / "feedback" / f"{student}.txt").read_text()
        assert "secret.cpp was not built" in feedback
        assert "differs from the assignment's" not in feedback
