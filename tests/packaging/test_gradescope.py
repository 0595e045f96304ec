"""Gradescope's time limit, without Gradescope. The clock moves only when a test moves it."""

import zipfile

import pytest

from grader.assignment.load import load_assignment
from grader.checks import make_plan
from grader.files.cache import Cache, cache_folder
from grader.grading.batch import grade_all
from grader.packaging.gradescope.pacing import Pace
from grader.packaging.gradescope.time_limit import overrun
from tests.support import QUEENS, cli, prepared, submissions, unwrapped

ECHO = """#include <cstdio>
int main() {
    int word = getchar();
    for (volatile bool hangs = word == 'h'; hangs;) {}
    printf("%c\\n", word);
}
"""


def rules(folder, words, more=""):
    """A point for each of the cases, which are called 0, 1 and so on."""
    cases = "".join(
        f'[[cases]]\nname = "{n}"\nstdin = "{word}"\nexpected = "{word}\\n"\npoints = 1\n'
        for n, word in enumerate(words)
    )
    (folder / "assignment.toml").write_text(f'[build]\nsources = ["main.cpp"]\n{cases}{more}')
    (folder / "Makefile").write_text("")
    return load_assignment(folder)


def paced(assignment, sandbox, clock):
    """The verdicts that were reported on the way, and the result. Time is up at 100."""
    plan, sandbox = prepared(assignment, sandbox)
    (work,), reports = submissions({"ann": {"main.cpp": ECHO}}), []
    pace = Pace(plan, work.files, 0, 100, reports.append, clock)
    (result,), _ = grade_all([work], pace.plan, sandbox, Cache(cache_folder()), read_cache=False)
    return reports, result


def outcomes(graded, names):
    found = {each.id: (each.score, {f.code for f in each.findings}) for each in graded.criteria}
    return [found[name] for name in names]


def test_what_was_earned_so_far_is_reported_and_the_rest_is_not_blamed(local, tmp_path, capsys):
    memory = '[criteria.memory]\ncheck = "memory"\npoints = 5\n'
    reports, result = paced(rules(tmp_path, "ab", memory), local, lambda: 0)
    earned, waiting = (1, set()), (0, {"not-finished"})
    assert [earned, waiting, waiting] in [outcomes(r, ["0", "1", "memory"]) for r in reports]
    totals = [sum(each.score for each in report.criteria) for report in reports]
    assert (totals == sorted(totals), totals[0], totals[-1]) == (True, 0, 7)
    codes = {f.code for report in reports for each in report.criteria for f in each.findings}
    assert (codes, result.score, result.status) == ({"not-finished"}, 7, "passed")
    assert capsys.readouterr().err == ""


def test_after_a_hang_a_late_run_is_hurried_and_quick_cases_keep_their_points(local, tmp_path):
    assignment = rules(tmp_path, "hha", "[limits.run]\ncpu_seconds = 1\n")
    _, result = paced(assignment, local, lambda: 99)
    assert outcomes(result, "12") == [(0, {"not-finished"}), (1, set())]
    assert ("timeout" in result.codes, result.status) == (True, "review")


@pytest.mark.parametrize(
    ("options", "seconds", "warned"), [((), 540, True), (("--minutes=20",), 1080, False)]
)
def test_the_author_is_told_when_the_limits_add_up_to_more(options, seconds, warned, tmp_path):
    rules(tmp_path, "a" * 30)
    said = cli("gradescope", "--assignment=.", "--to=up.zip", *options, cwd=tmp_path)
    assert ("add up to 11 minutes" in unwrapped(said.stderr)) == warned
    with zipfile.ZipFile(tmp_path / "up.zip") as bundle:
        assert int(bundle.read("seconds")) == seconds


def test_a_suites_tests_are_counted_without_a_toolchain(tmp_path):
    (tmp_path / "tests.cpp").write_text("".join(f"TEST(All, T{n}) {{}}\n" for n in range(57)))
    (tmp_path / "Makefile").write_text("")
    (tmp_path / "assignment.toml").write_text(
        '[build]\nsources = ["main.cpp"]\nprovided = ["tests.cpp"]\n'
        '[criteria.unit]\ncheck = "suite"\nframework = "gtest"\npoints = 1\n'
    )
    assert "add up to 20 minutes" in overrun(make_plan(load_assignment(tmp_path)), 10)[0]
    assert overrun(make_plan(QUEENS), 10) is None
