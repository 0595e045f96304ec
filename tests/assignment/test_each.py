"""A folder of cases in one table."""

import json
import re
import zipfile
from fractions import Fraction
from io import BytesIO

import pytest

from grader.assignment.load import load_assignment
from grader.checks import load_plan
from grader.errors import InputError
from grader.packaging.gradescope.bundle import build_bundle
from grader.packaging.handout.folder import shown_folder
from grader.reports import gradescope
from grader.reports.audience import for_audience
from grader.reports.feedback import result_text
from tests.checks.build.assignments import graded, plan_for, write
from tests.course.intake.downloads import write_folder
from tests.support import cli, prepared

PAIR = {"t/1.in": "1\n", "t/1.out": "2\n"}


def table(each="t/*.in", more="", name="tests"):
    return f'[[cases]]\nname = "{name}"\neach = "{each}"\npoints = 6\n{more}\n'


def plan(top, toml, files):
    return plan_for(top, f'sources = ["main.c"]\n{toml}', {"Makefile": "", **files})


def program(body):
    top = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) {\n"
    return f'{top}int n = 0;\nscanf("%d", &n);\n{body}\n}}\n'


def pairs(numbers, start="t/"):
    ends = (("in", 1), ("out", 2))
    return {f"{start}{n}.{end}": f"{times * n}\n" for n in numbers for end, times in ends}


def test_each_file_is_a_case_in_natural_order_with_the_tables_keys(tmp_path):
    files = {"t/10.in": "", "t/10.ans": "b", "t/2.in": "a", "t/2.expected": "", "t/2.rc": "3\r\n"}
    made = plan(tmp_path, table(more='arguments = ["-v"]'), files)
    assert [
        (case.name, case.stdin, case.expected, case.exit_status, case.arguments)
        for case in made.assignment.cases
    ] == [("tests/2", b"a", b"", 3, ("-v",)), ("tests/10", b"", b"b", None, ("-v",))]
    assert [(each.id, each.points) for each in made.criteria if each.points] == [("tests", 6)]


def test_adding_or_editing_a_file_changes_the_digest(tmp_path):
    steps = [PAIR, pairs([2]), {"t/1.out": "3\n"}, {"t/1.err": ""}, {"t/1.rc": "0"}]
    steps += [{"t/1.run": "./main"}, {"t/1.run": "./main x"}, {"t/1.pre": "touch x"}]
    digests = {plan(tmp_path, table(), files).assignment.digest for files in steps}
    assert len(digests) == len(steps)


@pytest.mark.parametrize(
    ("toml", "files", "said"),
    [
        (table("t/*.inp"), {}, "line 5: cases.1..each: no file matches.*did you mean t/..in"),
        (table("t"), {}, "cannot be used"),
        (table("t/*.out"), {}, "cannot be used"),
        (table("../*.in"), {}, "must lie in the assignment's folder"),
        (table(), {"t/1.ans": ""}, "both t/1.out and t/1.ans"),
        (table(), {"t/2.in": ""}, "no .out, .ans or .expected file for t/2"),
        (table(), {"t/2.out": ""}, "t/2.out has no t/2.in"),
        (table(), {"t/1.rc": "ok"}, 't/1.rc holds "ok"'),
        (table(more='stdin = "1"'), {}, "line 7: cases.1..stdin: `each` takes this from t/1.in"),
        (table(more='arguments = ["x"]'), {"t/1.run": "./main"}, "takes this from t/1.run"),
        (table(), {"t/1.run": "./main | diff - t/1.out"}, "which no run may see"),
        (table() + table(), {}, "give each case its own name"),
        (table(more="hiden = true"), {}, "did you mean hidden"),
    ],
)
def test_mistakes_are_refused(tmp_path, toml, files, said):
    toml = f'[build]\nsources = ["main.c"]\n{toml}'
    write(tmp_path, {"assignment.toml": toml, "Makefile": "", **PAIR, **files})
    with pytest.raises(InputError) as raised:
        load_plan(tmp_path)
    assert re.search(said, f"{raised.value}; {raised.value.hint}")


def test_students_get_a_count_of_hidden_cases_and_short_feedback_on_shown_ones(local, tmp_path):
    toml = table("t/[0-9]*.in") + table("t/SECRET*.in", "hidden = true", "more")
    toml += '[criteria]\nrun.points = 1\nheap = { check = "memory", points = 1 }'
    made = plan(tmp_path, toml, pairs(range(30)) | pairs([2, 3, 77], "t/SECRET"))
    work = {"bo/main.c": program('if (n == 77) abort();\nprintf("%d\\n", n * n);')}
    result = graded(tmp_path, made, local, work)["bo"]
    scores = {each.id: each.score for each in result.criteria}
    assert (scores["tests"], scores["more"]) == (Fraction(6 * 2, 30), 2)
    text = result_text(result)
    assert "2 of 30 cases" in text
    assert "1 of 3 cases" in text
    assert "tests/29" not in text
    assert len(text.splitlines()) < 35
    seen = repr(for_audience(result, "student")) + json.dumps(gradescope.render(result))
    assert "SECRET" not in seen
    assert "more/SECRET77" in result_text(result, audience="staff")


def test_a_checker_marks_each_case_and_needs_no_outputs(local, tmp_path):
    checker = (
        "from grader.api import Mark\ndef check(case, output):\n"
        "    return Mark(credit=int(int(output.data) == 2 * int(case.stdin)))\n"
    )
    files = {"checker.py": checker, "t/2.in": "2", "t/3.in": "3"}
    work = {"bo/main.c": program('printf("%d", n * n);')}
    assert graded(tmp_path, plan(tmp_path, table(), files), local, work)["bo"].score == 3


@pytest.mark.parametrize("provided", ["", 'provided = ["t"]\n'])
def test_a_line_that_names_its_input_does_not_also_get_it_on_stdin(provided, local, tmp_path):
    lines = ["./main t/1.in", "./main <./t/2.in", "cat t/3.in | ./main", "./main # t/4.in"]
    files = pairs([1, 2, 3, 4]) | {f"t/{n}.run": line for n, line in enumerate(lines, 1)}
    made = plan(tmp_path, provided + table("t/*.run"), files)
    work = {"eve/main.c": program('printf("%d\\n", 2 * n);')}
    result = graded(tmp_path, made, local, work)["eve"]
    assert result.score == 4.5
    (finding,) = result.findings
    assert (finding.case, finding.rerun.inputs) == ("tests/1", (("with the file t/1.in", ("1",)),))


def test_a_provided_folder_gives_away_no_answer_and_no_hidden_case(local, tmp_path):
    files = {"t/1.run": "./main <t/1.in 1 9; ls t", "t/1.in": "1", "t/1.rc": "0"}
    files |= {"t/1.out": "2\n1.in\n1.run\n", "t/1.out~": "", "t/9.desc": "SECRET"}
    files |= {"t/9.run": "./main; cat t/9.a.txt t/data; ls t/*.out # SECRET", "t/9.in": "9"}
    files |= {"t/9.a.txt": "SECRET", "t/data": "SECRET!", "t/9.out": "18\nSECRETSECRET!"}
    toml = 'provided = ["t"]\n' + table("t/1.run") + table("t/9.run", "hidden = true", "more")
    made = plan(tmp_path, toml, files)
    work = {"ada/main.c": program('printf("%d\\n", 2 * n);')}
    assert graded(tmp_path, made, local, work)["ada"].score == 12

    handout = shown_folder(prepared(made.assignment, local)[0], (), False).files
    inside = sorted(name for name in handout if name.startswith("t/"))
    assert inside == ["t/1.in", "t/1.out", "t/1.rc", "t/1.run"]
    write_folder(tmp_path / "shown", handout)
    assert load_assignment(tmp_path / "shown").cases == made.assignment.cases[:1]
    bundle = zipfile.ZipFile(BytesIO(build_bundle(made.assignment, 10)))
    assert {f"assignment/{name}" for name in files} <= {*bundle.namelist()}


def test_record_writes_the_answers_that_the_other_cases_have(local, tmp_path):
    files = {"t/1.run": "./main a", "t/1.ans": "old", "t/1.err": "", "t/1.rc": "0\n"}
    files |= {"t/2.run": "./main < t/2.in", "t/2.in": "4"}
    toml = '[build]\nsources = ["main.c"]\n' + table("t/*.run")
    rules = write(tmp_path / "rules", {"assignment.toml": toml, "Makefile": "", **files})
    body = 'printf("%d\\n", n);\nfprintf(stderr, "%d\\n", count);\nreturn n;'
    write(tmp_path, {"solution/main.c": program(body)})
    cli("record", "solution", "--assignment=rules", "--sandbox=local", cwd=tmp_path)
    written = [(rules / f"t/{n}.{end}").read_text() for n in "12" for end in ("ans", "err", "rc")]
    assert written == ["0\n", "2\n", "0\n", "4\n", "1\n", "4\n"]
