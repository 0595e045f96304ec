"""Several programs, the files that students may add, C, and Debian packages."""

import pytest

from grader.build.smoke_test import smoke_test
from grader.course.intake import gather
from grader.errors import GraderFault, InputError
from grader.files.cache import cache_folder
from grader.grading import batch
from grader.sandbox.choose import Request, open_sandbox
from tests.checks.build.assignments import FLAGS, OK, case, graded, outcomes, plan_for, write
from tests.support import prepared

TWO = 'sources = ["one.cpp", "two.cpp"]\n' + case("one") + case("two", 'program = "two"')
CALLS = '#include <stdio.h>\n#include "say.h"\nint main(void) { puts(say()); return 0; }\n'
SAY = {"say.h": "const char *say(void);\n", "say.cpp": 'const char *say() { return "ok"; }\n'}


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(batch, "RETRY_PAUSE_SECONDS", 0)


def of(who, files):
    return {f"{who}/{name}": text for name, text in files.items()}


def test_a_program_that_is_broken_or_absent_costs_only_its_own_cases(tmp_path, local):
    work = {
        **of("ada", {"one.cpp": OK, "two.cpp": OK + "\n"}),
        **of("bo", {"one.cpp": OK.replace("0;", "0"), "two.cpp": OK}),
        **of("cy", {"two.cpp": OK}),
        **of("di", {"one.cpp": OK, "two.pdf": "%PDF-1.4"}),
        **of("ed", {"one.cpp": OK, "second.cpp": OK + "\n"}),
    }
    results = graded(tmp_path, plan_for(tmp_path, TWO, {"Makefile": FLAGS}), local, work)
    assert outcomes(results) == {
        "ada": (10, "passed"),
        "bo": (5, "failed", "compile-error"),
        "cy": (5, "failed", "source-missing"),
        "di": (5, "review", "source-missing", "source-not-built"),
        "ed": (10, "passed"),
    }
    assert not results["ada"].notes
    assert results["cy"].findings[0].message == "one.cpp was not found"
    assert "would compile, and score 10/10" in results["bo"].notes[0].message


def test_each_broken_program_is_fixed(tmp_path, local):
    toml = TWO + "[criteria.build]\npoints = 2\nmend = true\n"
    slip = OK.replace("0;", "0")
    work = {**of("ada", {"one.cpp": slip, "two.cpp": slip}), **of("bo", {"one.cpp": slip})}
    results = graded(tmp_path, plan_for(tmp_path, toml, {"Makefile": FLAGS}), local, work)
    assert (results["ada"].score, results["bo"].score) == (10, 5)


def test_a_main_in_each_source_is_one_students_work(tmp_path, local):
    plan, _ = prepared(plan_for(tmp_path, TWO, {"Makefile": FLAGS}).assignment, local)
    wanted = plan.assignment.wanted
    folder = write(tmp_path / "ada", {"one.cpp": OK, "two.cpp": OK + "\n"})
    for paths in ([folder], [folder / "one.cpp"], sorted(folder.iterdir())):
        (submission,) = gather(paths, wanted).submissions
        assert (sorted(submission.files), submission.doubts) == (["one.cpp", "two.cpp"], ())


def test_a_rule_that_cannot_work_is_nobodys_zero(tmp_path, local):
    plan = plan_for(tmp_path, TWO, {"Makefile": FLAGS + "two: LDLIBS += -lnowhere\n"})
    (result,) = graded(tmp_path, plan, local, of("ada", {"one.cpp": OK, "two.cpp": OK})).values()
    assert result.score is None
    assert "cannot make two: " in result.error
    assert "-lnowhere" in result.error


def test_the_smoke_test_passes_beside_a_frameworks_main_and_a_vendored_folder(tmp_path, local):
    files = {
        "Makefile": "CXXFLAGS = -Ivendor\nrun: check.cpp vendor/kit/main.cpp say.cpp own.o\n"
        "\t$(CXX) $(CXXFLAGS) $^ -o $@\n"
        "own.o:\n\techo 'int main() { return 2; }' | $(CXX) -xc++ -c - -o $@\n",
        "check.cpp": "#include <kit/kit.h>\n#ifdef _WIN32\n#include <windows.h>\n#endif\n",
        "vendor/kit/kit.h": "",
        "vendor/kit/main.cpp": "",
    }
    toml = 'sources = ["say.cpp"]\nprogram = "run"\nprovided = ["check.cpp", "vendor"]\n' + case()
    plan, _ = prepared(plan_for(tmp_path, toml, files).assignment, local)
    smoke_test(plan.assignment, local)
    assert "vendor/kit/kit.h" in plan.assignment.target("run").files


