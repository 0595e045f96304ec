"""Instructors' own assignments."""

import subprocess
import tarfile
from pathlib import Path

import pytest

from grader.assignment.bundled import (
    bundled_assignments,
    copy_assignment,
    find_assignment,
    start_assignment,
)
from grader.assignment.load import load_assignment
from grader.checks import load_plan, make_plan
from grader.errors import InputError
from grader.reports.feedback import result_text
from tests.course.intake.downloads import write_folder
from tests.support import (
    QUEENS,
    ROOT,
    SAMPLES,
    cli,
    edit,
    grade,
    queens,
    scores,
    stored,
    unwrapped,
    write_class,
)


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_assignments())
def test_a_copy_of_each_bundled_assignment_passes_its_selftest(name, sandbox, tmp_path):
    cli("init", "mine", "--from", name, cwd=tmp_path)
    report = cli("selftest", "mine", "--sandbox", sandbox.name, cwd=tmp_path).stdout
    count = len(load_assignment(tmp_path / "mine").examples)
    assert f"{count} of {count} examples graded as declared" in report


def test_a_copy_of_queens_made_by_the_first_release_still_grades(local, tmp_path):
    with tarfile.open(Path(__file__).parent / "queens_1.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            write_folder(tmp_path, {member.name: archive.extractfile(member).read()})
    cli("selftest", "./queens", "--sandbox=local", cwd=tmp_path)
    wanted = {"ada_example": 10, "dag_diagonal": 6.17, "lulu_loops": 8, "tabitha_table": 8}
    paths = [SAMPLES / student for student in wanted]
    cli("check", *paths, "--assignment=./queens", "--sandbox=local", cwd=tmp_path)
    assert scores(tmp_path / "grader-results") == wanted
    recursion = stored(tmp_path / "grader-results")["tabitha_table"]["criteria"][-1]
    assert [found["code"] for found in recursion["findings"]] == ["no-recursion", "hard-coded"]


def test_results_keep_each_case_and_a_case_called_score_has_its_own_column(local, tmp_path):
    case = '[[cases]]\nname = "{0}"\narguments = ["{0}"]\nexpected = ""\npoints = 1\n'
    toml = 'build.sources = ["a.cpp"]\ncriteria.run.points = 2\n'
    source = "int main(int, char **v) { if (*v[1] == 's') *v[2] = 0; }"
    rules = {"assignment.toml": toml + case.format("score") + case.format("x"), "Makefile": ""}
    write_class(tmp_path, {"rules": rules, "ann": {"a.cpp": source}})
    cli("check", "ann", "--assignment=rules", "--out=out", "--sandbox=local", cwd=tmp_path, exits=1)
    cli("report", "--out", tmp_path / "out")
    cases = stored(tmp_path / "out")["ann"]["criteria"][1]["cases"]
    assert [(case["name"], case["share"]) for case in cases] == [("score", "0"), ("x", "1")]
    header, row = (tmp_path / "out" / "scores.csv").read_text().splitlines()
    cells = dict(zip(header.split(","), row.split(","), strict=True))
    assert (cells["score"], cells["score (criterion)"]) == ("2", "0")


def test_selftest_says_where_a_declaration_is_wrong(local, tmp_path):
    cli("init", tmp_path)
    edit(tmp_path / "assignment.toml", ("score = 6", "score = 7"))
    said = cli("selftest", tmp_path, "--sandbox=local", exits=1).stdout
    assert "  10/10  as declared\n" in said
    assert "  6/10  not as declared\n  declared 7 points, got 6" in said
    assert "hint: if 6 is right, set score = 6; points marked by hand do not count" in said
    assert "not empty" in cli("init", tmp_path, exits=2).stderr


def test_a_six_by_six_variant_needs_no_code(local, tmp_path):
    cli("init", "six", "--from", "queens", cwd=tmp_path)
    edit(
        tmp_path / "six" / "assignment.toml",
        ("size = 8", "size = 6"),
        ('"X"', '"Q"'),
        ('"-"', '"."'),
        ('"solution"', '"board"'),
        ("queens.cpp", "six.cpp"),
        ("points = 4", "points = 14"),
        ("deduction = 0.5", "deduction = 0.25"),
    )
    edit(tmp_path / "six" / "Makefile", ("c++11", "c++17"))
    six = {"size": 6, "symbols": "Q.", "header": "board"}
    reference = cli("expected", "--assignment=six", cwd=tmp_path).stdout
    assert reference.startswith("board 1\n. Q . . . .\n")
    sources = {
        "right": queens(**six, top="#include <optional>\nstd::optional<int> newer;"),
        "symbols": queens(**six | {"symbols": "X-"}),
        "eight": queens(**six | {"size": 8}),
        "stored": f'#include <cstdio>\nint main() {{ printf("%s", R"({reference})"); }}',
    }
    write_class(tmp_path / "class", {key: {"six.cpp": source} for key, source in sources.items()})
    table = cli("check", "class", "--assignment=six", "--sandbox=local", cwd=tmp_path).stdout
    assert scores(tmp_path / "grader-results") == {
        "right": 20,
        "symbols": 19.5,
        "eight": 6,
        "stored": 18,
    }
    assert "hard-coded" in table
    assert ". Q . . . ." in cli("show", "symbols", cwd=tmp_path).stdout


def test_hanoi_accepts_either_peg_and_explains_its_faults(local):
    hanoi = load_assignment(find_assignment("hanoi"))
    right = (hanoi.folder / "examples" / "recursive" / "hanoi.cpp").read_text()
    sources = {
        "other-peg": right.replace("'A', 'B', 'C'", "'A', 'C', 'B'"),
        "wording": right.replace("move disc", "Move disk"),
        "one-short": right.replace("stoi(argv[1])", "stoi(argv[1]) - 1"),
    }
    results = grade({key: {"hanoi.cpp": source} for key, source in sources.items()}, local, hanoi)
    assert (results["other-peg"].score, results["wording"].score) == (10, 9)
    assert results["wording"].findings[0].excerpt.expected == "move disc 1 from A to C"
    assert "unfinished" in results["one-short"].codes


def test_several_sources_and_a_provided_driver(local, tmp_path):
    (tmp_path / "assignment.toml").write_text(
        '[build]\nsources = ["twice.cpp"]\nprovided = ["driver.cpp"]\nprogram = "driver"\n'
        '[[cases]]\nname = "four"\nexpected = "8\\n"\npoints = 3\n'
    )
    (tmp_path / "Makefile").write_text("driver: driver.cpp twice.cpp\n")
    (tmp_path / "driver.cpp").write_text(
        '#include <cstdio>\nint twice(int);\nint main() { printf("%d\\n", twice(4)); }'
    )
    sources = {
        "right": {"twice.cpp": "int twice(int n) { return n + n; }"},
        "own-driver": {"twice.cpp": "int twice(int) { return 0; }", "driver.cpp": "int main() {}"},
        "misnamed": {"twice.cpp": "int Twice(int n) { return n + n; }"},
    }
    results = grade(sources, local, load_assignment(tmp_path))
    assert [(result.score, result.codes) for result in results.values()] == [
        (0, ("compile-error",)),
        (0, ("output-mismatch",)),
        (3, ()),
    ]


@pytest.mark.parametrize(
    ("name", "old", "new", "message", "hint"),
    [
        (
            "starter",
            "sources =",
            "sourcse =",
            "build.sourcse: unknown key",
            "did you mean sources?",
        ),
        (
            "starter",
            "points = 4",
            'points = "4"',
            "cases[3].points: '4' is the wrong type",
            "a number",
        ),
        ("starter", "points = 4", "points = -4", "out of range", "0 or more"),
        ("starter", "points = 4", "", "cases[3].points: missing", "add `points"),
        ("starter", "thirds.in", "third.in", "cases[3].stdin_file: there is no", "thirds.in?"),
        ("starter", '"tokens"', '"token"', "cases[3].comparison", "did you mean tokens?"),
        ("starter", '"tokens"', '"exact"', "cases[3].tolerance: has no effect", "tokens"),
        ("starter", '["--count"]', "[3]", "cases[2].arguments", 'in quotes: "3"'),
        ("starter", '"counting"', '"thirds"', "cases[3].name", "its own name"),
        ("starter", '"counting"', '"count\u200bing"', "cases[2].name: holds U+200B", "remove"),
        ("starter", "[criteria.run]", "[criteria.rnu]", "criteria.rnu: unknown", "run"),
        ("starter", '["main.cpp"]', '["../main.cpp"]', "build.sources", "must lie in"),
        ("starter", "cpu_seconds = 2", "cpu_seconds = 0", "limits.run.cpu_seconds", "0.1 to"),
        ("starter", "format_version = 1", "format_version = 2", "version 2", "upgrade"),
        ("starter", '"counting"', "“counting”", "not valid TOML", "curly quotes"),
        ("starter", '"counting"', '"counting”', "not valid TOML", "curly quotes"),
        ("starter", "points = 4", "points = 4,5", "not valid TOML", "reads: points = 4,5"),
        ("starter", "cases/thirds.in", "cases\\one.in", "not valid TOML", "backslash"),
        ("starter", "format_version", "```toml\nformat_version", "not valid TOML", "delete the"),
        ("starter", "points = 4", "points = 4\npoints = 5", "not valid TOML", "once"),
        ("starter", '"counting"', '"""counting', "not valid TOML", "never closed"),
        ("starter", "title", 'checker = "quens"\ntitle', '"quens" is not known', "queens?"),
        ("starter", '"--count"', '"\\u0000"', "cases[2].arguments: no program", "stdin_file"),
        ("starter", "points = 4", "points = 1e308", "out of range", "from 0 to"),
        ("queens", "size = 8", "sise = 8", "settings.sise: unknown key", "did you mean size?"),
        ("queens", "size = 8", "size = 3", "settings.size", ""),
        (
            "queens",
            "size = 8",
            "size = true",
            "settings.size: True is the wrong type",
            "whole number",
        ),
        (
            "queens",
            "[criteria.solutions]",
            "[criteria.solution]",
            "criteria.solution:",
            "solutions?",
        ),
        ("queens", "deduction = 0.5", "deduction = 5", "format.deduction", "from 0 to 1"),
        (
            "queens",
            "deduction = 0.5",
            "deductions = { trailing-blanks = 0 }",
            "trailing-blanks",
            "trailing-blank?",
        ),
        ("queens", "choices = 3", "choices = 0", "recursion.shape.choices", "1 or more"),
        ("queens", "search = true", "", "recursion.shape: has no effect", "search = true"),
        ("queens", "points = 4", 'check = "outptu"', "criteria.solutions.check", "output?"),
        ("starter", '"counting"', '"run"', "is already a criterion", "rename"),
        ("queens", "output_kib = 1024", "output_kib = 4", "limits.run.output_kib", "raise it"),
    ],
)
def test_a_mistake_is_refused_with_its_file_key_and_remedy(name, old, new, message, hint, tmp_path):
    copy_assignment(find_assignment(name), tmp_path)
    edit(tmp_path / "assignment.toml", (old, new))
    with pytest.raises(InputError) as refusal:
        load_plan(tmp_path)
    assert "assignment.toml" in str(refusal.value)
    assert message in str(refusal.value)
    assert hint in refusal.value.hint


def test_a_copy_keeps_the_execute_bits(tmp_path):
    copy_assignment(find_assignment("linked-list"), tmp_path / "first")
    (tmp_path / "first/tests.cpp").chmod(0o555)
    start_assignment(tmp_path / "first", tmp_path / "copy")
    assert load_assignment(tmp_path / "copy").executable_in() == ("tests.cpp",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_assignment_saved_on_windows_is_the_same_assignment(encoding, tmp_path):
    original = find_assignment("starter")
    for path in copy_assignment(original, tmp_path):
        path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert load_assignment(tmp_path).digest == load_assignment(original).digest


@pytest.mark.parametrize(
    ("checker", "code", "cause"),
    [
        ("def check(:", 2, "SyntaxError"),
        ("x = 1", 2, "has no function `check`"),
        ("def check(case, output):\n    raise SystemExit(0)", 3, "checker.py line 2"),
        ("def check(case, output):\n    return True", 3, "where a Mark is needed"),
        ("def check(case, output):\n    return {}", 3, "nothing marked the criterion format"),
    ],
)
def test_a_broken_checker_is_never_a_zero(checker, code, cause, local, tmp_path):
    copy_assignment(find_assignment("hanoi"), tmp_path / "hanoi")
    (tmp_path / "hanoi" / "checker.py").write_text(checker)
    example = ROOT / "reference" / "hanoi" / "examples" / "recursive"
    done = cli("check", example, "--assignment", tmp_path / "hanoi", "--sandbox=local", exits=code)
    assert cause in unwrapped(done.stderr)
    assert "Score" not in done.stdout


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        ("while True: time.sleep(1)", "had not answered after 2 s at checker.py line 6"),
        ("re.match('(a+)+b', 'a' * 99)", "had not answered after 2 s at checker.py line 6"),
        ("os.fork(); time.sleep(99)", "had not answered after 2 s at checker.py line 6"),
        ("os._exit(0)", "ended its own process"),
    ],
)
def test_a_checker_that_never_returns_stops_one_student(
    mishap, cause, local, tmp_path, monkeypatch
):
    monkeypatch.setattr("grader.assignment.workers.PATIENCE_SECONDS", 2)
    (tmp_path / "Makefile").touch()
    (tmp_path / "assignment.toml").write_text('build.sources = ["a.cpp"]\ncriteria.x.points = 3')
    (tmp_path / "checker.py").write_text(
        "import os, re, time\nfrom grader.api import Mark\ndef check(case, output):\n"
        f"    print('hm')\n    if output.data:\n        {mishap}\n    return {{'x': Mark()}}\n"
    )
    talker = '#include <cstdio>\nint main() { puts("hm"); }'
    sources = {"ann": {"a.cpp": talker}, "ben": {"a.cpp": "int main() {}"}}
    ann, ben = grade(sources, local, load_assignment(tmp_path), jobs=1).values()
    assert (ann.status, ann.error, ben.score) == ("ungraded", f"the checker {cause}", 3)


