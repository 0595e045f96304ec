"""What is the instructor's is compiled once, and that changes no program and no message."""

import re
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest

from grader.assignment.definition import Program
from grader.assignment.load import load_assignment
from grader.build.prebuilt import Prebuilt
from grader.build.provided import prefixes
from grader.build.step import WERROR, do_build
from grader.checks import make_plan
from grader.files.cache import Cache
from grader.grading.bench import Bench
from grader.grading.contract.check import Trial
from grader.grading.contract.evidence import Evidence
from grader.packaging.gradescope.ahead import build_ahead
from grader.sandbox.base import SessionLimits
from grader.sandbox.limits import MIB, RUN_LIMITS
from grader.sandbox.runner import HEADER_CACHE
from grader.sandbox.session import Session
from grader.sandbox.steps import step
from tests.support import grade, prepared, queens

FLAGS = "CXXFLAGS += -Wall -Werror -std=c++14 -I.\n"
OBJECTS = FLAGS + "tests: tests.o main.o calc.o\n\t$(CXX) $(CXXFLAGS) -o $@ $^\n"
# A framework in miniature, under a name whose header is precompiled.
PROVIDED = {
    "catch.hpp": "#ifndef TINY\n#define TINY\n#include <stdio.h>\nint test();\n"
    'inline int said(int n) { return puts(n == 4 ? __FILE__ : "wrong"); }\n#endif\n',
    "main.cpp": '#include "catch.hpp"\n#include <limits.h>\n'
    "int main() { return test() < 0 || CHAR_BIT != 8; }\n",
    "tests.cpp": '// Tests.\n#include "catch.hpp"\n#include "calc.h"\n'
    "int test() { return said(twice(2)); }\n",
}
RIGHT = {"calc.h": b"int twice(int);\n", "calc.cpp": b"int twice(int x) { return 2 * x; }\n"}
ENDLESS = "constexpr int f(int n) { int s = 0; for (int i = 0; i < n; i++) s ^= i; return s; }\n"
ENDLESS += "".join(f'static_assert(f({200_000 + n}) >= 0, "");\n' for n in range(999))
HUNGRY = "#define A0 ;;;;\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(20)) + "A20\n"


@pytest.fixture
def steps(monkeypatch):
    """Each step that reaches a runner, with how it went."""
    seen, execute = [], Session.execute

    def recorded(session, asked):
        seen.append((asked, execute(session, asked)))
        return seen[-1][1]

    monkeypatch.setattr(Session, "execute", recorded)
    return seen


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


def jobs(steps, job):
    return [each for each in steps if each[0]["environment"].get("PREBUILT_JOB") == job]


def course(folder, makefile=OBJECTS, expected="catch.hpp", **changed):
    provided = PROVIDED | {name.replace("_", "."): text for name, text in changed.items()}
    for name, text in {**provided, "Makefile": makefile}.items():
        (folder / name).write_text(text)
    (folder / "assignment.toml").write_text(
        f'[build]\nsources = ["calc.cpp", "calc.h"]\nprovided = {[*provided]}\nprogram = "tests"\n'
        f'[[cases]]\nname = "all"\nexpected = "{expected}\\n"\npoints = 1\n'
    )
    return load_assignment(folder)


def students(count):
    return {f"s{n}": RIGHT | {"calc.h": b"int twice(int); // %d\n" % n} for n in range(count)}


def built(assignment, sandbox, cache, files, flags=(), drop=()):
    """Return the log and a digest of the program. Without a cache, the build is the plain one."""
    assignment = prepared(assignment, sandbox)[0].assignment
    prebuilt = cache and Prebuilt(assignment, sandbox, cache, print)
    trial = Trial(assignment, files, sandbox.toolchain, Evidence({}, {}))
    with Bench(make_plan(assignment), sandbox, [prebuilt] if prebuilt else []) as bench:
        done = do_build(
            replace(trial.build("it"), flags=flags, drop=drop), trial.toolchain, bench.execute
        )
        # The table of source files differs with a precompiled header, and so the build id.
        command = (
            "strip -g -R .note.gnu.build-id tests; sha256sum tests" if flags else "cksum tests"
        )
        summing = step(["sh", "-c", command], sandbox.toolchain, RUN_LIMITS)
        summing["restore"] = {"tests": "it"}
        digest = bench.execute(summing).stdout if done.succeeded else None
    return re.sub(rb"cc\w{6}\.o", b"", done.stdout), digest


