"""Times are real, yet a regrade with no change changes no file; and a large class fits."""

import tracemalloc
from fractions import Fraction
from xml.etree import ElementTree

from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.model import ClassResults, CriterionResult
from grader.reports import html
from tests.course.marking.classroom import hand_in
from tests.course.store.desk import contents, store
from tests.support import cli, make_result, one_case, stored, with_fields, write_class

SLEEPS = '#include <unistd.h>\n#include <cstdio>\nint main() { usleep(300000); puts("hi"); }\n'
HIDDEN = '[[cases]]\nname = "secret"\npoints = 1\nexpected = "hi\\n"\nhidden = true'


def times(out):
    root = ElementTree.parse(out / "junit.xml").getroot()
    return {each.get("name"): float(each.get("time")) for each in root.iter() if each.get("time")}


def last_written(out):
    reports = contents(out).keys() - {"results.json"}
    return contents(out), {name: (out / name).stat().st_mtime_ns for name in reports}


def test_junit_has_real_times_which_a_regrade_leaves_alone(local, tmp_path):
    one_case(tmp_path / "lab", f'expected = "hi\\n"\n{HIDDEN}')
    write_class(tmp_path / "class", {"ann": {"main.cpp": SLEEPS}, "bo": {"main.cpp": "int"}})
    check, out = ("check", "class", "--assignment=lab", "--sandbox=local"), tmp_path / "out"
    cli(*check, "--out=out", cwd=tmp_path)
    taken, before = times(out), last_written(out)
    assert min(taken["build (ann)"], taken["build (bo)"]) > 0
    assert taken["only (ann)"] >= 0.3
    assert taken["run (ann)"] == taken["secret (ann)"] == taken["only (bo)"] == 0
    assert taken["ann"] == round(taken["build (ann)"] + taken["only (ann)"], 3)
    assert taken["lab"] == round(taken["ann"] + taken["bo"], 3)
    for options in ((), ("--no-cache",)):
        assert "No earlier score changed" in cli(*check, "--out=out", *options, cwd=tmp_path).stdout
        assert last_written(out) == before


def took(milliseconds, score=1):
    status, most = ("passed" if score else "failed"), Fraction(1)
    build = CriterionResult("build", status, Fraction(score), most, milliseconds=milliseconds)
    return make_result("ada", (build,))


def test_a_time_is_replaced_if_there_was_none_or_the_work_or_grade_is_another(tmp_path):
    assert times(store(tmp_path, took(0)))["build"] == 0
    assert times(store(tmp_path, took(100)))["build"] == 0.1
    assert times(store(tmp_path, took(200)))["build"] == 0.1
    assert times(store(tmp_path, took(300, score=0)))["build"] == 0.3
    assert times(store(tmp_path, took(400, score=0), text="another"))["build"] == 0.4


def test_what_another_run_stored_during_this_one_is_kept(tmp_path):
    folder = OutFolder(hand_in(tmp_path, "ada").path)
    folder.prepare(Fraction(10))
    earlier = folder.load()
    hand_in(tmp_path, "bo")
    work = [folder.submission_of(earlier.submissions[0])]
    folder.add_run(Addition(earlier, work, "by id"))
    assert list(stored(tmp_path)) == ["ada", "bo"]


def test_the_report_is_never_held_whole():
    students = tuple(with_fields(took(1), id=f"s{number}") for number in range(200))
    source = "// \N{CROWN}\n" + "int a_variable_with_a_long_name = 1;\n" * 200
    tracemalloc.start()
    try:
        page = html.render(ClassResults("lab", "", "", students), lambda _: {"main.cpp": source})
        size = sum(map(len, page))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < size
