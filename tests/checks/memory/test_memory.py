"""`check = "memory"`."""

from dataclasses import replace

import pytest

from grader.errors import InputError
from grader.reports.feedback import result_text
from tests.support import SPIN, grade, one_case

RULES = """expected = "ok\\n"
[[cases]]
name = "second"
arguments = ["again"]
expected = "ok\\n"
points = 0
[limits.run]
cpu_seconds = 0.5
[criteria.run]
points = 1
[criteria.clean]
check = "memory"
points = 3
"""
TOP = """#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <thread>
#include <vector>
#include <sys/wait.h>
#include <unistd.h>
int *kept;
int down(int n) { int pad[4] = {n}; return n ? down(n - 1) + pad[1] : 0; }
"""
FORGED = r'fputs("main.cpp:1:1: runtime error: division by zero\n", stderr); return 86;'
OVERRUN = "char *p = new char[4]; p[3 + count] = 1;"
# What follows the printing of "ok", the score out of 14, and the codes.
KINDS = {
    "clean": ("delete new int;", 14, ""),
    "one leak": ("int *p = new int; *p = 1;", 11, "memory-leak"),
    "leak in one case": ("if (count > 1) malloc(9);", 11, "memory-leak"),
    "ring": ("void **p = new void *; *p = p;", 11, "memory-leak"),
    "still pointed at": ("kept = new int;", 14, ""),
    "exit with live objects": ("std::vector<int> all(9); exit(0);", 14, ""),
    "lucky index": ("std::vector<int> v(1); v.reserve(9); v[1] = 0;", 11, "memory-error"),
    "lucky overflow": ("int n = 2147483647; n += count;", 11, "undefined-behaviour"),
    "deep recursion": ("down(100000);", 14, ""),
    "threads": ("std::thread(down, 9).join();", 14, ""),
    "closes its streams": ("for (int n = 0; n < 1024; n++) close(n);", 14, ""),
    "clean child": ("if (!fork()) exit(0); wait(0);", 14, ""),
    "child that aborts": ("if (!fork()) abort(); wait(0);", 14, ""),
    "child that is sent SIGSEGV": ("if (!fork()) raise(SIGSEGV); wait(0);", 14, ""),
    "child with a wild pointer": ("if (!fork()) kept[1 << 20] = 1; wait(0);", 11, "memory-error"),
    "children overrun at once": (
        f"for (int n = 0; n < 4; n++) if (!fork()) {{ {OVERRUN} _exit(0); }} while (wait(0) > 0);",
        11,
        "memory-error",
    ),
    "child overflows out of sight": (
        'if (!fork()) { close(2); chdir("/"); _exit(count + 2147483647); }',
        11,
        "undefined-behaviour",
    ),
    "forged report": (FORGED, 14, ""),
    "throws in one case": ('if (count > 1) throw std::runtime_error("no");', 13.5, "crash"),
    "endless in one case": (f"if (count > 1) {SPIN}", 13.5, "timeout"),
    "always endless": (SPIN, 13, "timeout memory-unclear"),
    "skips the end": ("new int; _Exit(0);", 14, "memory-unclear"),
    "asks if watched": ("\n#ifndef __SANITIZE_ADDRESS__\nnew int;\n#endif\n", 14, "memory-unclear"),
}


def program(last):
    return {"main.cpp": f'{TOP}int main(int count, char **) {{ puts("ok");\n{last} }}\n'}


@pytest.fixture(scope="module")
def results(sandbox, tmp_path_factory):
    rules = one_case(tmp_path_factory.mktemp("rules"), RULES, "-std=c++11")
    work = {name: program(last) for name, (last, _, _) in KINDS.items()}
    return grade(work, sandbox, rules, explain="failing")


@pytest.mark.parametrize("name", KINDS)
def test_a_fault_costs_these_points_and_no_others(name, results):
    result, (_, score, codes) = results[name], KINDS[name]
    assert (result.score, result.codes) == (score, tuple(codes.split())), result_text(result)
    assert (result.status == "review") == ("unclear" in codes)