def assert_as_plain(assignment, sandbox, cache, files=RIGHT, flags=(), drop=()):
    quick = built(assignment, sandbox, cache, files, flags, drop)
    assert quick == built(assignment, sandbox, None, files, flags, drop)
    return quick


def assert_object_taken(steps):
    [(asked, done)] = jobs(steps, "use")
    assert any(name.endswith(".gz") for name in asked["files"])
    assert done.succeeded
    assert not done.fetched


@pytest.mark.parametrize("name", ["docker", "local", "none"])
def test_a_class_compiles_the_provided_unit_once_and_a_later_run_not_at_all(
    name, open_real, tmp_path, cache, steps
):
    assignment, sandbox = course(tmp_path), open_real(name)
    results = grade(students(3), sandbox, assignment, cache, jobs=3)
    assert [result.score for result in results.values()] == [1, 1, 1]
    assert [len(jobs(steps, job)) for job in ("survey", "make", "use")] == [1, 1, 3]
    for asked, _ in jobs(steps, "survey") + jobs(steps, "make"):
        assert not any(b"twice" in asked["files"][own] for own in RIGHT)
    steps.clear()
    grade(students(3), sandbox, assignment, cache)
    assert not steps
    assert grade({"late": RIGHT}, sandbox, assignment, cache)["late"].score == 1
    assert not jobs(steps, "make")
    assert_object_taken(steps)


@pytest.mark.parametrize(
    "rules",
    [
        OBJECTS,
        FLAGS + "tests: tests.cpp main.cpp calc.cpp more.h\n\t$(CXX) $(CXXFLAGS) -o $@ *.cpp\n",
        "tests:\n\tg++ -O2 -pipe -Wall tests.cpp main.cpp calc.cpp -o tests\n",
        OBJECTS + "%.o: %.cpp\n\t$(CXX) -MMD -MP -c $< && grep catch.hpp main.d; true\n",
        "tests:\n\tmkdir b && cd b && c++ -c ../*.cpp && c++ *.o -o ../tests\n",
        "tests:\n\tmkdir .b && cp *.* .b && cd .b && `command -v g++` `pwd -P`/*.cpp -o ../tests\n",
    ],
)
def test_however_the_makefile_is_written_the_program_is_the_plain_one(
    rules, local, tmp_path, cache, steps
):
    assert_as_plain(course(tmp_path, rules), local, cache, RIGHT | {"more.h": b""})
    assert_object_taken(steps)


@pytest.mark.parametrize(
    "rules",
    [
        OBJECTS + "%.o: %.cpp\n\t$(CXX) $(CXXFLAGS) -MMD --compile $< -o $@ && cat $*.d\n",
        FLAGS + "tests: calc.o\n\t$(CXX) $(CXXFLAGS) -fno-rtti main.cpp tests.cpp $^ -lm -o $@\n",
        FLAGS + "tests: calc.o tests.o\n\t$(CXX) $(CXXFLAGS) -fno-rtti main.cpp $^ -o $@\n",
    ],
)
def test_clang_takes_the_object_too(rules, local, require, tmp_path, cache, steps):
    require("clang", "" if shutil.which("clang++") else "clang is not installed")
    _, program = assert_as_plain(course(tmp_path, rules + "CXX = clang++\n"), local, cache)
    assert program
    assert_object_taken(steps)


def test_the_sanitized_program_is_the_plain_one(local, tmp_path, cache, steps):
    assert_as_plain(course(tmp_path), local, cache, flags=local.toolchain.sanitizer_flags)
    assert_object_taken(steps)


@pytest.mark.parametrize(
    "own",
    [
        {"limits.h": b"#define CHAR_BIT 9\n"},
        {"stdio.h": b"inline int puts(const char *) { return 0; }\n"},
        {"stdio.h": b"#error mine\n"},
        {"calc.h": b"int thrice(int);\n"},
        {"calc.h": b"int twice(int);\nstatic int unused() { return 0; }\n"},
        {"calc.h": b"int twice(int);\nint said(int);\nvoid test();\n"},
        {"calc.cpp": b"int twice(int x) { return x; }\nint main() {}\n"},
        {"calc.cpp": b'int twice(int x) { asm("nonsense"); return x; }\n'},
    ],
)
def test_a_students_header_or_mistake_has_its_plain_effect(own, local, tmp_path, cache):
    assert_as_plain(course(tmp_path, OBJECTS + "CXXFLAGS += -pipe\n"), local, cache, RIGHT | own)


