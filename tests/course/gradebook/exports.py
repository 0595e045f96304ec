"""Invented students, their results, and the gradebook that each LMS would export for them."""

import csv
import io
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace

from grader.course import gradebook
from grader.course.gradebook.columns import choose_column
from grader.course.gradebook.formats import read_gradebook
from grader.course.gradebook.upload import upload
from grader.model import ClassResults, CriterionResult
from tests.support import make_result


@dataclass(frozen=True)
class Student:
    first: str
    last: str
    login: str
    canvas_id: str = ""
    moodle_id: str = ""
    number: str = ""
    grade: str = ""
    """What the assignment's cell already holds."""
    group: str = ""
    locked: bool = False

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.edu"


MARA = Student("Mara", "Quill", "mquill", "4101", "5207", "009001")
ZOE = Student("Zoë", "Thistledown", "zthistle", "4102", "5208", "009002")
IVO = Student("Ivo", "van Marrow", "imarrow", "4103", "5209", "009003")
CLASS = (MARA, ZOE, IVO)


def as_csv(rows, *, encoding="utf-8", newline="\n", **dialect):
    stream = io.StringIO()
    csv.writer(stream, lineterminator=newline, **dialect).writerows(rows)
    return stream.getvalue().encode(encoding)


def canvas(students=CLASS, *, columns=("Warm-up (7300)", "Queens (7301)"), maximum="10.00", **how):
    """The last of `columns` is the assignment's."""
    earlier = len(columns) - 1
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns, "Current Score"],
        ["", "", "", "", "", *[""] * earlier, "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", *["5"] * earlier, maximum, "(read only)"],
    ]
    for s in students:
        identity = [f"{s.last}, {s.first}", s.canvas_id, s.number, s.login, "Lab 1"]
        rows.append([*identity, *["4"] * earlier, s.grade, "80"])
    rows.append(["Student, Test", "4999", "", "c0ffee", "Lab 1", *[""] * earlier, "", ""])
    return as_csv(rows, **how)


def blackboard(students=CLASS, *, column="Queens [Total Pts: 10 Score] |55012", **how):
    identity = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    rows = [[*identity, "Total [Total Pts: up to 10 Score] |55001", column]]
    rows += [[s.last, s.first, s.login, s.number, "", "Yes", "", s.grade] for s in students]
    return as_csv(rows, **{"encoding": "utf-8-sig", "quoting": csv.QUOTE_ALL, **how})


def blackboard_xls(students=CLASS, **options):
    """The ".xls" download, which is really tab-separated UTF-16."""
    return blackboard(students, encoding="utf-16", delimiter="\t", newline="\r\n", **options)


def moodle(students=CLASS, *, maximum="10.00", **how):
    identity = ["Identifier", "Full name", "Email address", "Group"]
    grading = ["Grade", "Maximum grade", "Grade can be changed", "Last modified (grade)"]
    rows = [[*identity, *grading, "Feedback comments"]]
    for s in students:
        grading = [s.grade, maximum, "No" if s.locked else "Yes", "-"]
        rows.append([f"Participant {s.moodle_id}", s.name, s.email, s.group, *grading, ""])
    return as_csv(rows, **{"encoding": "utf-8-sig", **how})


def brightspace(students=CLASS, *, column="Queens Points Grade <Numeric MaxPoints:10>", **how):
    identity = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]
    rows = [[*identity, column, "End-of-Line Indicator"]]
    for s in students:
        rows.append([f"#{s.number}", f"#{s.login}", s.last, s.first, s.email, s.grade, "#"])
    return as_csv(rows, **{"newline": "\r\n", **how})


EXPORTS = {
    "canvas": canvas,
    "blackboard": blackboard,
    "blackboard-xls": blackboard_xls,
    "moodle": moodle,
    "brightspace": brightspace,
}


def grades(data, students=CLASS, *, delimiter=None):
    """Each student's cell by login, read with the csv module rather than the code under test."""
    utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = io.StringIO(data.decode("utf-16" if utf16 else "utf-8-sig"), newline="")
    header, *rows = csv.reader(text, delimiter=delimiter or ("\t" if utf16 else ","))
    column = max(at for at, title in enumerate(header) if "Queens" in title or title == "Grade")
    return {
        s.login: row[column] for s in students for row in rows if s.login in row or s.email in row
    }


def result(id, score=10, *, name=None, review=False, **fields):
    """A result out of 10. A `score` of None is ungraded."""
    if score is None:
        criterion = CriterionResult("all", "ungraded", None, Fraction(10))
        return make_result(id, (criterion,), name, error="the sandbox stopped", **fields)
    status = "review" if review else "passed" if score == 10 else "failed"
    criterion = CriterionResult("all", status, Fraction(score), Fraction(10))
    return make_result(id, (criterion,), name, **fields)


def downloaded(lms, student, score=10, **fields):
    """A result under the id and name that this LMS's download gives the student."""
    id, name = {
        "canvas": (student.canvas_id, f"{student.last}{student.first}".lower().replace(" ", "")),
        "blackboard": (student.login, student.name),
        "moodle": (student.moodle_id, student.name),
        "brightspace": (student.name, student.name),
    }[lms.removesuffix("-xls")]
    return result(id, score, name=name, **fields)


def class_of(*results):
    ordered = tuple(sorted(results, key=lambda result: result.id))
    return ClassResults("queens", "none", "g++", ordered, title="8 Queens")


def fill(data, results, record=None, downloaded=0, **options):
    """Export with the command's defaults, unless `options` say otherwise."""
    (sheet, book), options = read_gradebook(data), gradebook.Options(**options)
    column = choose_column(book, gradebook.titles_of(results), options.column)
    filled = gradebook.fill_column(sheet, book, column, downloaded, results, options, record or {})
    return SimpleNamespace(**vars(filled), data=upload(sheet, book, [filled.edit], options))


def fill_whole(data, results, record=None, **options):
    return fill(data, results, record, whole=True, **options)


def table(data, encoding="utf-8-sig", delimiter=","):
    return list(csv.reader(io.StringIO(data.decode(encoding), newline=""), delimiter=delimiter))