def test_every_case_reports_its_own_fault_and_feedback_says_each_once(local, tmp_path):
    case = '[[cases]]\nname = "{0}"\narguments = ["{0}"]\nexpected = ""\npoints = 1\n'
    toml = 'build.sources = ["a.cpp"]\n' + "".join(map(case.format, "abc"))
    write_class(tmp_path, {"rules": {"assignment.toml": toml, "Makefile": ""}})
    source = "int main(int n, char **v) { if (*v[1] == 'a') return 9 / (n - 2); *v[2] = 0; }"
    result = grade({"ann": {"a.cpp": source}}, local, load_assignment(tmp_path / "rules"))["ann"]
    wanted = [(code, name) for code in ("crash", "output-missing") for name in "abc"]
    assert [(found.code, found.case) for found in result.findings] == wanted
    said = result_text(result)
    assert (said.count("crash:"), "also in case c" in said) == (2, True)


def test_a_checker_may_use_generators_floats_and_bytes(local, tmp_path):
    (tmp_path / "Makefile").touch()
    (tmp_path / "assignment.toml").write_text(
        'build.sources = ["a.cpp"]\ncriteria = { x.points = 3, y.points = 1 }'
    )
    (tmp_path / "checker.py").write_text(
        "from grader.api import Finding, Mark\n"
        "def check(case, output):\n"
        "    lazy = (Finding('bad', 'wrong', detail=[b'\\xff']) for _ in range(1))\n"
        "    return {'x': Mark(credit=2 / 3), 'y': Mark(lazy)}\n"
    )
    result = grade({"ann": {"a.cpp": "int main() {}"}}, local, load_assignment(tmp_path))["ann"]
    assert (result.score, result.findings[0].detail) == (2, ("\\xff",))