def test_optional_files_are_built_and_raise_no_review(tmp_path, local):
    toml = 'sources = ["main.cpp"]\noptional = ["*.cpp", "*.h"]\nprovided = ["given.h"]\n' + case()
    plan = plan_for(tmp_path, toml, {"Makefile": FLAGS, "given.h": '#define WORD "ok"\n'})
    intruders = {"Makefile": "main:\n\tfalse\n", "given.h": "#error\n", "CMakeLists.txt": ""}
    wrong = {**SAY, "say.cpp": SAY["say.cpp"].replace("ok", "no"), "demo.cpp": OK}
    work = {
        **of("ada", {"main.cpp": '#include "given.h"\n' + CALLS, **SAY, **intruders}),
        **of("bo", {"main.cpp": CALLS, **wrong}),
        **of("cy", {"main.cpp": CALLS + '#include "say.cpp"\n', **SAY}),
    }
    found = outcomes(graded(tmp_path, plan, local, work))
    assert (found["ada"], found["bo"][:2], found["cy"]) == (
        (5, "passed"),
        (0, "failed"),
        (5, "passed"),
    )


def test_an_optional_file_that_the_makefile_finds_is_not_linked_twice(tmp_path, local):
    toml = 'sources = ["main.cpp"]\noptional = ["s*.cpp"]\n' + case()
    plan = plan_for(tmp_path, toml, {"Makefile": "main: $(wildcard s*.cpp)\n"})
    assert graded(tmp_path, plan, local, of("ada", {"main.cpp": CALLS, **SAY}))["ada"].score == 5


def test_an_optional_file_that_the_makefile_leaves_out_goes_to_review(tmp_path, local):
    toml = 'sources = ["main.cpp"]\noptional = ["*.cpp"]\n' + case()
    plan = plan_for(tmp_path, toml, {"Makefile": "main: main.o\n\t$(CXX) main.o -o main\n"})
    (result,) = graded(tmp_path, plan, local, of("ada", {"main.cpp": CALLS, **SAY})).values()
    assert result.status == "review"
    assert "does not build say.cpp" in result.findings[0].detail[-1]


@pytest.mark.parametrize("names", [("src/main.cpp", "include/a.h"), ("main.cpp", "a.h")])
def test_optional_files_go_to_the_folder_that_their_pattern_names(tmp_path, names):
    toml = 'sources = ["src/main.cpp"]\noptional = ["include/*.h"]\n' + case()
    wanted = plan_for(tmp_path, toml, {"Makefile": "main: src/main.cpp\n"}).assignment.wanted
    folder = write(tmp_path / "ada", dict(zip(names, (OK, "int a;\n"), strict=True)))
    assert sorted(gather([folder], wanted).submissions[0].files) == ["include/a.h", "src/main.cpp"]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('optional = ["*"]', "cannot be used"),
        ('optional = ["../*.h"]', "cannot be used"),
        ('packages = ["catch2; true"]', "not the name of a Debian package"),
        ('packages = ["make-"]', "not the name of a Debian package"),
        ('arguments = ["-j8"]', "cannot be used"),
    ],
)
def test_a_mistake_under_build_is_refused(tmp_path, line, problem):
    with pytest.raises(InputError, match=problem):
        plan_for(
            tmp_path, f'sources = ["main.cpp"]\n{line}\n{case()}', {"Makefile": "", "tests/a.h": ""}
        )


