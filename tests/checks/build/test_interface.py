"""A provided file that needs what the student's code lacks says which thing, and whose it is."""

import subprocess
from pathlib import Path

import pytest

from grader.checks.build.diagnostics import diagnose
from grader.reports.findings import findings_text
from tests.checks.build.assignments import FLAGS, case, graded, outcomes, plan_for, write

HEADER = """namespace geo { int area(int); }
class Stack {
 public:
  Stack(int n);
  void push(int v, int w);
  int size();
  void top();
  int is_full() const;
 private:
  bool empty() const;
};
int twice(const char *text);
"""
MISUSES = {
    "s.push(1) == 1": ("calls `Stack::push(int)`", 5),
    "c.size() == 1": ("`Stack::size` on a `const` object", 6),
    "s.top() == 1": ("a value from `top`", 7),
    "s.isFull() == 1": ("`Stack::isFull`, which you have not declared", 8),
    "s.empty() == true": ("`Stack::empty`, which you have not made public", 10),
    "s.pop() == 1": ("`Stack::pop`, which you have not declared", 2),
    "s == c": ("uses `operator==` on", 2),
    "twice(2) == 4": ("`twice` with other types", 12),
    "geo::side(2) == 4": ("`geo::side`, which you have not declared", 1),
}
FRAMEWORKS = {
    "plain": ("stdio.h", "int main()", "if ({} == {}) {{}}"),
    "doctest": ("doctest/doctest.h", 'TEST_CASE("a")', "CHECK({} == {});"),
    "catch2": ("catch2/catch.hpp", 'TEST_CASE("a")', "REQUIRE({} == {});"),
    "gtest": ("gtest/gtest.h", "TEST(A, b)", "EXPECT_EQ({}, {});"),
}


@pytest.fixture
def told(tmp_path):
    def build(own, given):
        write(tmp_path, {**own, **given})
        units = [name for name in (*given, *own) if name.endswith((".c", ".cpp"))]
        compiler = "gcc" if units[0].endswith(".c") else "g++"
        done = subprocess.run(
            ["env", "LC_ALL=C", compiler, *units], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode
        log = f"{compiler} {' '.join(units)}\n{done.stderr}"
        return diagnose("compile-error", log, {**own, **given}, given).findings

    return build


@pytest.mark.parametrize("framework", [*FRAMEWORKS, "vendored doctest"])
def test_each_misfit_is_named_at_the_students_line(framework, told, require, monkeypatch):
    monkeypatch.setattr("grader.checks.build.diagnostics.MOST_FINDINGS", 20)
    header, opening, assertion = FRAMEWORKS[name := framework.split()[-1]]
    require(name, "" if Path("/usr/include", header).exists() else f"<{header}> is not installed")
    given = {header: Path("/usr/include", header).read_text()} if name != framework else {}
    lines = [f'#include "{header}"', '#include "stack.h"', opening + " {"]
    lines += ["Stack s(1); const Stack &c = s;"]
    lines += [assertion.format(*use.split(" == ")) for use in MISUSES]
    findings = told({"stack.h": HEADER}, {"check.cpp": "\n".join([*lines, "}"]), **given})
    assert len(findings) == len(MISUSES)
    for words, line in MISUSES.values():
        (finding,) = [each for each in findings if words in each.message]
        assert (finding.file, finding.line, finding.review) == ("stack.h", line, False)
        assert finding.detail[0].startswith("check.cpp line ")
    assert "detail::" not in findings_text(findings)


DECLARES = "struct Box { int size() const; };\nint twice(int);\n"
DRIVER = {"box.h": DECLARES, "check.cpp": '#include "box.h"\nint main() { return twice(1); }\n'}


@pytest.mark.parametrize(
    ("source", "words", "place"),
    [
        ("", "needs `twice(int)`, which you have not defined", ("box.h", 2)),
        ("\nlong twice(long n) { return n; }", "needs `twice(int)`", ("box.cpp", 2)),
        ("int Twice(int n) { return n; }", "must match in its name", ("box.cpp", 1)),
        ("static int twice(int n) { return n; }", "`static`", ("box.cpp", 1)),
        ('#include "box.h"\nint Box::size() { return 1; }', "int size() const;", ("box.cpp", 2)),
    ],
)
def test_a_definition_that_is_absent_or_differs_is_the_students(told, source, words, place):
    (finding,) = told({"box.cpp": source}, DRIVER)
    assert words in " ".join(findings_text([finding]).split())
    assert (finding.file, finding.line, finding.review) == (*place, False)


def test_a_c_driver_names_the_function_that_it_lacks(told):
    driver = "int twice(int);\nint main(void) { return twice(1); }\n"
    (finding,) = told({"calc.c": "int twise(int n) { return n; }\n"}, {"check.c": driver})
    assert ("needs `twice`" in finding.message, finding.file) == (True, "calc.c")


@pytest.mark.parametrize(
    "body",
    [
        "vector<int> v; s.pop();",
        "int n = ;",
        "CHECK(s.size());",
        "Given().absent();",
        "helper(1, 2);",
    ],
)
def test_what_may_be_the_providers_slip_goes_to_review(told, body):
    driver = '#include "stack.h"\nstruct Given {};\nvoid helper(int) {}\n'
    driver += f"int main() {{ Stack s(1);\n{body}\n}}\n"
    findings = told({"stack.h": HEADER}, {"check.cpp": driver})
    assert all(finding.review for finding in findings)


def test_a_missing_function_costs_points_without_a_review(tmp_path, local):
    toml = 'sources = ["calc.h"]\nprogram = "check"\nprovided = ["check.cpp"]\n' + case(expected="")
    driver = '#include "calc.h"\nint main() { return twice(0); }\n'
    plan = plan_for(tmp_path, toml, {"Makefile": FLAGS, "check.cpp": driver})
    results = graded(tmp_path, plan, local, {"ada/calc.h": "int half(int n) { return n / 2; }\n"})
    assert outcomes(results) == {"ada": (0, "failed", "compile-error")}
