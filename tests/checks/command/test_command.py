"""`check = "command"`, with real tools."""

import json
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from grader.assignment.bundled import copy_assignment
from grader.assignment.load import load_assignment
from grader.checks import make_plan
from grader.checks.command.complaints import complaints
from grader.errors import InputError
from grader.packaging.gradescope.bundle import build_bundle
from grader.packaging.gradescope.time_limit import overrun
from grader.packaging.handout.folder import shown_folder
from grader.reports.feedback import result_text
from tests.support import grade, prepared

MAIN = "int main() {}\n"
NO_TODO = "! grep -Hn TODO {files}"


def assignment(folder, command, provided=None, more="", build=""):
    provided = provided or {}
    toml = f'[build]\nsources = ["main.cpp"]\nprovided = {json.dumps([*provided])}\n{build}\n'
    toml += '[[cases]]\nname = "only"\npoints = 10\nexpected = ""\n'
    toml += f'[criteria.lint]\ncheck = "command"\npoints = 2\ncommand = {json.dumps(command)}\n'
    makefile = (
        "main: main.cpp\nlint:\n\t@! absent-tool-$(N) main.cpp\nsecret:\n\t@sh secret.sh\nN=9\n"
    )
    for name, text in {"assignment.toml": toml + more, "Makefile": makefile, **provided}.items():
        (folder / name).write_text(text)
    return load_assignment(folder)


def graded(work, sandbox, given, **options):
    files = {
        id: each if isinstance(each, dict) else {"main.cpp": each} for id, each in work.items()
    }
    return grade(files, sandbox, given, **options)


def outcome(result):
    lint = result.criteria[-1]
    return lint.status, lint.score, [(each.file, each.line) for each in lint.findings]


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        (["absent-tool", "main.cpp"], "absent-tool is not installed"),
        (["lint.sh"], "absent-tool is not installed"),
        (["make", "lint"], "absent-tool-9 is not installed"),
        (["./lint.py"], "/usr/bin/absent is not installed"),
        (["make", "lnit"], "No rule to make target"),
        (["sh", "lnit.sh"], "cannot open lnit.sh"),
        ("! grep -f words.txt main.cpp", "words.txt: No such file"),
        (["grep", "x", "*.cpp"], "no shell expands"),
        (["./main"], "there is no main beside"),
    ],
)
def test_a_command_that_cannot_work_stops_before_grading(command, problem, local, tmp_path):
    scripts = {
        "lint.sh": "! absent-tool main.cpp 2>&1 | grep warning\n",
        "lint.py": "#!/usr/bin/absent\n",
    }
    with pytest.raises(InputError, match=rf"line 12: criteria\.lint\.command: .*{problem}"):
        prepared(assignment(tmp_path, command, scripts), local)


@pytest.mark.parametrize(
    ("command", "more", "problem"),
    [
        ([], "", "is empty"),
        (["make tidy"], "", "not the name of a program"),
        (["cat", "main.cpp", "|", "wc"], "", "only an argument"),
        (["cat", "{file}"], "", "stands for nothing"),
        (["true"], 'files = ["main.cpp"]', "has no effect"),
        (NO_TODO, 'files = ["mian.cpp"]', "no student hands in mian"),
        (["true"], "cpu_seconds = 0", "out of range"),
    ],
)
def test_wrong_keys(command, more, problem, tmp_path):
    with pytest.raises(InputError, match=problem):
        make_plan(assignment(tmp_path, command, more=more))


def test_its_time_counts_towards_gradescopes(tmp_path):
    plan = make_plan(assignment(tmp_path, ["true"], more="cpu_seconds = 600"))
    assert "add up to 22 minutes" in overrun(plan, 10)[0]


def test_only_the_students_own_fault_costs_points(local, tmp_path):
    script = """grep -q CRASH main.cpp && sh -c 'kill -SEGV $$'
grep -q SPIN main.cpp && while :; do :; done
grep -q LATE main.cpp && absent-tool 2> /dev/null
grep -q VAGUE main.cpp && seq 30 && exit 1
! grep -Hn TODO "$PWD"/*.cpp
"""
    given = assignment(tmp_path, ["sh", "lint.sh"], {"lint.sh": script}, "cpu_seconds = 0.5")
    work = {word: f"{MAIN}// {word}\n" for word in ("CRASH", "SPIN", "LATE", "VAGUE")}
    work["TODO"] = {"main.cpp": MAIN + "// TODO\n" * 12, "lint.sh": "true"}
    results = graded(work, local, given)
    for word in ("CRASH", "SPIN", "LATE"):
        assert outcome(results[word]) == ("review", 2, [(None, None)])
    assert results["VAGUE"].status == "failed"
    assert results["VAGUE"].criteria[-1].findings[0].detail == tuple(map(str, range(21, 31)))
    lines = [("main.cpp", line) for line in range(2, 12)]
    assert outcome(results["TODO"]) == ("failed", 0, [*lines, (None, None)])


