"""Which of a student's uploads in one download counts, and from what time."""

from datetime import datetime

import pytest

from grader.course.intake import gather
from grader.model import Wanted
from tests.course.intake import downloads
from tests.course.intake.downloads import MARA, Upload

OLD, NEW = ({"main.cpp": b"int main() { return %d; }\n" % n} for n in (0, 1))
REPORT, PRINTOUT = {"report.pdf": b"%PDF-1.4"}, {"main.pdf": b"%PDF-1.4"}


def counted(lms, tmp_path, *uploads, apart=60):
    """The submission that the uploads make, which came so many minutes `apart`."""
    times = (datetime(2026, 3, 2, 9 + n * apart // 60, n * apart % 60) for n in range(9))
    made = [Upload(MARA, files, next(times)) for files in uploads]
    intake = gather([getattr(downloads, lms)(tmp_path / "all.zip", made)], Wanted(("main.cpp",)))
    assert [entry.fate for entry in intake.entries].count("graded") == 1
    assert len({entry.path for entry in intake.entries}) == len(intake.entries)
    return intake.submissions[0]


@pytest.mark.parametrize("lms", ["blackboard", "brightspace"])
@pytest.mark.parametrize(
    ("uploads", "hour", "stakes"),
    [
        ((NEW, NEW, NEW), "09", []),
        ((OLD, NEW, NEW), "10", []),
        ((NEW, OLD, NEW), "11", []),
        ((NEW, REPORT, NEW), "09", []),
        ((NEW, NEW | REPORT), "09", []),
        ((OLD, NEW, REPORT, REPORT), "10", ["never"]),
        ((NEW, PRINTOUT), "09", ["if points are lost"]),
    ],
)
def test_the_time_is_that_of_the_last_change_to_a_graded_file(lms, uploads, hour, stakes, tmp_path):
    found = counted(lms, tmp_path, *uploads)
    assert (found.files, found.attempt.download_time[11:13]) == (NEW, hour)
    assert [doubt.matters for doubt in found.doubts] == stakes
    assert bool(found.history.replaced_digests) == (OLD in uploads)


def test_a_report_in_the_same_sitting_does_not_move_the_time(tmp_path):
    found = counted("brightspace", tmp_path, NEW, REPORT, apart=20)
    assert (found.files, found.attempt.download_time, found.doubts) == (NEW, "2026-03-02 09:00", ())
