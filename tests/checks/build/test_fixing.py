"""A program that the compiler's own fixes put right is told so, or is graded as fixed."""

from dataclasses import dataclass, replace

import pytest

from grader.checks import KINDS, make_plan
from grader.checks.build.diagnostics import fixes
from grader.errors import GraderFault
from grader.files.cache import Cache, cache_folder
from grader.grading import batch
from grader.grading.contract.check import Check, Explainer
from grader.grading.contract.fixes import Fix
from grader.grading.contract.verdict import Explanation
from grader.model import Finding
from grader.reports.feedback import notes_text
from tests.support import QUEENS, grade, prepared, queens, submissions, with_criteria

FIXING = with_criteria(QUEENS, build={"points": 1, "mend": True})
TYPO = queens(first="total = 0")


def graded(source, sandbox, assignment=QUEENS, **options):
    return grade({"ada": source}, sandbox, assignment, **options)["ada"]


def with_header(text):
    values = FIXING.table.values
    table = replace(
        FIXING.table, values=values | {"build": values["build"] | {"provided": ["given.h"]}}
    )
    return replace(FIXING, provided={"given.h": text}, table=table)


def told(result):
    return [note for note in result.notes if note.code == "if-mended"]


def line_of(text, source):
    return source[: source.index(text)].count("\n") + 1


def test_the_score_stays_and_the_student_reads_what_it_would_be_and_why(local):
    result = graded(queens(first="total = 0", row_end=" "), local)
    assert (result.score, result.status, result.codes) == (0, "failed", ("compile-error",))
    assert notes_text(result.notes).splitlines()[2:7] == [
        "if-mended: with this change it would compile, and score 9/10",
        "  | queens.cpp line 23: add `;`",
        "",
        "if-mended: once fixed, trailing-blank: 736 lines end with a space",
        "  output line 2, column 16",
    ]


def test_the_score_that_it_would_get_is_out_of_the_whole_assignment(local):
    rules = with_criteria(QUEENS, style={"check": "manual", "points": 2})
    (note,) = told(graded(TYPO, local, rules))
    assert note.message.endswith("and score 10/12, not counting the 2 marked by staff")


def test_a_hint_is_withdrawn_if_its_fix_leaves_the_error(local, monkeypatch):
    idle = Fix("queens.cpp", 23, 0, 0, "", "change nothing")
    (advised,) = graded(TYPO, local).criteria[0].findings
    monkeypatch.setattr(fixes, "read_fixes", lambda *_, graded: [idle])
    (tried,) = graded(TYPO, local).criteria[0].findings
    assert advised.hint
    assert tried == replace(advised, hint="")


def test_with_mend_only_the_build_is_lost(local):
    result = graded(queens(first="total = 0", row_end=" "), local, FIXING)
    assert (result.score, result.status) == (8, "failed")
    assert result.codes == ("compile-error", "trailing-blank")
    (note,) = told(result)
    assert note.detail == ("queens.cpp line 23: add `;`",)


# fmt: off
SURE = {
    "declaration": ({"top": "int spare = 0 // é\n\n#define N 8"}, ["line 5: add `;`"]),
    "struct": ({"top": "struct A { int a; }"}, ["line 5: add `;`"]),
    "return": ({"top": "void f() {\n\t/* 女王 */ return\n}"}, ["line 6: add `;`"]),
    "std": ({"top": 'void f() {\ncout << "cout";\ncout << 1; std::cout << 2;\n}'},
            ["lines 6, 7: change `cout` to `std::cout`"]),
    "two rounds": ({"first": "std::vector<int> v(1)", "last": "return v[0];"},
                   ["at the top: add `#include <vector>`", "line 23: add `;`"]),
}
# fmt: on


@pytest.mark.parametrize(("parts", "changes"), SURE.values(), ids=SURE)
def test_each_change_is_listed_with_its_line(local, parts, changes):
    result = graded(queens(**parts), local, FIXING)
    assert (result.score, result.status) == (9, "failed")
    (note,) = told(result)
    assert [line.removeprefix("queens.cpp").lstrip(", ") for line in note.detail] == changes


@pytest.mark.parametrize("assignment", [QUEENS, FIXING], ids=["default", "mend"])
def test_an_added_include_moves_no_line_and_a_warning_is_not_fixed(local, assignment):
    source = queens(first="std::vector<int> v;", last='printf("%d", 0L); return 0;')
    note, warning, *_ = told(graded(source, local, assignment))
    assert note.detail == ("queens.cpp, at the top: add `#include <vector>`",)
    assert warning.message.startswith("once fixed, compile-warning:")
    assert (warning.file, warning.line) == ("queens.cpp", line_of("printf(", source))
    assert warning.excerpt.text.startswith("printf(")


