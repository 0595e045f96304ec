"""`init --from` neither records a solution's failure, nor lets a wrong program pass."""

import pytest

from tests.actions.test_init import MAIN, MAKEFILE, PROJECT, TWICE, init, project, settings
from tests.actions.test_init_tests import BACKWARDS, COUNTER, COUNTING, scores

WRONG = TWICE.replace("n + n", "2")
BARE = {"Makefile": MAKEFILE, "main.c": MAIN, "calc.c": TWICE}
LOOP = "for n in 1 2; do ./calc < t/input$$n.txt | diff - t/output$$n.txt || true; done"


def driver(body, name="tests"):
    start = "#include <stdio.h>\n#include <string.h>\n#include <time.h>\nint twice(int);\n"
    main = f"{start}int main(int count, char **words) {{ {body} }}\n"
    return {"Makefile": f"{name}: {name}.c calc.c\n", f"{name}.c": main, "calc.c": TWICE}


def recipe(line):
    return {"Makefile": f"{MAKEFILE}test: calc\n\t{line}\n"}


@pytest.mark.parametrize(
    "files",
    [
        driver('if (!twice(1)) return 1; puts(twice(2) == 4 ? "good" : "FAIL");'),
        driver('puts("start"); if (twice(2) != 4) fputs("bad", stderr); printf("%d", twice(1));'),
        driver('clock(); printf("2 times 2 = %d\\n", twice(2));'),
        driver('if (twice(2) != 4) puts("FAIL"); printf("Ran %d of 2 tests\\n", twice(1));'),
        driver(
            'if (count > 1 && !strcmp(words[1], "--list")) { puts("two"); return 0; }'
            'if (count > 1) puts(twice(2) == 4 ? "good" : "FAIL");'
        ),
        driver('printf("%d\\n", 8 / twice(2));', "demo")
        | {"Makefile": "demo: demo.c calc.c\nrun: demo\n\t./demo\n"},
        BARE | recipe("echo 2 > in\n\t./calc < in | grep -qx 4") | {"in": "1\n"},
    ],
    ids=["guard", "stderr", "times", "ran", "listed", "run goal", "echo"],
)
def test_wrong_work_earns_nothing(files, local, tmp_path):
    project(tmp_path / "lab", files)
    init(tmp_path, "calc.c")
    assert scores(tmp_path, "calc.c", TWICE, WRONG) == [100, 0]


@pytest.mark.parametrize(
    "files",
    [
        driver('printf("FAIL: expected 5, got %d\\n", twice(2));'),
        driver('printf("Passed %d of 3\\n", twice(1));'),
        PROJECT | recipe(LOOP) | {"t/output2.txt": "9\n"},
        PROJECT | recipe("./calc a b | grep -qx 6") | {"t/output2.txt": "9\n"},
        driver('printf("%d\\n", twice(2));', "demo")
        | {"calc.h": "int twice(int);\n"}
        | {"test.c": '#include "calc.h"\nint main(void) { return twice(2) != 5; }\n'},
    ],
    ids=["expected", "score", "loop", "other goal", "no goal"],
)
def test_a_failing_solution_is_refused(files, local, tmp_path):
    project(tmp_path / "lab", files)
    assert "the solution does not pass" in init(tmp_path, "calc.c", exits=2)


def test_a_goal_counts_beside_pairs(local, tmp_path):
    project(tmp_path / "lab", PROJECT | recipe("./calc a b | grep -qx 6"))
    init(tmp_path, "calc.c")
    (score,) = scores(tmp_path, "calc.c", TWICE.replace("n + n", "n == 3 ? 0 : 2 * n"))
    assert 0 < score < 100


def test_a_script_that_runs_another_solution_is_not_handed_out(local, tmp_path):
    script = '[ "$(echo 2 | ./calc)" = "$(echo 2 | sh slow.sh)" ]\n'
    project(tmp_path / "lab", BARE | {"test.sh": script, "slow.sh": "read n; echo $((n + n))\n"})
    assert "needs slow.sh, and so might give away" in init(tmp_path, "calc.c", exits=2)


def test_a_goal_that_tests_nothing_does_not_replace_the_pairs(local, tmp_path):
    main = MAIN.replace("    printf(", '    puts("twice:");\n    printf(')
    outputs = {"t/output1.txt": "twice:\n2\n", "t/output2.txt": "twice:\n8\n"}
    project(tmp_path / "lab", PROJECT | outputs | {"main.c": main} | recipe("test -f calc"))
    assert "output: 2 cases, 100 points" in init(tmp_path, "calc.c")


def test_another_solution_is_found_through_a_second_script(local, tmp_path):
    scripts = {"test.sh": "sh one_run.sh ./calc\n", "slow.sh": "read n; echo $((n + n))\n"}
    scripts["one_run.sh"] = '[ "$(echo 2 | $1)" = "$(echo 2 | sh slow.sh)" ]\n'
    project(tmp_path / "lab", BARE | scripts)
    assert "needs slow.sh, and so might give away" in init(tmp_path, "calc.c", exits=2)


@pytest.mark.parametrize(("tool", "backwards"), [("sort", 100), ("cat", 0)])
def test_a_script_that_builds_for_itself_keeps_its_rule_on_order(tool, backwards, local, tmp_path):
    script = f"cc count.c -o count && diff <(./count < 1.in | {tool}) <({tool} 1.out)\n"
    project(tmp_path / "lab", COUNTER | {"test.sh": script, "1.in": "", "1.out": "1\n2\n3\n"})
    init(tmp_path, "count.c")
    assert ("command" in settings(tmp_path)["cases"][0]) == (tool == "sort")
    short = COUNTING.replace("<= 3", "< 3")
    assert scores(tmp_path, "count.c", BACKWARDS, short) == [backwards, 0]


def test_a_script_with_no_ending_may_check_statuses(local, tmp_path):
    script = "#!/bin/sh\n./calc < t/input1.txt > got\nS=$?\n[ $S -eq $WANTED ]\n"
    project(tmp_path / "lab", PROJECT | {"Grade": script})
    init(tmp_path, "calc.c")
    assert (tmp_path / "hw/cases/input1.rc").read_text() == "0\n"


def test_a_failing_pair_at_the_top_counts_beside_a_recipe(local, tmp_path):
    pairs = {"in1": "1\n", "out1": "2\n", "in2": "2\n", "out2": "5\n", "t/six.correct": "6\n"}
    project(tmp_path / "lab", BARE | pairs | recipe("./calc a b | diff - t/six.correct"))
    assert "the solution does not pass" in init(tmp_path, "calc.c", exits=2)
