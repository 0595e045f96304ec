"""One assignment gets the same grades and the same handout, however its build is written."""

import shutil

import pytest

from grader.cpp import syntax
from grader.packaging.handout.folder import shown_folder
from tests.checks.build.assignments import case, graded, plan_for
from tests.support import prepared

DRIVER = '#include <stdio.h>\n#include "calc.h"\n%sint main() { printf("%%d\\n", twice(%s)); }\n'
PROVIDED = {
    "src/calc.h": "int twice(int);\n",
    "src/shown.cpp": DRIVER % ("", "4"),
    "src/secret.cpp": DRIVER % ('#include "key.h"\n', "KEY"),
    "src/key.h": "const int KEY = 50;\n",
}
RIGHT = "int twice(int x) {\n    return 2 * x;\n}\n"
OVERRUN = "int *p = new int[2]; p[2] = x; x = p[2]; delete[] p; return"
WORK = {
    "right/src/calc.cpp": RIGHT,
    "wrong/src/calc.cpp": RIGHT.replace("2 * x", "x + 4"),
    "warned/src/calc.cpp": RIGHT.replace("return", "int spare; return"),
    "broken/src/calc.cpp": RIGHT.replace("2 * x", "2 * y"),
    "overrun/src/calc.cpp": RIGHT.replace("return", OVERRUN),
}
GRADES = {
    "right": (14, "passed", []),
    "wrong": (9, "failed", [("output-mismatch", None, 1)]),
    "warned": (12, "failed", [("compile-warning", "src/calc.cpp", 2)]),
    "broken": (0, "failed", [("compile-error", "src/calc.cpp", 2)]),
    "overrun": (12, "failed", [("memory-error", "src/calc.cpp", 2)]),
}

STRICT = "-Wall -Werror -std=c++17"
FLAGS = f"CXXFLAGS = {STRICT}\n"
LINK = "\n\t$(CXX) $(CXXFLAGS) $^ -o $@\n"
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(lab CXX)\n"
EACH = "foreach(name shown secret)\n  {}\nendforeach()\n"
BUILDS = {
    "one command": {"Makefile": f"{FLAGS}shown secret: %: src/%.cpp src/calc.cpp{LINK}"},
    "included flags and a rule with several targets": {
        "Makefile": "include src/flags.mk\nshown: src/shown.o src/calc.o\n"
        f"secret: src/secret.o src/calc.o\nshown secret:{LINK}"
        "src/shown.o src/secret.o src/calc.o: src/calc.h src/key.h\n",
        "src/flags.mk": "CXXFLAGS = -Wall -Werror=unused-variable -std=c++17\n",
    },
    "a sub-make and a library": {
        "Makefile": f"{FLAGS}shown secret: %: src/%.cpp src/libcalc.a\n"
        "\t$(CXX) $(CXXFLAGS) $< -Lsrc -lcalc -o $@\nsrc/libcalc.a:\n\t$(MAKE) -C src\n",
        "src/Makefile": f"{FLAGS}libcalc.a: calc.o\n\t$(AR) rcs $@ $^\n",
    },
    "wildcards, patterns and an object folder": {
        "Makefile": f"{FLAGS}CODE = $(filter-out src/s%,$(wildcard src/*.cpp))\n"
        f"shown secret: %: obj/%.o $(CODE:src/%.cpp=obj/%.o){LINK}"
        "obj/%.o: src/%.cpp\n\t@mkdir -p obj\n\t@$(CXX) $(CXXFLAGS) -MMD -c $< -o $@\n"
        "-include obj/*.d\n"
    },
    "a compiler by its path, with colours": {
        "Makefile": f"CXX := $(shell which g++) -fdiagnostics-color=always\n{FLAGS}"
        f"LDFLAGS = -Wl,-O1\nshown secret: %: $(CURDIR)/src/%.cpp $(CURDIR)/src/calc.cpp{LINK}"
    },
    "clang, stopping at the first error": {
        "Makefile": f"CXX = clang++ -Wfatal-errors\n{FLAGS}"
        f"shown secret: %: src/%.cpp src/calc.cpp{LINK}"
    },
    "a shell loop in another folder": {
        "Makefile": "shown secret:\n\tmkdir -p out && cd out && for unit in calc $@; do \\\n"
        f"\tc++ `echo {STRICT}` -c ../src/$$unit.cpp || exit; done; c++ *.o && mv a.out ../$@\n"
    },
    "a phony target and a suffix": {
        "Makefile": f"{FLAGS}.PHONY: shown secret\nshown secret: %: bin/%.exe\n"
        f"bin/%.exe: src/%.cpp src/calc.cpp\n\tmkdir -p bin{LINK}"
    },
    "a recipe that also runs the program": {
        "Makefile": f"{FLAGS}shown secret: %: src/%.cpp src/calc.cpp{LINK}\t./$@ | grep 100\n"
    },
    "parallel, static and stripped": {
        "Makefile": f"MAKEFLAGS += -j4\n{FLAGS}shown secret: %: src/%.o src/calc.o\n"
        "\t$(CXX) -static -s $^ -o $@\n"
    },
    "CMake": {
        "CMakeLists.txt": f"{CMAKE}add_compile_options({STRICT})\n"
        + EACH.format("add_executable(${name} src/${name}.cpp src/calc.cpp)")
    },
    "CMake with a subdirectory and a shared library": {
        "CMakeLists.txt": f'{CMAKE}set(CMAKE_CXX_FLAGS "{STRICT}")\nadd_subdirectory(src)\n',
        "src/CMakeLists.txt": "add_library(calc SHARED calc.cpp)\nlink_libraries(calc)\n"
        + EACH.format("add_executable(${name} ${name}.cpp key.h)"),
    },
    "CMake with a glob and other names": {
        "CMakeLists.txt": f"{CMAKE}add_compile_options({STRICT} -fdiagnostics-color)\n"
        "file(GLOB_RECURSE CODE c*.cpp)\n"
        "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)\n"
        + EACH.format(
            "add_executable(${name} src/${name}.cpp ${CODE})\n"
            "  set_target_properties(${name} PROPERTIES OUTPUT_NAME week_${name} SUFFIX .out)"
        )
    },
}


@pytest.mark.parametrize("way", BUILDS)
def test_scores_findings_and_the_handout_are_the_same(way, tmp_path, local, require):
    if "CMake" in way:
        require("cmake", "" if shutil.which("cmake") else "it is not installed")
    if "clang" in way:
        require("clang", "" if shutil.which("clang++") else "it is not installed")
    toml = 'sources = ["src/calc.cpp"]\nprovided = ["src"]\nprogram = "shown"\n'
    toml += '[criteria.build]\npoints = 2\n[criteria.heap]\ncheck = "memory"\npoints = 2\n'
    toml += case("shown", expected="8\\n")
    toml += case("unseen", 'program = "secret"\nhidden = true', "100\\n")
    plan = plan_for(tmp_path, toml, {**PROVIDED, "src/calc.cpp": RIGHT, **BUILDS[way]})

    results = graded(tmp_path, plan, local, WORK)
    assert {
        who: (
            each.score,
            each.status,
            [*dict.fromkeys((f.code, f.file, f.line) for f in each.findings)],
        )
        for who, each in results.items()
    } == GRADES

    handout = shown_folder(prepared(plan.assignment, local)[0], (), with_checker=False).files
    code = {name: data.decode() for name, data in handout.items() if data and syntax.is_code(name)}
    assert code == {name: PROVIDED[name] for name in ("src/calc.h", "src/shown.cpp")}
