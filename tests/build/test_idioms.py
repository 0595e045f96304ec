"""Habits of real Makefiles and CMake projects, none of which may cost right work its points."""

import shutil

import pytest

from grader.errors import InputError
from tests.checks.build.assignments import OK, case, graded, outcomes, plan_for

MAIN = 'sources = ["main.cpp"]\n'
RUNS = '#include <stdlib.h>\nint main() { return system("%s"); }\n'
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(lab CXX)\n"
MEMORY = '[criteria.heap]\ncheck = "memory"\npoints = 1\n'


@pytest.fixture
def grades(tmp_path, local, require):
    def grades(toml, files, **work):
        if "CMakeLists.txt" in files:
            require("cmake", "" if shutil.which("cmake") else "it is not installed")
        work = {f"{who}/main.cpp": text for who, text in work.items()}
        return graded(tmp_path, plan_for(tmp_path, toml, files), local, work)

    return grades


def test_a_sanitizer_with_separate_objects(grades):
    makefile = "CXXFLAGS = -fsanitize=address\nmain: main.o\n\t$(CXX) $(CXXFLAGS) $^ -o $@\n"
    assert grades(MAIN + case(), {"GNUmakefile": makefile}, ada=OK)["ada"].score == 5


@pytest.mark.parametrize("ending", ["2> errors.txt", "2>&1 | tee build.log", "; echo done"])
def test_a_recipe_that_keeps_the_compilers_messages_or_status(ending, grades):
    makefile = f"main: main.cpp\n\t$(CXX) -Wall -Werror $< -o $@ {ending}\n"
    work = {"ada": OK, "bo": OK.replace("puts", "int spare; puts"), "cy": OK.replace("puts", "x")}
    assert outcomes(grades(MAIN + case(), {"Makefile": makefile}, **work)) == {
        "ada": (5, "passed"),
        "bo": (5, "passed", "compile-warning"),
        "cy": (0, "failed", "compile-error"),
    }


def test_a_recipe_that_deletes_its_program_is_named_as_the_cause(grades):
    makefile = "main: main.cpp\n\t$(CXX) $< -o tried\n\t./tried\n\trm tried\n"
    result = grades(MAIN + case(), {"Makefile": makefile}, ada=OK)["ada"]
    assert result.status == "ungraded"
    assert "runs tried, but does not leave it there" in result.error


def test_dependency_files_in_a_folder_that_a_rule_makes(grades):
    makefile = "main: .objs/deep/main.o\n\t$(CXX) $^ -o $@\n.objs:\n\tmkdir -p .objs/deep\n"
    makefile += ".objs/deep/%.o: %.cpp | .objs\n\t$(CXX) -MMD -c $< -o $@\n-include .objs/*.d\n"
    assert grades(MAIN + case(), {"Makefile": makefile}, ada=OK)["ada"].score == 5


def test_a_provided_tool_also_runs_in_the_sanitized_build(grades):
    files = {
        "Makefile": "main: main.cpp word.h\n\t$(CXX) $< -o $@\nword.h: maker\n\t./maker > $@\n",
        "maker.cpp": OK.replace("ok", "#define NOTHING 0"),
    }
    toml = f'{MAIN}provided = ["maker.cpp"]\n{MEMORY}{case()}'
    work = '#include "word.h"\n' + OK.replace("return 0", "return NOTHING")
    assert grades(toml, files, ada=work)["ada"].score == 6


def test_a_header_among_the_compilers_arguments_may_be_large(grades):
    files = {"Makefile": "main: main.cpp all.h\n\t$(CXX) -std=c++17 $^ -o $@\n"}
    files["all.h"] = "#include <iostream>\n#include <random>\n#include <regex>\n"
    assert grades(f'{MAIN}provided = ["all.h"]\n{case()}', files, ada=OK)["ada"].score == 5


ALL = {"Makefile": "all:\n\t$(CXX) main.cpp -o main\n\t$(CXX) child.cpp -o child\n"}
ALL["child.cpp"] = OK
CHILD = f'{MAIN}provided = ["child.cpp"]\n'


def test_a_target_that_is_made_first_may_make_the_program_and_others(grades):
    results = grades(f'{CHILD}arguments = ["all"]\n{case()}', ALL, ada=RUNS % "./child")
    assert results["ada"].score == 5


def test_work_that_starts_a_program_which_nothing_builds_goes_to_review(grades):
    results = grades(CHILD + case(), ALL, ada=RUNS % "./child", bo=RUNS % "true")
    assert [result.status for result in results.values()] == ["review", "failed"]


def test_a_hidden_program_that_a_shown_build_makes_is_refused(grades):
    toml = f'{CHILD}arguments = ["all"]\n{case()}'
    toml += case("unseen", 'program = "child"\nhidden = true')
    with pytest.raises(InputError, match="also makes child"):
        grades(toml, ALL, ada=OK)


def test_the_command_to_repeat_a_case_names_the_program_and_not_its_target(grades):
    toml = f'{MAIN}program = "release"\n' + case(more='arguments = ["-v"]', expected="no\\n")
    files = {"Makefile": "release: main.cpp\n\t$(CXX) $< -o hunt\n"}
    assert grades(toml, files, ada=OK)["ada"].findings[0].rerun.command == "./hunt -v"


def test_under_cmake_a_files_own_path_is_absolute_and_findings_still_name_it(grades):
    files = {"CMakeLists.txt": CMAKE + "add_executable(main main.cpp)\n"}
    right = "#include <assert.h>\n" + OK.replace("puts", "assert(*__FILE__ == '/'); puts")
    results = grades(MAIN + case(), files, ada=right, bo=right.replace("==", "!="))
    assert results["ada"].score == 5
    assert (results["bo"].findings[0].file, results["bo"].findings[0].line) == ("main.cpp", 3)


def test_under_cmake_a_program_finds_what_lies_in_its_folders_and_may_write_above(grades):
    files = {
        "CMakeLists.txt": CMAKE
        + "file(COPY more/a.txt DESTINATION data)\nadd_subdirectory(test)\n",
        "test/CMakeLists.txt": "add_executable(main ../main.cpp)\n",
        **dict.fromkeys(("more/a.txt", "data/b.txt", "test/c.txt", "test/all.txt"), "ok\n"),
        "out.txt": "ok\n" * 3,
    }
    toml = f'{MAIN}provided = ["data", "more", "test"]\n'
    toml += case(more='expected_files = { "all.txt" = "out.txt" }', expected="")
    work = RUNS % "cat data/a.txt data/b.txt c.txt > ../all.txt"
    assert outcomes(grades(toml, files, ada=work)) == {"ada": (5, "passed")}


def test_a_hidden_case_finds_its_data_beside_the_program_which_may_write_its_own_name(grades):
    files = {"Makefile": "bin/main: main.cpp\n\t$(CXX) $< -o $@\n", "bin/b.txt": "ok\n"}
    toml = f'{MAIN}program = "bin/main"\nprovided = ["bin"]\n' + case(expected="")
    toml += case("unseen", 'hidden = true\narguments = ["b.txt"]')
    work = RUNS % "cat b.txt 2> /dev/null; echo > main || echo busy"
    assert outcomes(grades(toml, files, ada=work)) == {"ada": (10, "passed")}
