"""`init --from` neither records a solution's failure, nor lets a wrong program pass."""

import pytest

from tests.actions.test_init import MAIN, MAKEFILE, PROJECT, TWICE, init, project
from tests.actions.test_init_tests import scores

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