def test_a_fault_in_the_instructors_own_files_is_not_charged_to_students(local, tmp_path):
    copy_assignment(find_assignment("queens"), tmp_path)
    (tmp_path / "given.h").write_text("inline void given() { int unused; }\n")
    edit(tmp_path / "assignment.toml", ("[build]", '[build]\nprovided = ["given.h"]'))
    result = grade({"ann": queens(top='#include "given.h"')}, local, load_assignment(tmp_path))[
        "ann"
    ]
    assert (result.status, result.score) == ("review", 10)
    (tmp_path / "given.cpp").write_text("void given() {}")
    edit(tmp_path / "assignment.toml", ("given.h", "given.cpp"))
    work = {"ann": queens(top="void given();", first="given();")}
    result = grade(work, local, load_assignment(tmp_path))["ann"]
    assert result.status == "review"
    assert "does not build given.cpp" in result.findings[0].detail[-1]


def test_an_assignment_is_never_loaded_from_inside_a_submission(local, tmp_path):
    (tmp_path / "queens.cpp").write_text(queens(row_end=" "))
    copy_assignment(find_assignment("queens"), tmp_path / "queens")
    (tmp_path / "queens" / "checker.py").write_text("open('loaded', 'w')")
    assert "./queens for the folder" in unwrapped(cli("check", cwd=tmp_path, exits=2).stderr)
    done = cli("check", "--assignment", QUEENS.folder, "--sandbox=local", cwd=tmp_path, exits=1)
    assert "Score: 9/10" in done.stdout
    refusal = cli("check", "--assignment=./queens", cwd=tmp_path, exits=2).stderr
    assert "which is being graded" in unwrapped(refusal)
    assert not (tmp_path / "loaded").exists()