@pytest.mark.parametrize(
    ("assignment", "row_end", "score", "status"),
    [(FIXING, "", 9, "failed"), (FIXING, " ", 8, "review"), (QUEENS, " ", 0, "failed")],
)
def test_a_guess_is_called_one_and_reviewed_if_it_may_have_cost_points(
    local, assignment, row_end, score, status
):
    result = graded(queens(first="totl = 0;", row_end=row_end), local, assignment)
    assert (result.score, result.status) == (score, status)
    assert told(result)[0].detail[0].endswith("change `totl` to `total` (the compiler's guess)")


@pytest.mark.parametrize(
    ("assignment", "score", "change"),
    [(QUEENS, 0, "write `else if`"), (FIXING, 9, "a stopgap `;`; follow the hint instead")],
)
def test_a_semicolon_that_changes_the_meaning_is_never_advised(local, assignment, score, change):
    result = graded(queens(first="if (total) {} else (total == 0)\n{}"), local, assignment)
    assert result.score == score
    assert told(result)[0].detail == (f"queens.cpp line 23: {change}",)


def test_a_guess_that_the_hint_does_not_share_is_not_tried(local):
    source = queens(first="int side1 = 0; total = side1 + side2;")
    assert told(graded(source, local)) == []


@pytest.mark.parametrize(
    "first",
    ["total = 0\nundeclared_thing();", "totl++; " * 9],
    ids=["another error", "too many rounds"],
)
def test_nothing_is_said_unless_the_fixes_make_it_build(local, first):
    result = graded(queens(first=first), local, FIXING)
    assert (result.score, result.notes) == (0, ())


def test_a_provided_file_is_never_changed(local):
    assignment = with_header(b"struct A { int a; }\n")
    files = {"queens.cpp": queens(top='#include "given.h"'), "given.h": "struct A { int a; }\n"}
    result = graded(files, local, assignment)
    assert (result.score, told(result)) == (0, [])


@pytest.mark.parametrize(
    "forged",
    [
        r"\"queens.cpp\":{5:15-5:20}:\"true /* any code */\"",
        r"\"given.h\":{1:19-1:24}:\"true\"",
        r"\"queens.cpp\":{999:1-999:2}:\"x\"",
        r"\"queens.cpp\":{5:0-5:9999}:\"x\"",
        r"\"/etc/x\":{1:1-1:1}:\"#include <set>\\n\"",
    ],
)
def test_a_source_gains_nothing_by_printing_fix_its(local, forged):
    assignment = with_header(b"const bool open = false;\n")
    condition = "open" if "given.h" in forged else "false"
    top = f'static_assert({condition}, "\\nfix-it:{forged}\\n");'
    result = graded('#include "given.h"\n' + queens(top=top).partition("\n")[2], local, assignment)
    assert (result.score, result.status, result.notes) == (0, "failed", ())


@dataclass(frozen=True)
class Brittle(Check):
    """Fails on every program that builds."""

    kind = "brittle"

    @classmethod
    def read(cls, tables, assignment):
        return [cls(())]

    def gather(self, trial):
        if trial.program:
            raise GraderFault("out of order")
        return iter(())


@pytest.mark.parametrize(("assignment", "score"), [(QUEENS, 0), (FIXING, None)])
def test_our_failure_loses_the_note_or_leaves_it_ungraded(local, assignment, score, monkeypatch):
    monkeypatch.setattr(batch, "RETRY_PAUSE_SECONDS", 0)
    result = graded(TYPO, local, assignment, kinds=(*KINDS, Brittle))
    assert (result.score, told(result)) == (score, [])


def test_a_fix_is_cached_and_a_right_program_pays_nothing(local, empty_cache, monkeypatch):
    prepared(FIXING, local, empty_cache)
    sessions, session = [], local.session
    monkeypatch.setattr(local, "session", lambda room: sessions.append(room) or session(room))
    graded(queens(), local, FIXING, cache=empty_cache)
    assert len(sessions) == 1
    first = graded(TYPO, local, cache=empty_cache)
    sessions.clear()
    assert graded(TYPO, local, cache=empty_cache) == first
    assert graded(TYPO, local, FIXING, cache=empty_cache).score == 9
    assert not sessions


@dataclass(frozen=True)
class Rebuilder(Explainer):
    def gather(self, trial):
        if trial.program:
            yield replace(trial.build("again"), graded=False)

    def explain(self, trial):
        if trial.program and trial.evidence["again"].succeeded:
            yield Explanation((Finding("seen", "here", file="queens.cpp", line=3),))


def test_the_fixed_program_is_explained_like_any_other(local):
    plan = replace(make_plan(QUEENS), explainers=(Rebuilder(),))
    work = submissions({"ada": queens(first="std::vector<int> v;")})
    (result,), _ = batch.grade_all(work, plan, local, Cache(cache_folder()))
    assert (told(result)[-1].message, told(result)[-1].line) == ("once fixed, seen: here", 3)
