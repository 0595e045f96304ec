"""`init --from` takes a project's tests as its own harness, recipes and scripts run them."""

from tests.actions.test_init import MAIN, MAKEFILE, PROJECT, TWICE, init, project, settings
from tests.support import cli, stored

COUNTING = """#include <stdio.h>
int main(int count, char **words) {
    FILE *out = count > 1 ? fopen(words[1], "w") : stdout;
    for (int n = 1; n <= 3; n++) fprintf(out, "%d\\n", n);
}
"""
COUNTER = {"Makefile": "count: count.c\n", "count.c": COUNTING}
BACKWARDS = COUNTING.replace(", n);", ", 4 - n);")


def scores(tmp_path, name, *sources):
    for number, source in enumerate(sources):
        project(tmp_path / f"class/student{number}", {name: source})
    cli("check", "class", "--assignment=hw", "--sandbox=local", cwd=tmp_path)
    return [each["score"] for each in stored(tmp_path / "grader-results").values()]


def test_a_harness_that_needs_a_name_and_cannot_list_them(local, tmp_path):
    harness = """#include <stdio.h>
#include <string.h>
int twice(int);
static int small(void) { return twice(1) != 2; }
static int large(void) { return twice(50) != 100; }
#define TEST(name) if (!strcmp(argv[1], #name)) return name()
int main(int argc, char **argv) {
    if (argc == 2) { TEST(small); TEST(large); }
    return puts("Which");
}
"""
    files = {"Makefile": "tests: tests.c calc.c\n", "tests.c": harness, "calc.c": TWICE}
    project(tmp_path / "lab", files)
    init(tmp_path, "calc.c")
    assert settings(tmp_path)["criteria"]["tests"]["tests"] == ["small", "large"]
    assert scores(tmp_path, "calc.c", TWICE.replace("n + n", "2")) == [50]


def test_a_crash_of_the_solution_is_shown_at_its_line(local, tmp_path):
    driver = "int twice(int);\nint main(void) { return twice(1) != 2; }\n"
    crashing = TWICE.replace("n + n", "*(volatile int *)0")
    files = {"Makefile": "tests: tests.c calc.c\n", "tests.c": driver, "calc.c": crashing}
    project(tmp_path / "lab", files)
    assert "calc.c line 2" in init(tmp_path, "calc.c", exits=2)


def test_a_recipe_that_sorts_a_written_file_becomes_a_shell_line(local, tmp_path):
    goal = "test: test1\ntest1: count\n\t./count got\n\tsort got | diff - right\n"
    files = COUNTER | {"Makefile": f"count: count.c\n{goal}", "right": "1\n2\n3\n"}
    project(tmp_path / "lab", files)
    init(tmp_path, "count.c")
    (case,) = settings(tmp_path)["cases"]
    assert case["command"] == "./count got && sort got | diff - right"
    assert scores(tmp_path, "count.c", BACKWARDS, COUNTING.replace("<= 3", "< 3")) == [100, 0]


def test_a_solution_that_fails_such_a_recipe_is_refused(local, tmp_path):
    goal = "test: count\n\t./count got\n\tsort got | diff - right\n"
    project(tmp_path / "lab", COUNTER | {"Makefile": f"count: count.c\n{goal}", "right": "1\n"})
    assert "the solution does not pass `./count got" in init(tmp_path, "count.c", exits=2)


def test_a_script_that_ignores_the_order_of_lines_still_does(local, tmp_path):
    script = "make || exit\n./count < 1.in | sort | cmp -s - 1.out && echo good\n"
    project(tmp_path / "lab", COUNTER | {"test.sh": script, "1.in": "", "1.out": "1\n2\n3\n"})
    init(tmp_path, "count.c")
    assert scores(tmp_path, "count.c", BACKWARDS, COUNTING.replace("<= 3", "< 3")) == [100, 0]


def test_an_expected_output_may_have_stderr_in_it(local, tmp_path):
    main = MAIN.replace("    printf(", '    if (n > 1) fputs("large\\n", stderr);\n    printf(')
    project(tmp_path / "lab", PROJECT | {"main.c": main, "t/output2.txt": "large\n8\n"})
    init(tmp_path, "calc.c")
    assert (tmp_path / "hw/cases/input2.run").read_text() == "./calc 2>&1 | cat\n"


def test_a_script_chooses_the_pairs_and_checks_each_status(local, tmp_path):
    script = """one() {
  ./calc < t/input$1.txt > got
  STATUS=$?
  diff got t/output$1.txt && [ $STATUS -eq $2 ]
}
one 1 0; one 2 0; one 3 1
"""
    more = {"test.sh": script, "t/input3.txt": "50\n", "t/output3.txt": ""}
    more["main.c"] = MAIN.replace("    printf(", "    if (twice(n) > 99) return 1;\n    printf(")
    project(tmp_path / "lab", PROJECT | more | {"t/input4.txt": "5\n", "t/output4.txt": "old\n"})
    assert "1 input (t/input4.txt)" in init(tmp_path, "calc.c")
    assert (tmp_path / "hw/cases/input3.rc").read_text() == "1\n"


def test_the_verdicts_of_a_driver_count_though_the_rest_varies(local, tmp_path):
    driver = """#include <stdio.h>
#include <time.h>
int twice(int);
int main(void) {
    printf("at %ld\\n", (long)time(0));
    for (int n = 1; n < 3; n++) puts(twice(n) == 2 * n ? "Test passed" : "Test failed");
}
"""
    files = {"Makefile": "tests: tests.c calc.c\n", "tests.c": driver, "calc.c": TWICE}
    project(tmp_path / "lab", files)
    init(tmp_path, "calc.c")
    assert scores(tmp_path, "calc.c", TWICE, TWICE.replace("n + n", "2")) == [100, 0]