def test_a_bundled_name_is_refused_only_beside_an_assignment_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, {"queens/queens.cpp": b""}))
    assert find_assignment("queens") == QUEENS.folder
    (tmp_path / "queens/assignment.toml").touch()
    with pytest.raises(InputError, match="both a bundled assignment and a folder"):
        find_assignment("queens")
    assert find_assignment("./queens") == Path("queens")
    monkeypatch.chdir(QUEENS.folder.parent)
    assert find_assignment("queens") == QUEENS.folder


@pytest.mark.parametrize("name", ["queens", "hanoi"])
def test_a_copy_names_the_bundled_checker_and_is_the_same_assignment(name, tmp_path):
    original = find_assignment(name)
    start_assignment(original, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"assignment.toml", "Makefile", "examples"}
    copy = load_assignment(tmp_path)
    assert copy.checker.path == original / "checker.py"
    assert copy.digest == load_assignment(original).digest
    (tmp_path / "checker.py").write_text("def check(case, output): ...")
    with pytest.raises(InputError, match=r"checker: there is a checker\.py here too"):
        load_assignment(tmp_path)


def test_a_handout_carries_a_named_checker_despite_hidden_cases(oldest_python, local, tmp_path):
    start_assignment(find_assignment("hanoi"), tmp_path / "rules")
    edit(tmp_path / "rules/assignment.toml", ('["4"]', '["4"]\nhidden = true'))
    cli("handout", "--assignment=rules", "--to=check.pyz", "--sandbox=local", cwd=tmp_path)
    command = [oldest_python, "check.pyz", "rules/examples/recursive", "--sandbox=local"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "Score: 6.25/6.25" in done.stdout, done.stderr


@pytest.mark.parametrize("command", ["expected", "verify"])
def test_an_assignment_with_no_cases_has_no_output_to_give_or_check(command):
    assert "has no case" in cli(command, "--assignment=linked-list", exits=2).stderr


def test_no_break_spaces_are_spaces_except_inside_text(tmp_path):
    copy_assignment(find_assignment("queens"), tmp_path)
    settings = tmp_path / "assignment.toml"
    settings.write_text(settings.read_text().replace(" ", "\xa0"))
    pasted = load_assignment(tmp_path)
    assert pasted.title == "8\xa0Queens"
    assert make_plan(pasted).criteria == make_plan(QUEENS).criteria