def test_c_is_graded_explained_and_advised_as_c(tmp_path, local):
    toml = 'sources = ["main.c"]\n' + case() + "[criteria.recursion]\npoints = 2\n"
    toml += '[criteria.leaks]\ncheck = "memory"\npoints = 1\n'
    plan = plan_for(tmp_path, toml, {"Makefile": "CC = cc\nCFLAGS += -Wall -Werror -std=c11\n"})
    right = "#include <stdlib.h>\nint down(int n) { return n ? down(n - 1) : 0; }\n"
    right += OK.replace("puts", "down(5); puts")
    work = {
        "ada/hw1.c": right,
        "bo/main.c": right.replace("puts", "char *p = malloc(4); p[0] = 0; p = 0; puts"),
        "cy/main.c": right.replace("puts", 'strlen("a") ? 0 : exit(1); puts'),
        "di/main.c": "#include <math.h>\n" + OK.replace("return 0", "return sqrt(getchar() + 1)"),
    }
    results = graded(tmp_path, plan, local, work, "failing")
    assert outcomes(results) == {
        "ada": (8, "passed"),
        "bo": (7, "failed", "memory-leak"),
        "cy": (8, "passed", "compile-warning"),
        "di": (0, "review", "compile-error"),
    }
    leak, warning = results["bo"].findings[0], results["cy"].findings[0]
    assert (leak.file, leak.line, "freed" in leak.hint) == ("main.c", 4, True)
    assert warning.hint.startswith("add `#include <string.h>`")


def test_c_and_cpp_make_one_program(tmp_path, local):
    toml = 'sources = ["main.cpp", "say.c"]\n' + case()
    plan = plan_for(tmp_path, toml, {"Makefile": FLAGS + "main: say.o\n"})
    main = '#include <iostream>\nextern "C" char *say();\nint main() { std::cout << say(); }\n'
    say = 'char *say(void) { char *new = "ok\\n"; return new; }\n'
    work = {
        **of("ada", {"main.cpp": main, "say.c": say}),
        **of("bo", {"main.cpp": main, "say.c": "bool on;\n" + say}),
    }
    results = graded(tmp_path, plan, local, work)
    assert results["ada"].score == 5
    assert "<stdbool.h>" in results["bo"].findings[0].message


def test_a_missing_package_is_named_and_is_nobodys_zero(tmp_path, local):
    toml = 'sources = ["main.cpp"]\npackages = ["libinvented-dev", "make"]\n' + case()
    work = {"ada/main.cpp": "#include <invented.h>\n" + OK, "bo/main.cpp": OK + "}"}
    results = graded(tmp_path, plan_for(tmp_path, toml, {"Makefile": FLAGS}), local, work)
    assert "needs Debian's libinvented-dev, which" in results["ada"].error
    assert (results["bo"].score, results["bo"].status) == (0, "failed")


def test_a_library_header_that_a_provided_file_needs_is_our_affair(tmp_path, local):
    toml = 'sources = ["say.h"]\nprogram = "check"\nprovided = ["check.cpp"]\n' + case()
    plan = plan_for(tmp_path, toml, {"Makefile": FLAGS, "check.cpp": "#include <invented/a.h>\n"})
    with pytest.raises(
        GraderFault, match=r"line 1 includes <invented/a\.h>, which is not"
    ) as raised:
        prepared(plan.assignment, local)
    assert "build.packages" in raised.value.hint


def test_docker_installs_the_packages_once(tmp_path, engine):
    toml = 'sources = ["main.cpp"]\npackages = ["doctest-dev"]\n' + case()
    plan, said = plan_for(tmp_path, toml, {"Makefile": FLAGS}), []
    open_sandbox("docker", Request(cache_folder(), print, packages=plan.assignment.packages))
    again = open_sandbox("docker", Request(cache_folder(), said.append, packages=("doctest-dev",)))
    work = {"ada/main.cpp": "#define DOCTEST_CONFIG_DISABLE\n#include <doctest/doctest.h>\n" + OK}
    assert (graded(tmp_path, plan, again, work)["ada"].score, said) == (5, [])


def test_a_source_in_a_static_library_counts_as_built(tmp_path, local):
    rules = "main: main.cpp libsay.a\nlibsay.a: say.o\n\tar rcs $@ $^\n"
    plan = plan_for(tmp_path, 'sources = ["main.cpp", "say.cpp"]\n' + case(), {"Makefile": rules})
    other = {**SAY, "say.cpp": 'const char *say(int) { return "ok"; }\n'}
    results = graded(tmp_path, plan, local, of("ada", {"main.cpp": CALLS, **other}))
    assert outcomes(results) == {"ada": (0, "failed", "compile-error")}
    assert "say.cpp on line 1" in results["ada"].findings[0].detail[0]