def test_a_compiled_solution_is_not_provided(local, tmp_path):
    rules = "calc: main.c libcalc.a\n\t$(CC) main.c -L. -ltwice -o $@\n"
    rules += "libcalc.a: calc.o\n\tar rcs libtwice.a calc.o\n"
    lab = project(tmp_path / "lab", PROJECT | {"Makefile": rules})
    project(lab, {"solved/libtwice.a": "!<arch>\n"})
    init(tmp_path, "calc.c")
    assert settings(tmp_path)["build"]["provided"] == ["main.c"]


def test_a_solution_that_needs_much_memory_gets_it(local, tmp_path):
    hungry = "#include <string.h>\nchar table[300 << 20];\n" + TWICE.replace(
        "    return", "    memset(table, n, sizeof table);\n    return"
    )
    project(tmp_path / "lab", PROJECT | {"Makefile": MAKEFILE, "calc.c": hungry})
    init(tmp_path, "calc.c")
    assert settings(tmp_path)["limits"]["run"]["memory_mib"] == 1024


def test_times_and_addresses_in_a_drivers_output_are_free(local, tmp_path):
    driver = """#include <stdio.h>
#include <time.h>
int twice(int);
int main(void) { printf("%d at %p\\ntook %ld ms\\n", twice(2), (void *)twice, clock() / 9999999); }
"""
    files = {"Makefile": "tests: tests.c calc.c\n", "tests.c": driver, "calc.c": TWICE}
    project(tmp_path / "lab", files)
    init(tmp_path, "calc.c")
    slow = "#include <stdio.h>\nlong clock(void) { return 99999999; }\n" + TWICE
    assert scores(tmp_path, "calc.c", slow, TWICE.replace("n + n", "2")) == [100, 0]


def test_an_outputs_name_may_give_the_options(local, tmp_path):
    main = MAIN.replace("int n = count;", 'int n; if (words[1]) puts(words[1] + sizeof "-v" - 2);')
    main = main.replace("count == 1 && ", "")
    outputs = {"spec-in.txt": "1\n", "spec-out.txt": "2\n", "spec-v-out.txt": "v\n2\n"}
    files = {"Makefile": MAKEFILE, "main.c": main, "calc.c": TWICE, "old-out.txt": "3\n"}
    project(tmp_path / "lab", files | outputs)
    assert "old-out.txt: named like expected outputs" in init(tmp_path, "calc.c")
    assert [case.get("arguments") for case in settings(tmp_path)["cases"]] == [None, ["-v"]]


def test_a_harness_may_list_names_with_spaces_and_run_each_in_a_child(local, tmp_path):
    harness = """#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int twice(int);
int main(int argc, char **argv) {
    const char *names[] = {"twice 1", "twice 2"};
    int failures = 0, status;
    if (argc > 1 && !strcmp(argv[1], "--list")) return !puts("Tests:\\n  twice 1\\n  twice 2");
    for (int n = 1; n <= 2; n++) {
        if (argc > 1 && !strstr(names[n - 1], argv[1])) continue;
        if (!fork()) _exit(twice(n) != 2 * n);
        failures += wait(&status) && status;
        puts("done");
    }
    return failures;
}
"""
    files = {"Makefile": "tests: tests.c calc.c\n", "tests.c": harness, "calc.c": TWICE}
    project(tmp_path / "lab", files)
    assert "2 tests in your own harness" in init(tmp_path, "calc.c")
    assert scores(tmp_path, "calc.c", TWICE.replace("n + n", "2")) == [50]


def test_a_lucky_output_is_left_out_beside_real_tests(local, tmp_path):
    overrun = "    char *room = calloc(4, 1);\n    if (n > 9) room[4] = 1;\n    return"
    driver = '#include <stdio.h>\nint twice(int);\nint main(void) { printf("%d", twice(10)); }\n'
    files = {"Makefile": MAKEFILE + "tests: tests.c calc.c\n", "tests.c": driver}
    files["calc.c"] = "#include <stdlib.h>\n" + TWICE.replace("    return", overrun)
    project(tmp_path / "lab", PROJECT | files)
    assert "tests, whose output cannot be recorded: calc.c line 5" in init(tmp_path, "calc.c")


def test_a_run_of_a_driver_that_checks_nothing_earns_nothing(local, tmp_path):
    driver = """#include <stdio.h>
int twice(int);
int main(int count, char **words) { printf("%d\\n", twice(2) * (count == 1)); }
"""
    rules = "tests: tests.c calc.c\nrun: tests\n\t./tests\n\t./tests -m\n"
    project(tmp_path / "lab", {"Makefile": rules, "tests.c": driver, "calc.c": TWICE})
    assert "tests-2, which an empty solution passes too" in init(tmp_path, "calc.c")
    assert scores(tmp_path, "calc.c", TWICE.replace("n + n", "0")) == [0]


def test_a_script_needs_no_ending(local, tmp_path):
    script = "#!/bin/sh\nfor n in 1 2; do ./calc < t$n | diff - o$n; done\n"
    files = {"Makefile": MAKEFILE, "main.c": MAIN, "calc.c": TWICE, "Grade": script}
    project(tmp_path / "lab", files | {"t1": "1", "o1": "2\n", "t2": "2", "o2": "4\n"})
    assert "output: 2 cases" in init(tmp_path, "calc.c")