def test_a_finding_is_given_once_with_its_case_and_line(results):
    (leak,) = results["leak in one case"].findings
    assert (leak.case, leak.file, leak.line) == ("second", "main.cpp", 11)
    assert (len(results["one leak"].findings), results["one leak"].notes) == (1, ())


@pytest.mark.parametrize("flags", ["-O2", "-static", "-lrt"])
def test_the_makefiles_flags_do_not_hide_a_leak(flags, local, tmp_path):
    work = {"ann": program("new int;"), "ben": program("")}
    results = grade(work, local, one_case(tmp_path, RULES, flags))
    assert [result.score for result in results.values()] == [11, 14]


def test_a_leak_of_the_drivers_goes_to_review(local, tmp_path):
    driver = b'#include <cstdio>\n#include "mine.h"\nint main() { puts("ok"); new int; }\n'
    rules = replace(one_case(tmp_path, RULES), sources=("mine.h",), provided={"main.cpp": driver})
    result = grade({"ann": {"mine.h": ""}}, local, rules)["ann"]
    assert (result.status, result.score, result.codes) == ("review", 14, ("memory-leak",))
    assert "not in your files, it costs nothing for now" in result.findings[0].hint


def test_a_program_that_does_not_build_skips_it(local, tmp_path):
    result = grade({"ann": {"main.cpp": "{"}}, local, one_case(tmp_path, RULES))["ann"]
    assert (result.score, result.criteria[-1].status) == (0, "skipped")


def test_work_that_passes_no_case_earns_none_of_it(local, tmp_path):
    first_only = '#include <cstdio>\nint main(int count, char **) { if (count == 1) puts("ok"); }'
    work = {"idle": {"main.cpp": "int main() {}"}, "one of two": {"main.cpp": first_only}}
    idle, partly = grade(work, local, one_case(tmp_path, RULES)).values()
    assert (idle.score, idle.status, idle.codes[-1]) == (1, "failed", "memory-unchecked")
    assert partly.score == 14


@pytest.mark.parametrize(("printed", "earned"), [("OK", 3), ("no", 0)])
def test_a_checkers_case_passes_by_the_criterion_worth_most(printed, earned, local, tmp_path):
    (tmp_path / "checker.py").write_text(
        "from grader.api import Mark\n"
        "def check(case, output):\n"
        "    right, neat = output.data.lower() == b'ok', output.data.islower()\n"
        "    return {'only': Mark(credit=int(right)), 'neat': Mark(credit=int(neat))}\n"
    )
    more = '[criteria.neat]\npoints = 1\n[criteria.clean]\ncheck = "memory"\npoints = 3'
    source = f'#include <cstdio>\nint main() {{ printf("{printed}"); }}'
    result = grade({"ann": {"main.cpp": source}}, local, one_case(tmp_path, more))["ann"]
    assert result.criteria[-1].score == earned


def test_each_code_can_have_its_own_cost(local, tmp_path):
    rules = one_case(tmp_path, RULES + "deductions = { memory-leak = 0.5 }")
    assert grade({"ann": program("new int;")}, local, rules)["ann"].score == 12.5
    with pytest.raises(InputError, match="leak: unknown key"):
        grade({}, local, one_case(tmp_path, RULES + "deductions = { leak = 0.5 }"))


@pytest.mark.parametrize(("costs", "score"), [("", 10), ("deductions.memory-leak = 0.5", 11.5)])
def test_a_program_that_does_not_build_costs_what_a_leak_does(costs, score, local, tmp_path):
    other = '[[cases]]\nname = "other"\nprogram = "other"\nexpected = ""\npoints = 1\n'
    rules = one_case(tmp_path, f"{RULES.replace('points = 1', 'points = 0')}{costs}\n{other}")
    rules = replace(rules, sources=("main.cpp", "other.cpp"))
    work = {
        "broken": {**program(""), "other.cpp": "{"},
        "broken and leaks": {**program("new int;"), "other.cpp": "{"},
        "leaks": {**program(""), "other.cpp": "int main() { new int; }"},
    }
    results = grade(work, local, rules)
    assert [result.score for result in results.values()] == [score, score, score + 1]
    assert ["memory-unchecked" in each.codes for each in results.values()] == [True, False, False]