def test_a_provided_units_warning_is_repeated_and_the_lenient_build_shares_its_object(
    local, tmp_path, cache, steps
):
    strict = course(tmp_path, main_cpp=PROVIDED["main.cpp"] + "static int unused;\n")
    log, program = assert_as_plain(strict, local, cache)
    assert b"[-Werror=unused-variable]" in log
    assert not program
    steps.clear()
    log, _ = assert_as_plain(strict, local, cache, drop=WERROR)
    assert b"[-Wunused-variable]" in log
    assert not jobs(steps, "make")
    assert_object_taken(steps)


def test_making_what_is_missing_does_not_compile_the_rest_again(local, tmp_path, cache, steps):
    warning = PROVIDED["main.cpp"] + '#pragma message "compiling main"\n'
    for number in (1, 2):
        tests = f"int test() {{ return {number}; }}\n"
        assignment = course(tmp_path, main_cpp=warning, tests_cpp=tests)
        built(assignment, local, cache, RIGHT)
    first, second = (done for _, done in jobs(steps, "make"))
    assert b"compiling main" in b"".join(first.fetched.values())
    assert b"compiling main" not in second.stdout + b"".join(second.fetched.values())


def test_a_changed_provided_header_is_compiled_again(local, tmp_path, cache):
    _, before = assert_as_plain(course(tmp_path), local, cache)
    changed = course(
        tmp_path, catch_hpp=PROVIDED["catch.hpp"] + "#define main(...) main(int, char **)\n"
    )
    assert assert_as_plain(changed, local, cache)[1] not in (before, None)


def test_the_header_is_really_used_and_a_student_cannot_change_it(sandbox, tmp_path, cache):
    # g++ does not list as dependencies the files that a precompiled header was made of.
    recipe = f"\t-cat tests.d; grep -q twice calc.cpp && touch {HEADER_CACHE}/mine\n"
    assignment = course(tmp_path, f"{OBJECTS}{recipe}CXXFLAGS += -MD\n")
    log, _ = built(assignment, sandbox, cache, RIGHT)
    assert b"tests.o: tests.cpp" in log
    assert b"stdio.h" not in log
    assert b"Read-only file system" in log


@pytest.mark.parametrize(
    ("source", "prefix"),
    [
        ('/* Hi */\r\n#include "doctest.h"\r\n#include "list.h"\r\n', '#include "doctest.h"\n'),
        (
            "#include <map>\n#include <gtest/gtest.h>\n",
            "#include <map>\n#include <gtest/gtest.h>\n",
        ),
        ('#include "list.h"\n#include "catch.hpp"\n', None),
        ('#define CATCH_CONFIG_MAIN\n#include "catch.hpp"\n', None),
        ('#include "answers.h"\n', None),
    ],
)
def test_only_a_frameworks_header_that_comes_first_is_precompiled(source, prefix):
    assert prefixes({"tests.cpp": source.encode()}).get("tests.cpp") == prefix


def test_a_hidden_build_shares_the_main_and_leaves_nothing_for_a_shown_one(
    sandbox, tmp_path, cache, steps
):
    whole = b'#include "catch.hpp"\nint twice(int);\nint test() { return puts("mar" "ker"); }\n'
    assignment = course(tmp_path)
    programs = {
        "tests": Program("tests", "tests"),
        "secret": Program("secret", "tests", {"tests.cpp": whole}, hidden=True),
    }
    given = replace(prepared(assignment, sandbox)[0].assignment, programs=programs)
    trial = Trial(given, RIGHT, sandbox.toolchain, Evidence({}, {}))
    prebuilt = Prebuilt(given, sandbox, cache, print)
    with Bench(make_plan(assignment), sandbox, [prebuilt]) as bench:
        for program in ("secret", "tests"):
            assert do_build(trial.build(program, program), trial.toolchain, bench.execute).succeeded
        script = """ls $0/*.gch > /dev/null && grep -rl 'mar" "ker' $0 ."""
        search = ["sh", "-c", script, HEADER_CACHE]
        found = bench.execute(step(search, sandbox.toolchain, RUN_LIMITS))
    assert (found.status, found.stdout, found.stderr) == (1, b"", b"")
    hidden, shown = ({n for n in s["files"] if n.endswith(".gz")} for s, _ in jobs(steps, "use"))
    assert (len(hidden), len(shown)) == (2, 1)
    assert shown < hidden


