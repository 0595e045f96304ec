"""What is learnt by asking the build, and whose fault it is when the build cannot work."""

import shutil
import subprocess

import pytest

from grader.errors import InputError
from grader.files.cache import Cache
from grader.grading import batch
from grader.sandbox.session import Session
from tests.checks.build.assignments import FLAGS, OK, case, graded, outcomes, plan_for
from tests.support import prepared

MAIN = 'sources = ["main.cpp"]\n'
CALC = 'sources = ["calc.cpp"]\nprogram = "driver"\n'
DRIVER = (
    '#include <stdio.h>\n#include "calc.h"\nint main() { puts(twice(4) == 8 ? "ok" : "no"); }\n'
)
GIVEN = {"driver.cpp": DRIVER, "calc.h": "int twice(int);\n"}
RIGHT = "int twice(int x) { return 2 * x; }\n"
READS = '#include <stdlib.h>\nint main() { return system("%s"); }\n'
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(lab CXX)\n"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(batch, "RETRY_PAUSE_SECONDS", 0)


def test_a_target_has_its_flags_sources_headers_and_output(tmp_path, sandbox):
    makefile = "driver: bin/run.out\nbin/run.out: driver.o calc.o\n"
    makefile += "\tmkdir bin && $(CXX) $^ -lm -o $@\ncalc.o: CXXFLAGS = -DPART=$(PART)\n"
    toml = f'{CALC}provided = {[*GIVEN]}\narguments = ["PART=2"]\n{case()}'
    plan = plan_for(tmp_path, toml, {**GIVEN, "Makefile": makefile})
    target = prepared(plan.assignment, sandbox)[0].assignment.target("driver")
    assert [(unit.source, unit.flags, unit.headers) for unit in target.units] == [
        ("driver.cpp", (), ("calc.h",)),
        ("calc.cpp", ("-DPART=2",), ()),
    ]
    assert (target.output, target.link_flags) == ("bin/run.out", ("-lm",))


def test_an_inspection_is_done_once_until_a_system_file_changes(tmp_path, local, monkeypatch):
    given = plan_for(tmp_path, MAIN + case(), {"Makefile": FLAGS}).assignment
    prepared(given, local, cache := Cache(tmp_path / "cache"))
    steps, execute = [], Session.execute
    monkeypatch.setattr(Session, "execute", lambda *both: steps.append(both) or execute(*both))
    prepared(given, local, cache)
    assert not steps
    monkeypatch.setattr("grader.build.inspection.signatures", lambda paths: ["new" for _ in paths])
    prepared(given, local, cache)
    assert steps


def test_what_the_authors_own_make_left_is_neither_built_nor_shown(tmp_path, local):
    makefile = "driver: obj/driver.o obj/libcalc.a\n\t$(CXX) -o $@ $^\nobj/libcalc.a: obj/calc.o\n"
    makefile += "\tar rcs $@ $^\nobj/%.o: %.cpp\n\t$(CXX) -c $< -o $@\n"
    makefile += "obj/demo: driver.cpp calc.cpp\n\t$(CXX) $^ -o $@\n"
    files = {**GIVEN, "Makefile": makefile, "calc.cpp": RIGHT, "obj/README": "Objects.\n"}
    toml = f"{CALC}provided = {[*GIVEN, 'obj']}\n{case()}"
    plan_for(tmp_path, toml, files)
    subprocess.run(["make", "-s", "driver", "obj/demo"], cwd=tmp_path / "rules", check=True)
    plan = plan_for(tmp_path, toml, files)
    assert set(prepared(plan.assignment, local)[0].assignment.provided) == {*GIVEN, "obj/README"}
    results = graded(tmp_path, plan, local, {"ada/calc.cpp": RIGHT, "bo/calc.cpp": "not C++\n"})
    assert outcomes(results) == {"ada": (5, "passed"), "bo": (0, "failed", "compile-error")}


def test_a_provided_object_with_no_source_is_linked(tmp_path, local):
    toml = f'{CALC}provided = ["driver.o"]\n{case()}'
    files = {**GIVEN, "Makefile": "driver: driver.o calc.o\n\t$(CXX) $^ -o $@\n", "driver.o": ""}
    plan_for(tmp_path, toml, files)
    subprocess.run(["g++", "-c", "driver.cpp"], cwd=tmp_path / "rules", check=True)
    plan = plan_for(tmp_path, toml, {})
    results = graded(tmp_path, plan, local, {"ada/calc.cpp": RIGHT, "bo/calc.cpp": RIGHT[:-2]})
    assert outcomes(results) == {"ada": (5, "passed"), "bo": (0, "failed", "compile-error")}


def test_a_program_runs_in_the_tree_that_its_build_left(tmp_path, sandbox):
    files = {
        "Makefile": "main: main.cpp beside table.txt\n\t$(CXX) $< -o $@\n"
        "\tsed -i s/no/ok/ edited.txt && echo ok >> added.txt\n"
        "\tmkdir copy && cp data/word.txt copy && ln -s copy linked\n"
        "table.txt: maker\n\t./maker > $@\n",
        "beside.cpp": OK,
        "maker.cpp": OK,
        "data/word.txt": "ok\n",
        "edited.txt": "no\n",
        "added.txt": "ok\n",
        "empty/.gitkeep": "",
        "say": "#!/bin/sh\r\necho ok\r\n",
    }
    provided = ["beside.cpp", "maker.cpp", "data", "empty", "say", "edited.txt", "added.txt"]
    toml = f"{MAIN}provided = {provided}\n"
    plan = plan_for(tmp_path, toml + case(expected="ok\\n" * 8), files)
    line = "./beside; ./say; cat table.txt edited.txt added.txt linked/*; cd empty && echo ok"
    assert outcomes(graded(tmp_path, plan, sandbox, {"ada/main.cpp": READS % line})) == {
        "ada": (5, "passed")
    }