def test_a_tool_that_cannot_parse_code_that_builds_decides_nothing(local, tmp_path):
    said = "error: invalid argument '-std=c++17' not allowed with 'C' [clang-diagnostic-error]"
    given = assignment(tmp_path, f'test ! -s main.cpp || ! echo "{said}"')
    assert outcome(graded({"ada": MAIN}, local, given)["ada"]) == ("review", 2, [(None, None)])


def test_a_failure_that_points_nowhere_is_final_once_somebody_passes(local, tmp_path):
    given = assignment(tmp_path, ["grep", "-q", "Author", "main.cpp"])
    assert graded({"bo": MAIN}, local, given)["bo"].status == "review"
    assert graded({"ada": f"// Author\n{MAIN}", "bo": MAIN}, local, given)["bo"].status == "failed"


def test_no_code_earns_nothing(local, tmp_path):
    given = assignment(tmp_path, NO_TODO, more='files = ["*.h"]', build='optional = ["*.h"]')
    work = {"ada": {"main.cpp": f"{MAIN}// TODO", "a.h": "int f();"}}
    work["bo"] = {"main.cpp": MAIN, "a.h": "// nothing yet"}
    assert [each.score for each in graded(work, local, given).values()] == [12, 10]


def test_files_are_shown_or_hidden_with_the_commands_that_name_them(local, tmp_path):
    provided = {
        "lint.sh": "test -f .rules -a -f probe.cpp -a ! -e secret.s? # or else list.txt\n",
        "secret.sh": "! grep -Hnf list.txt main.cpp\n",
        "list.txt": "goto\n",
        "probe.cpp": "int probe;\n",
        ".rules": "strict\n",
    }
    more = '[criteria.more]\ncheck = "command"\ncommand = "make secret"\npoints = 1\nhidden = true'
    folder = tmp_path / "hw"
    folder.mkdir()
    given = assignment(folder, ["sh", "lint.sh"], provided, more)
    plan, _ = prepared(given, local)
    assert shown_folder(plan, [], False).files.keys() & provided == {
        *("lint.sh", "probe.cpp", ".rules")
    }
    result = graded({"bo": f"{MAIN}// goto\n"}, local, given)["bo"]
    assert (result.score, "goto" in result_text(result)) == (12, False)
    (tmp_path / "bundle.zip").write_bytes(build_bundle(given, 10))
    assert "assignment/.rules" in zipfile.ZipFile(tmp_path / "bundle.zip").namelist()
    assert tmp_path / "copy/.rules" in copy_assignment(folder, tmp_path / "copy")


def test_a_handout_does_without_the_tool(local, tmp_path):
    given = replace(assignment(tmp_path, ["absent-tool", "{files}"]), is_handout=True)
    result = graded({"ada": MAIN}, local, given)["ada"]
    assert [each.status for each in result.criteria[-2:]] == ["passed", "review"]
    assert "absent-tool is not installed here, so lint was not checked" in result_text(result)


def test_a_changed_tool_is_run_again(open_real, tmp_path):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to the sandbox's user
        tool = Path(folder, "tool")
        given, scores = assignment(tmp_path, [str(tool)]), []
        for status in (0, 1):
            tool.write_text(f"#!/bin/sh\necho main.cpp:1: no\nexit {status}\n")
            for path in (tool, tool.parent):
                path.chmod(0o755)
            results = graded({"ada": MAIN}, open_real("none"), given, keep_verdicts=True)
            scores.append(results["ada"].score)
    assert scores == [12, 10]


def test_the_forms_in_which_tools_name_a_line():
    printed = """In file included from src/a.cpp:1:
src/a.cpp:2:5: warning: first [x]
./src/a.cpp:2:5: warning: first [x]
src/a.cpp:1:1: note: declared here
/usr/include/a.cpp:1:1: error: the system's
driver.cpp:1:1: error: the instructor's
[a.cpp:1]: (style) second
src/a.cpp:0:  No copyright  [legal/copyright] [5]
tabs at src/a.cpp:1
src/a.cpp:2:int b;
src/a.cpp:99: past the end
src/a.cpp:1:5: error: ahead"""
    own = {"src/a.cpp": b"int a;\nint b;\n"}
    found = complaints(printed.splitlines(), own, {**own, "driver.cpp": b"\n"})
    assert [(each.line, each.words) for each in found] == [
        (1, "ahead"),
        (2, "first [x]"),
        (1, "(style) second"),
        (0, "No copyright  [legal/copyright] [5]"),
        (1, "tabs at src/a.cpp:1"),
        (2, ""),
    ]