@pytest.mark.parametrize(
    ("changed", "own"),
    [
        ({"main_cpp": PROVIDED["main.cpp"] + HUNGRY}, {}),
        ({"main_cpp": PROVIDED["main.cpp"] + HUNGRY}, {"limits.h": b"#define CHAR_BIT 8\n"}),
        ({"tests_cpp": "#define CATCH_CONFIG_MAIN\n" + PROVIDED["tests.cpp"] + HUNGRY}, {}),
    ],
    ids=["shared", "shadowed", "main-among-the-tests"],
)
def test_the_instructors_heavy_unit_does_not_spend_a_students_limits(
    changed, own, local, tmp_path, cache
):
    assignment = course(tmp_path, **changed)
    assignment = replace(
        assignment, build_limits=replace(assignment.build_limits, memory_bytes=128 * MIB)
    )
    assert built(assignment, local, None, RIGHT | own)[1] is None
    assert grade({"ada": RIGHT | own}, local, assignment, cache)["ada"].score == 1


def test_a_provided_unit_that_never_compiles_leaves_the_class_ungraded(
    local, tmp_path, cache, monkeypatch
):
    monkeypatch.setattr("grader.build.prebuilt.MAKING_SECONDS", 0.5)
    assignment = course(tmp_path, main_cpp=PROVIDED["main.cpp"] + ENDLESS)
    result = grade({"ada": RIGHT}, local, assignment, cache)["ada"]
    assert result.score is None
    assert "the provided main.cpp had not compiled" in result.error


def test_what_is_built_ahead_serves_the_graded_and_the_sanitized_build(
    open_real, tmp_path, cache, steps
):
    assignment, sandbox = course(tmp_path), open_real("none")
    build_ahead(prepared(assignment, sandbox)[0].assignment, sandbox, cache, print)
    steps.clear()
    assert grade({"ada": RIGHT}, sandbox, assignment, cache, explain="always")["ada"].score == 1
    assert not jobs(steps, "make")
    assert [bool(done.fetched) for _, done in jobs(steps, "use")] == [False, False]


def test_a_real_framework_builds_the_plain_program(local, require, tmp_path, cache, steps):
    header = Path("/usr/include/doctest/doctest.h")
    require("doctest", "" if header.exists() else "doctest-dev is not installed")
    include = "#include <doctest/doctest.h>\n"
    assignment = course(
        tmp_path,
        main_cpp=f"#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n{include}",
        tests_cpp=f'{include}#include "calc.h"\nTEST_CASE("two") {{ CHECK(twice(2) == 4); }}\n',
    )
    assert_as_plain(assignment, local, cache)
    assert_object_taken(steps)


def test_an_assignment_without_provided_units_pays_nothing(local, cache, steps):
    grade({"ada": queens()}, local, cache=cache)
    assert sum(bool(asked["keep"]) for asked, _ in steps) == 1
    assert not any("PREBUILT_JOB" in asked["environment"] for asked, _ in steps)


def test_nor_does_one_with_only_a_driver(local, tmp_path, cache, steps):
    first = '#include "calc.h"\n'
    drivers = {f"{unit}_cpp": first + PROVIDED[f"{unit}.cpp"] for unit in ("main", "tests")}
    assert grade({"ada": RIGHT}, local, course(tmp_path, **drivers), cache)["ada"].score == 1
    assert not any("PREBUILT_JOB" in asked["environment"] for asked, _ in steps)


def test_a_sandbox_that_is_reassured_between_steps_goes_on_working(local, monkeypatch):
    monkeypatch.setattr("grader.sandbox.base.REASSURE_SECONDS", 0.001)
    with local.others_kept_waiting(), local.session(SessionLimits(1 << 28, 64)) as session:
        for _ in range(3):
            time.sleep(0.01)
            assert session.execute(step(["sleep", "0.02"], local.toolchain, RUN_LIMITS)).succeeded