def test_a_cmake_program_finds_data_by_each_usual_path(tmp_path, local, require):
    require("cmake", "" if shutil.which("cmake") else "it is not installed")
    lists = (
        CMAKE + "add_executable(data main.cpp)\nconfigure_file(data/word.txt copied.txt COPYONLY)\n"
    )
    lists += 'target_compile_definitions(data PRIVATE TOP="${CMAKE_SOURCE_DIR}"'
    lists += ' OUT="${CMAKE_BINARY_DIR}")\n'
    toml = f'{MAIN}program = "data"\nprovided = ["data"]\n' + case(expected="ok\\n" * 5)
    plan = plan_for(tmp_path, toml, {"CMakeLists.txt": lists, "data/word.txt": "ok\n"})
    line = 'cat data/word.txt ../data/word.txt copied.txt " TOP "/data/word.txt " OUT "/copied.txt'
    assert graded(tmp_path, plan, local, {"ada/main.cpp": READS % line})["ada"].score == 5


def test_a_program_in_a_folder_finds_the_top_above_it_afresh_in_each_run(tmp_path, sandbox):
    toml = f'{MAIN}program = "out/bin/main"\nprovided = ["word.txt"]\n'
    toml += case("first", expected="ok\\n" * 3) + case("second", expected="ok\\n" * 3)
    makefile = "out/bin/main: main.cpp\n\tmkdir -p out/bin && $(CXX) $< -o $@\n"
    plan = plan_for(tmp_path, toml, {"Makefile": makefile, "word.txt": "ok\n"})
    line = "cat word.txt ../word.txt ../../word.txt; cat ../left 2> /dev/null; echo no > ../left;"
    line += "rm ../word.txt; chmod 0 ../.. .. ."
    assert outcomes(graded(tmp_path, plan, sandbox, {"ada/main.cpp": READS % line})) == {
        "ada": (10, "passed")
    }


def test_no_recipe_runs_a_students_program(tmp_path, local):
    makefile = "main: main.cpp\n\t$(CXX) $< -o $@\n\t./main\n\techo ok > later.txt\n"
    plan = plan_for(tmp_path, MAIN + case(), {"Makefile": makefile})
    work = {"ada/main.cpp": READS % "cat later.txt mark 2> /dev/null; echo ran > mark"}
    assert outcomes(graded(tmp_path, plan, local, work)) == {"ada": (5, "passed")}


def test_a_courses_own_sanitizer_stops_a_bug_but_not_a_leak(tmp_path, sandbox):
    plan = plan_for(tmp_path, MAIN + case(), {"Makefile": "CXXFLAGS = -g -fsanitize=address\n"})
    work = {
        "ada/main.cpp": OK.replace("puts", "int *p = new int; p = 0; puts"),
        "bo/main.cpp": OK.replace("puts", "int *p = new int[1]; p[1] = 0; puts"),
    }
    results = graded(tmp_path, plan, sandbox, work, "failing")
    assert (results["ada"].score, results["bo"].score) == (5, 0)
    said = (*results["bo"].findings, *results["bo"].notes)
    assert ("memory-error", "main.cpp", 2) in [(each.code, each.file, each.line) for each in said]


def test_a_build_that_never_compiles_the_students_work_is_refused(tmp_path, local):
    files = {**GIVEN, "model.cpp": RIGHT, "Makefile": "driver: driver.cpp model.cpp\n"}
    plan = plan_for(tmp_path, f"{CALC}provided = {[*GIVEN, 'model.cpp']}\n{case()}", files)
    with pytest.raises(InputError, match=r"never compiles calc\.cpp"):
        prepared(plan.assignment, local)


@pytest.mark.parametrize(
    "makefile",
    [
        "driver: driver.cpp calc.cpp calc.h\n\ttouch calc.h\n\t$(CXX) driver.cpp calc.cpp -o $@",
        "driver:\n\tcp driver.cpp run.cpp && sed s/main/theirs/ calc.cpp >> run.cpp\n"
        "\t$(CXX) run.cpp -o $@",
        "driver: driver.cpp calc.o\n\t$(CXX) -Wl,--wrap=exit $^ -o $@\n"
        "calc.o: CXXFLAGS = -Dmain=theirs",
    ],
    ids=["touched", "copied", "renamed and wrapped"],
)
def test_files_that_a_recipe_touches_copies_or_renames_are_still_built(makefile, tmp_path, local):
    toml = f"{CALC}provided = {[*GIVEN]}\n{case()}"
    plan = plan_for(tmp_path, toml, {**GIVEN, "Makefile": makefile})
    main = "" if "touch" in makefile else "int main() { return 0; }\n"
    assert graded(tmp_path, plan, local, {"ada/calc.cpp": RIGHT + main})["ada"].score == 5
