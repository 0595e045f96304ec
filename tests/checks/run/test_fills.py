"""Memory that a program never sets: one score on every run, and no false accusation."""

from dataclasses import replace

import pytest

from grader.checks.build import BuildCheck
from grader.checks.run import RunCheck
from grader.grading.collect import collect
from grader.grading.contract.check import Plan
from grader.model import Case
from grader.reports.feedback import result_text
from tests.cpp import generated
from tests.support import QUEENS, grade, one_case, queens

RUN_POINT = "\n[criteria.run]\npoints = 1"
DIRTY = 'void dirty() { const void *all[64]; for (auto &one : all) one = &one; puts("go"); }\n'
# Each prints "go" and then 0, if memory starts at zero.
UNSET = {
    "in main": "int main() { dirty(); int x; show(x); }",
    "in a later call": "int f() { int x; return x; } int main() { dirty(); show(f()); }",
    "equal to one": "int main() { dirty(); int x[9]; show(x[4] == 1); }",
    "a bool": "bool f() { bool x; return !x; } int main() { dirty(); show(!f()); }",
    "a double": "int f() { double x; return x + .5; } int main() { dirty(); show(f()); }",
    "any size": "int f(int n) { int x[n]; return x[2]; } int main() { dirty(); show(f(9)); }",
    "large": "int f() { int x[99999]; return x[99990]; } int main() { dirty(); show(f()); }",
    "a member": "struct S { int a = 1, b; }; int main() { dirty(); S x; show(x.b); }",
    "reused heap": "int main() { dirty(); delete new long; show(*new long); }",
    "endless otherwise": "int main() { dirty(); int x; while (x) {} show(0); }",
}
INNOCENT = {
    "a coin": 'int x; x = std::random_device()() % 2; puts(x ? "heads" : "tails");',
    "the clock": "int x; x = clock(); show(x);",
    "an address": "int x; show(long(&x));",
    "set later": "int x[9]; for (int &each : x) each = 1; show(x[3]);",
}


def sources(bodies):
    top = (
        '#include <cstdio>\n#include <ctime>\nvoid show(long n) { printf("%ld\\n", n); }\n' + DIRTY
    )
    return {name: {"main.cpp": top + body} for name, body in bodies.items()}


@pytest.mark.parametrize("hardened", [False, True])
def test_unset_memory_costs_the_run_and_the_rest_is_judged_at_zero(hardened, sandbox, tmp_path):
    on_x86 = sandbox.toolchain.machine.startswith("x86_64")
    branches = "-fcf-protection" if on_x86 else "-mbranch-protection=standard"
    flags = f"-fstack-clash-protection -fstack-protector-strong {branches}" * hardened
    rules = one_case(
        tmp_path, f'expected = "go\\n0\\n"\n[limits.run]\ncpu_seconds = 0.3{RUN_POINT}', flags
    )
    for name, result in grade(sources(UNSET), sandbox, rules, explain="failing").items():
        assert (result.score, result.codes) == (10, ("uninitialised",)), result_text(result)
        (finding,) = result.findings
        assert finding.line == 5, name
        assert (
            "`x.b`" if name == "a member" else "`x`"
        ) in finding.message or name == "reused heap"


def test_twenty_runs_give_one_grade(sandbox):
    source = queens(
        first="int board[8][8], *p = board[0]; for (int n = 0; n < 64; n++) total += p[n] == 1;"
    )
    results = grade({f"s{n}": f"// {n}\n{source}" for n in range(20)}, sandbox, read_cache=False)
    assert {(result.score, result.codes) for result in results.values()} == {
        (9, ("uninitialised",))
    }


def test_a_program_that_varies_for_another_reason_is_not_accused(local, tmp_path):
    bodies = {
        name: f"#include <random>\nint main() {{ {body} }}" for name, body in INNOCENT.items()
    }
    results = grade(sources(bodies), local, one_case(tmp_path, 'expected = ""'))
    assert [name for name, result in results.items() if "uninitialised" in result.codes] == []


@pytest.mark.parametrize(("run", "score"), [("", 0), (RUN_POINT, 10)])
def test_the_worst_fill_is_judged_where_run_has_no_points(run, score, local, tmp_path):
    rules = one_case(tmp_path, f'expected = "go\\n0\\n"{run}', "")
    assert grade(sources({"ann": UNSET["in main"]}), local, rules)["ann"].score == score


def test_a_crash_at_zero_costs_once(local, tmp_path):
    rules = one_case(tmp_path, f'expected = "go\\n"{RUN_POINT}\ndeduction = 0.5', "")
    result = grade(sources({"ann": "int main() { dirty(); int x; return 7 / x; }"}), local, rules)[
        "ann"
    ]
    assert (result.score, result.codes) == (10.5, ("crash", "uninitialised"))


@pytest.mark.parametrize("flags", ["-fstack-clash-protection", "-O2 -fno-omit-frame-pointer"])
def test_filling_changes_no_right_program(flags, local, monkeypatch):
    cases = [Case(str(seed), (str(seed),)) for seed in range(40)]
    rules = replace(QUEENS, makefile=f"CXXFLAGS += -std=c++11 {flags}\n", cases=cases)
    files = {"queens.cpp": generated.source(range(40)).encode()}
    plan = Plan(rules, (BuildCheck(()), RunCheck(())))
    filled = collect(files, plan, local)
    monkeypatch.setattr(local, "toolchain", replace(local.toolchain, libraries=frozenset()))
    bare = collect(files, plan, local)
    for name, run in filled.executions.items():
        if "run " in name:
            plain = bare[name[name.rindex("run ") :]]
            assert plain.stdout
            assert (run.ending, run.status, run.stdout) == (
                plain.ending,
                plain.status,
                plain.stdout,
            )


def test_a_program_cannot_tell_that_it_is_filled(local, tmp_path):
    rules = one_case(tmp_path, 'expected = "main\\nmain.cpp\\n"')
    command = "ls -1A; env | grep -E 'FILL|PRELOAD'"
    source = f'#include <cstdlib>\nint main() {{ return system("{command}"); }}'
    assert grade({"ann": {"main.cpp": source}}, local, rules)["ann"].score == 10
