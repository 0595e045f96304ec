"""Grading growth, with real programs."""

import shutil

import pytest

from grader.assignment.bundled import find_assignment
from grader.checks import load_plan
from grader.errors import InputError
from grader.reports.audience import for_audience
from grader.reports.feedback import result_text
from tests.checks.generated.recording import NUMBERS, program, record, recorded
from tests.support import cli, edit, grade, unwrapped

RULE = """[criteria.fast]
check = "growth"
generator = "generate.py"
sizes = [500, 2000]
at_most = "n log n"
points = 3
"""
LARGE = NUMBERS % (0, 999999)
SORT = "std::sort(v.begin(), v.end());"
INSERTION = """for (size_t i = 1; i < v.size(); i++)
    for (size_t j = i; j && v[j - 1] > v[j]; j--) std::swap(v[j - 1], v[j]);"""
BUSY = "for (volatile int turn = 0; turn < 20000000; turn = turn + 1) {}"


def sorting(body, top=""):
    source = program(f'{body}\nfor (int x : v) printf("%d\\n", x);')["main.cpp"]
    return {"main.cpp": source.replace("#include <vector>", top or "#include <vector>")}


@pytest.fixture(scope="module")
def rules(local, tmp_path_factory):
    makefile = {"Makefile": "CXXFLAGS += -O2 -Wall -Werror"}
    return recorded(tmp_path_factory.mktemp("sort"), RULE, LARGE, sorting(SORT), makefile)


def fast(result):
    return next(each for each in result.criteria if each.id == "fast")


def test_a_slow_program_is_stopped_and_told_its_hot_line(sandbox, rules):
    work = {"right": sorting(SORT), "slow": sorting(INSERTION)}
    right, slow = grade(work, sandbox, rules, explain="always").values()
    assert (right.score, right.status, slow.score) == (3, "passed", 0)
    (found,) = slow.findings
    assert (found.code, found.file, found.line) == ("too-slow", "main.cpp", 9)
    assert [count.stopped for count in fast(slow).counts] == [False, False, True]
    assert f"size   500: {fast(slow).counts[1].steps:,} steps" in result_text(slow)
    assert "where n log n takes 4.9 times" in found.message


def test_it_is_counted_under_cmake_and_with_no_sandbox(open_real, require, tmp_path):
    require("cmake", "" if shutil.which("cmake") else "it is not installed")
    lists = "cmake_minimum_required(VERSION 3.16)\nproject(p CXX)\nadd_executable(main main.cpp)\n"
    recorded(tmp_path, RULE, LARGE, sorting(SORT), {"CMakeLists.txt": lists})
    (tmp_path / "rules/Makefile").unlink()
    work = {"right": sorting(SORT), "slow": sorting(INSERTION)}
    results = grade(work, open_real("none"), load_plan(tmp_path / "rules").assignment)
    assert [(each.score, each.codes) for each in results.values()] == [(3, ()), (0, ("too-slow",))]


WITH_STRINGS = "#include <bits/stdc++.h>"
QUADRATIC = {
    "erase": "for (auto left = v; !left.empty();) left.erase(left.begin());",
    "strlen": "std::string s(v.size(), 1); for (size_t i = 0; i < strlen(s.c_str()); i++) s[i]++;",
    "plus": "std::string s; for (int x : v) s = s + char(x);",
    "rfind": "std::string s(v.size(), 1); for (int &x : v) x += s.rfind(2) + 1;",
    "reverse": "std::list<int> l; for (int x : v) l.push_back(x), l.reverse();",
    "padded": f"{BUSY} for (int x : v) if (!std::count(v.begin(), v.end(), x)) abort();",
    "thread": "std::thread([&] { for (int &x : v) x += !std::count(&v[0], &x + 1, x); }).join();",
}
LINEAR = {
    "append": "std::string s; for (int x : v) s += char(x);",
    "constant": f"for (int turn = 0; turn < 50; turn++) {SORT}",
    "start-up": f"{BUSY} std::vector<char> unused(50000000);",
    "differ early": "std::string s(v.size(), 1), t(v.size(), 2); for (int &x : v) x += s == t;",
    "past the end": "v.reserve(v.size() + 1); v[v.size()] = 0;",
}


def test_work_in_the_library_counts_and_a_constant_does_not(local, rules):
    bodies = QUADRATIC | LINEAR
    work = {name: sorting(f"{SORT}\n{body}", WITH_STRINGS) for name, body in bodies.items()}
    results = grade(work, local, rules)
    told = {name: [(f.code, f.line) for f in result.findings] for name, result in results.items()}
    assert told == {name: [("too-slow", 9)] if name in QUADRATIC else [] for name in bodies}


def test_the_counts_are_the_same_in_every_run(local, rules):
    source = sorting("std::stable_sort(v.begin(), v.end());")["main.cpp"]
    results = grade({str(n): {"main.cpp": source + "\n" * n} for n in range(3)}, local, rules)
    assert len({fast(result).counts for result in results.values()}) == 1


def test_only_a_right_answer_earns_the_points_whatever_its_layout(local, rules):
    work = {
        "unsorted": sorting(""),
        "wrong when large": sorting(f"if (v.size() < 1000) {SORT}"),
        "crash": sorting(f"{SORT} if (v.size() > 100) abort();"),
        "deep": sorting(
            f"{SORT} if (v.size() > 1000) {{ char a[v.size() * 6000]; v[0] += *a = 0; }}"
        ),
        "one line": {"main.cpp": sorting(SORT)["main.cpp"].replace("%d\\n", "%d ")},
    }
    results = grade(work, local, rules, explain="always")
    assert {name: (result.score, result.codes) for name, result in results.items()} == {
        "unsorted": (0, ("output-mismatch",)),
        "wrong when large": (0, ("output-mismatch",)),
        "crash": (0, ("crash",)),
        "deep": (0, ("crash",)),
        "one line": (3, ()),
    }
    assert "case fast/2000" in result_text(results["wrong when large"])
    assert results["crash"].findings[0].line == 8


def test_what_the_counts_cannot_decide_goes_to_review(local, rules):
    between = "for (size_t i = 0; i < v.size(); i++) for (size_t j = 0; j * j < 25 * i; j++) {}"
    uncounted = "[&]() __attribute__((no_sanitize_coverage)) { v[0] += 0; }();"
    counted = 'if (fopen(".steps", "r")) abort();'
    work = {"between": between, "uncounted": uncounted, "differs": counted}
    results = grade({name: sorting(f"{SORT} {body}") for name, body in work.items()}, local, rules)
    assert {(each.status, each.codes) for each in results.values()} == {
        ("review", ("growth-unclear",))
    }


def test_a_program_that_never_ends_meets_the_budget(local, tmp_path, monkeypatch):
    monkeypatch.setattr("grader.checks.growth._CEILING", 10**6)
    limited = RULE + "[limits.run]\ncpu_seconds = 0.5"
    rules = recorded(tmp_path, limited, LARGE, sorting(SORT))
    work = {
        "endless": sorting("for (volatile bool on = true; on;) {}"),
        "late": sorting(BUSY + SORT),
    }
    endless, late = grade(work, local, rules).values()
    assert (endless.score, [(f.code, f.line) for f in endless.findings]) == (0, [("too-slow", 8)])
    assert (late.status, late.codes) == ("review", ("growth-unclear",))


POWER = """#include <stdio.h>
#include <stdlib.h>
long power(long n) { %s }
int main(void) { long n; scanf("%%ld", &n); printf("%%ld\\n", power(n)); return 0; }
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_hidden_logarithmic_bound_in_c(compiler, local, require, tmp_path):
    require("clang", "" if shutil.which("clang") else "it is not installed")
    halving = "long h = n ? power(n / 2) : 1; return h * h * (n % 2 + 1) % 1009;"
    looping = "long p = 1; while (n--) p = p * 2 % 1009; return p;"
    work = {name: {"main.c": POWER % body} for name, body in (("a", halving), ("b", looping))}
    rule = RULE.replace("[500, 2000]", "[1000, 1000000]").replace("n log n", "log n")
    generator = "def generate(random, size):\n    return str(size + random.randrange(9))\n"
    makefile = {"Makefile": f"CC = {compiler}"}
    rules = recorded(tmp_path, rule + "hidden = true", generator, work["a"], makefile)
    right, slow, wrong = grade(work | {"c": {"main.c": POWER % "abort();"}}, local, rules).values()
    assert (right.score, slow.score, slow.findings[0].line) == (3, 0, 3)
    assert "1,000" not in result_text(slow)
    assert "fast/" not in repr(for_audience(wrong, "student"))
    assert fast(for_audience(slow, "student")).counts == ()


def test_a_checker_judges_the_answer(local, tmp_path):
    checker = """from grader.api import Finding, Mark
def check(case, output):
    if output.data.startswith(b"about"):
        return Mark((Finding("vague", "it may be right", review=True),))
    same = sorted(output.data.split()) == sorted(case.expected.split())
    return {case.name: Mark(credit=int(same)), "tidy": Mark(credit=0)}
"""
    rules = recorded(tmp_path, RULE, LARGE, sorting(SORT), {"checker.py": checker})
    bodies = {"any order": "", "short": "v.pop_back();", "vague": 'puts("about");'}
    results = grade({name: sorting(body) for name, body in bodies.items()}, local, rules).values()
    assert [each.status for each in results] == ["passed", "failed", "review"]


def test_record_refuses_a_solution_that_does_not_meet_the_bound(local, tmp_path):
    said = unwrapped(record(tmp_path, RULE, LARGE, sorting(INSERTION), exits=2).stderr)
    assert "at_most: the solution itself does not meet it: 4 times the size took 1" in said
    timed = sorting(f'{SORT} printf("%ld ", time(0));', "#include <bits/stdc++.h>")
    said = unwrapped(record(tmp_path, RULE, LARGE, timed, exits=2).stderr)
    assert "the solution fails its own recording of fast/62" in said
    assert not (tmp_path / "rules/recorded").exists()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (('"n log n"', '"log n"'), "the solution itself does not meet it"),
        (('"n log n"', '"O(n)"'), "is not known"),
        (("[1000, 4000]", "[10, 40]"), "10 is too small to tell"),
        (("[1000, 4000]", "[1000, 1200]"), "too close to tell"),
        (("[1000, 4000]", "[4000, 9000]"), "too close to tell"),
        (("[1000, 4000]", "[4000, 1000]"), "the smaller first"),
        (("[1000, 4000]", "[1000, 4e3]"), "two whole numbers"),
        (("[1000, 4000]", "[900, 1000, 4000]"), "at most half"),
        (("[1000, 4000]", "[1000, 5000]"), "not recorded"),
    ],
)
def test_a_rule_that_cannot_be_graded_stops_every_command(change, said, tmp_path):
    rules = shutil.copytree(find_assignment("commonest-number"), tmp_path / "rules")
    edit(rules / "assignment.toml", change)
    with pytest.raises(InputError, match=said):
        load_plan(rules)
    assert said in unwrapped(cli("selftest", rules, exits=2).stderr)
