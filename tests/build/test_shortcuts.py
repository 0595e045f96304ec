"""Precompiled headers change how long a build takes, and nothing else."""

import random
import re
import subprocess
from dataclasses import replace

import pytest

from grader.build.include_prefix import include_prefix, worthwhile
from grader.build.precompiled import Precompiled
from grader.build.step import DEBUGGING, added_flags, do_build
from grader.checks.build import BuildCheck
from grader.course.intake import gather
from grader.cpp.sanitizers.builds import attempts
from grader.grading.bench import Bench
from grader.grading.contract.check import Plan, Trial
from grader.grading.contract.evidence import Evidence
from grader.sandbox.base import SessionLimits
from grader.sandbox.limits import RUN_LIMITS
from grader.sandbox.runner import HEADER_CACHE
from grader.sandbox.steps import step
from tests.support import QUEENS, SAMPLES, prepared, queens, submissions

AWKWARD = {
    "missing-include": queens(first="std::vector<int> v;"),
    "missing-iostream": "#include <cstdio>\nint main() { std::cout << 1; }\n",
    "repeated-include": queens(top="#include <iostream>"),
    "macro-first": "#define cout cerr\n" + queens(),
    "library-macro-first": "#define _GLIBCXX_USE_CXX11_ABI 0\n" + queens(first="std::string s;"),
    "pragma-first": "#pragma pack(1)\n" + queens(),
    "other-headers-first": "#include <math.h>\n#include <map>\n#include <random>\n" + queens(),
    "header-after-code": queens(first="std::vector<int> v;") + "#include <vector>\n",
    "two-more-headers": "#include <vector>\n#include <algorithm>\n"
    + queens(first="std::vector<int> v(3); std::sort(v.begin(), v.end());"),
    "absent-header-first": "#include <conio.h>\n" + queens(),
    "disabled-include": "#if 0\n#include <iostream>\n#endif\nint main() { std::cout << 1; }\n",
    "own-header-first": {
        "queens.cpp": '#include "mine.h"\nint main() { std::cout << 1; }\n',
        "mine.h": "#ifndef MINE_H\n#define MINE_H\n#include <iostream>\n#endif\n",
    },
    "own-macro-first": {
        "queens.cpp": '#include "mine.h"\n' + queens(),
        "mine.h": "#define size 8\n",
    },
    "comment-first": "/* #include <iostream> */\n// by me\n" + queens(),
    "undefined-reference": queens(top="void absent();", first="absent();"),
    "misspelt-name": queens(first="std::cuot << totl;"),
    "missing-std": queens(first="cout << endl;"),
    "missing-semicolon": queens(first="int x"),
    "wrong-arguments": queens(first="extend(1);"),
    "shadowed-library-name": queens(top="int abs;"),
    "misspelt-own-name": queens(first="totl++;"),
    "overruns-a-global-array": "#include <iostream>\nint a[4];\n"
    "int main() { for (int n = 0; n < 24; n++) { a[n] = 1; } std::cout << 1; }\n",
    "latin-1-comment": b"// Jos\xe9\n" + queens().encode(),
    "shift-jis-comment-swallows-the-include": b"// \x95\x5c\n" + queens().encode(),
    "comment-continued-after-a-space": "// a \\ \n" + queens(),
    "comment-continued-by-a-trigraph": "// what??/\n" + queens(),
    "no-break-space-first": b"\xa0" + queens().encode(),
    "no-main": "#include <iostream>\n",
    "error-inside-the-header": queens(top="struct S {};", first="std::cout << S();"),
    "deprecated-in-the-header": queens(first="std::cout << std::uncaught_exception();"),
    "linker-warning": queens(first="char name[99]; if (tmpnam(name)) {}"),
}
USES = """
struct Item { virtual ~Item() {} std::string name = __FILE__; };
static int table[8] = {1, 2}, blank[8];
int main() {
    static bool seen[8];
    auto twice = [](int n) { return 2 * n + __COUNTER__; };
    std::cout << Item().name + "!" << twice(table[1] + blank[seen[0]]) << std::endl;
    %s
}
"""
CALLS = {
    "algorithm": "std::sort(table, table + 8);",
    "array": "std::array<int, 2>().at(1);",
    "cmath": "std::cout << std::pow(table[1], 2) << std::abs(-1.5);",
    "fstream": 'std::ofstream("x") << 1;',
    "iomanip": "std::cout << std::setw(3) << std::setfill('0');",
    "sstream": "std::ostringstream().str();",
    "vector": "std::vector<std::string>(2).resize(9);",
}


def including(*names):
    calls = " ".join(CALLS.get(name, "") for name in names)
    return "".join(f"#include <{name}>\n" for name in names) + USES % calls


def shuffled(seed):
    """<iostream> comes first in two of three."""
    names = random.Random(seed).sample([*CALLS, "cstdlib", "map", "math.h", "string"], 6)
    names.insert(0 if seed % 3 else 4, "iostream")
    return including(*names)


AWKWARD["everything"] = including("bits/stdc++.h")
AWKWARD |= {f"shuffled-headers-{seed}": shuffled(seed) for seed in range(9)}
CLASS = [*gather([SAMPLES], QUEENS.wanted).submissions, *submissions(AWKWARD)]
LIMITS = QUEENS.build_limits
# Debugging information names the precompiled header, and the build's id is a digest of that too.
_WITHOUT_DEBUGGING = "objcopy -g -R .note.gnu.build-id queens bare && sha256sum bare"


class Spy:
    """Hears of each step that reaches the sandbox."""

    def __init__(self):
        self.headers, self.logs = [], []

    def widened(self, limits):
        return limits

    def execute(self, asked, execute):
        if asked["keep"]:
            self.headers.append(" ".join(added_flags(asked)).partition("/")[2].rpartition("/")[2])
        self.logs.append((done := execute(asked)).stdout)
        return done


def built(sandbox, files, shortcuts, assignment=QUEENS):
    """Each build's verdict and messages, and a digest of the whole program."""
    requests, done, builds = {}, {}, {}
    trial = Trial(assignment, files, sandbox.toolchain, Evidence(requests, done, builds=builds))
    with Bench(Plan(assignment, (BuildCheck(()),)), sandbox, shortcuts) as bench:
        for build in BuildCheck(()).gather(trial):
            requests[build.id], done[build.id] = (
                build,
                do_build(build, trial.toolchain, bench.execute),
            )
            builds[build.program] = build.id
        logs = [re.sub(rb"cc\w{6}\.o", b"", build.stdout) for build in done.values()]
        if not trial.program:
            return logs
        summed = _WITHOUT_DEBUGGING if "-g" in assignment.makefile.split() else "sha256sum queens"
        summing = step(["sh", "-c", summed], sandbox.toolchain, RUN_LIMITS)
        summing["restore"] = {"queens": trial.program}
        digest = bench.execute(summing)
    assert digest.succeeded
    return logs, digest.stdout


def assert_as_plain(sandbox, files, assignment=QUEENS, classmates=0):
    """Returns the header of each build. The classmates' programs open in the same way."""
    plan, sandbox = prepared(assignment, sandbox)
    assignment = plan.assignment
    shortcuts = [Precompiled(assignment, sandbox, [files] * classmates), spy := Spy()]
    assert built(sandbox, files, shortcuts, assignment) == built(sandbox, files, [], assignment)
    return spy.headers


def source(text):
    return {"queens.cpp": text.encode()}


@pytest.mark.parametrize("submission", CLASS, ids=lambda submission: submission.id)
@pytest.mark.slow
def test_the_messages_and_the_program_are_those_of_the_plain_command(local, submission):
    assert_as_plain(local, submission.files)


@pytest.mark.slow
@pytest.mark.parametrize("submission", CLASS, ids=lambda submission: submission.id)
def test_and_so_they_are_when_a_whole_class_shares_the_prefix(open_real, submission):
    first, *_ = assert_as_plain(open_real("docker"), submission.files, classmates=200)
    assert first.startswith("prefix-") or not submission.id.startswith("shuffled")


def test_each_of_the_runtimes_headers_builds_the_same_program(sandbox):
    made = prepared(QUEENS, sandbox)[1].toolchain.precompiled
    standards = [name for name in made if name.startswith("c++")]
    assert standards
    for standard in standards:
        assignment = replace(QUEENS, makefile=f"CXXFLAGS += -std={standard}\n")
        files = source(including("iostream", "vector"))
        assert assert_as_plain(sandbox, files, assignment) == [f"{standard}.h"]


def test_a_prefix_that_a_class_shares_gets_a_header_that_is_really_used(sandbox):
    files = source(including("vector", "stdio.h", "iostream"))
    assert assert_as_plain(sandbox, files, classmates=2) == [""]
    (header,) = assert_as_plain(sandbox, files, classmates=9)
    assert header.startswith("prefix-")
    assert f"! {HEADER_CACHE}/{header}.gch".encode() in headers_read(sandbox, files, 9)
    assert b"! /opt/grader/runtime/c++11.h.gch" in headers_read(sandbox, source(queens()), 0)


def test_a_message_names_a_library_header_as_the_plain_command_does(sandbox):
    warning = replace(QUEENS, makefile="CXXFLAGS += -std=c++11 -Wall\n")
    files = source("#include <iostream>\n#include <memory>\nstd::auto_ptr<int> p;\nint main() {}\n")
    assert assert_as_plain(sandbox, files, warning) == ["c++11.h"]
    assert b"/bits/" in built(sandbox, files, [], warning)[0][0]


def headers_read(sandbox, files, classmates, assignment=QUEENS):
    # -H lists them. It comes after the inspection, since an unknown flag turns the shortcut off.
    plan, sandbox = prepared(assignment, sandbox)
    listing = replace(plan.assignment, makefile=assignment.makefile + "CXXFLAGS += -H\n")
    shortcuts = [Precompiled(listing, sandbox, [files] * classmates), spy := Spy()]
    built(sandbox, files, shortcuts, listing)
    return spy.logs[0]


@pytest.mark.parametrize("name", ["missing-semicolon", "undefined-reference", "no-main"])
def test_a_failure_that_the_header_had_no_part_in_is_not_repeated(name, local):
    assert assert_as_plain(local, source(AWKWARD[name])) == ["c++11.h"]


def test_a_warning_that_trails_through_the_header_is_repeated_even_if_it_is_no_error(local):
    warning = replace(QUEENS, makefile="CXXFLAGS += -std=c++11 -Wall\n")
    files = source("#include <iostream>\n#define BUFSIZ 1\nint main() {}\n")
    assert assert_as_plain(local, files, warning) == ["c++11.h", ""]


@pytest.mark.parametrize(
    ("rule", "extra"),
    [
        ("queens: $(wildcard *.cpp)", {"more.cpp": b"void more() { std::cout << 1; }\n"}),
        ("queens: $(wildcard *.cpp)", {"more.cpp": b"int more[8];\n"}),
        ("queens: $(wildcard *.cpp *.C)", {"more.C": b"int more[8];\n"}),
        ("queens: queens.cpp more.h", {"more.h": b"std::string more();\n"}),
        ("queens: queens.cpp made.cpp\nmade.cpp:\n\techo 'int made[8];' > $@", {}),
    ],
)
def test_every_file_that_may_be_compiled_has_a_say_in_the_header(rule, extra, local):
    assignment = replace(QUEENS, makefile=f"{QUEENS.makefile}{rule}\n")
    assert prepared(assignment, local)[0].assignment.header_flags
    assert_as_plain(local, {"queens.cpp": queens().encode(), **extra}, assignment)


def test_a_missing_precompiled_header_falls_back_to_the_plain_command(local, monkeypatch):
    monkeypatch.setattr("grader.build.precompiled.RUNTIME", "/nowhere")
    assert assert_as_plain(local, source(queens())) == ["c++11.h", ""]


def test_a_header_cache_that_cannot_be_written_costs_only_time(local, monkeypatch):
    monkeypatch.setattr(type(local), "_header_cache", lambda self, limits: None)
    files = source(including("iostream", "vector"))
    assert assert_as_plain(local, files, classmates=200) == ["c++11.h"]


def test_the_header_cache_keeps_only_the_newest(sandbox):
    def on_the_header_cache(script):
        with sandbox.session(
            SessionLimits(LIMITS.memory_bytes, LIMITS.processes, "write")
        ) as session:
            listing = step(["sh", "-c", f"cd {HEADER_CACHE}; {script}"], sandbox.toolchain, LIMITS)
            return session.execute(listing).stdout.decode().split()

    on_the_header_cache(
        "rm -f prefix-*; for n in $(seq 30); do touch -d yesterday prefix-$n.h.gch; done"
    )
    (header,) = assert_as_plain(sandbox, source(including("cmath", "iostream")), classmates=9)
    kept = on_the_header_cache("ls prefix-*.gch")
    assert (len(kept), f"{header}.gch" in kept) == (16, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#include <vector>\n#include <vector>\n#include <map>\n", ("vector", "map")),
        ("#include <bits/stdc++.h>\nusing namespace std;\n#include <map>\n", ("bits/stdc++.h",)),
        ("#include <cstdio>\n#include <conio.h>\n#include <map>\n", ("cstdio",)),
        ("#include <../../tmp/queens.cpp>\n", ()),
        ("#define N 8\n#include <iostream>\n", ()),
    ],
)
def test_a_prefix_holds_only_standard_headers_that_come_first(text, expected):
    assert include_prefix(["queens.cpp"], source(text)) == expected


def test_only_prefixes_that_repay_the_making_are_chosen():
    plain, bits, turned = ("iostream",), ("bits/stdc++.h",), ("vector", "iostream")
    prefixes = [plain] * 99 + [(*plain, "map")] * 9 + [("cstdio",)] * 50 + [bits] * 4
    prefixes += [(*turned, name) for name in ("map", "set", "cmath", "list")]
    assert worthwhile(prefixes, [plain], 1, 6) == [bits, turned]
    assert worthwhile(prefixes, [plain], 1, 1) == [bits]
    assert worthwhile(prefixes, [plain], 1 / 3, 6) == []


def test_the_command_is_the_one_that_the_handouts_makefile_runs(local, tmp_path):
    (tmp_path / "Makefile").write_text("CXXFLAGS+=-Wall -Werror -std=c++11\nall: queens\n")
    (tmp_path / "queens.cpp").write_text(queens())
    plain = subprocess.run(
        ["make", "-n"],
        cwd=tmp_path,
        env=local.toolchain.environment,
        capture_output=True,
        check=True,
    )
    (log,) = built(local, source(queens(first="int x")), None)
    assert log.splitlines()[0].split() == plain.stdout.split()


def with_flags(flags):
    return replace(QUEENS, makefile=f"{QUEENS.makefile}CXXFLAGS += {flags}\n")


@pytest.mark.parametrize(
    "flags", ["-I.", "-Wp,-DX", "-include cstdio", "--coverage", "\nqueens.o: CXXFLAGS += -O2"]
)
def test_flags_that_could_change_the_header_turn_the_shortcut_off(flags, local):
    two = "queens: queens.o more.o\n\t$(LINK.cc) -o $@ $^\nmore.cpp:\n\ttouch $@\n"
    changed = with_flags(f"{flags}\n{two}")
    assert prepared(with_flags(f"\n{two}"), local)[0].assignment.header_flags
    assert prepared(changed, local)[0].assignment.header_flags is None


@pytest.mark.parametrize(
    "flags", ["-g", "-O2", "-g -O3 -DNDEBUG", "-std=gnu++17 -DSIZE=8 -pthread", "-O1 -fno-rtti"]
)
def test_a_class_gets_a_header_made_with_the_makefiles_flags(flags, local):
    files = source(including("iostream", "vector", "algorithm", "cmath"))
    (header,) = assert_as_plain(local, files, with_flags(flags), classmates=9)
    read = headers_read(local, files, 9, with_flags(flags))
    assert f"! {HEADER_CACHE}/{header}.gch".encode() in read


def test_a_macro_that_the_header_mentions_has_its_effect(local):
    files = source(including("iostream", "vector"))
    assert_as_plain(local, files, with_flags("-Dsize=length_of"), classmates=9)
    assert b"\n! " not in b"\n" + headers_read(local, files, 9, with_flags("-Dsize=length_of"))


def test_a_macro_of_the_makefiles_is_not_left_where_any_student_can_read_it(local):
    assert prepared(with_flags("-DSEED=41"), local)[0].assignment.header_flags == (
        "-std=c++11",
        "-Wall",
    )


@pytest.mark.parametrize("flags", ["-g", "-O2 -DSIZE=8"])
def test_the_builds_that_explain_get_headers_too(flags, local):
    plan, sandbox = prepared(with_flags(flags), local)
    files = source(including("iostream", "vector"))
    trial = Trial(plan.assignment, files, sandbox.toolchain, Evidence({}, {}))
    shortcuts = [Precompiled(plan.assignment, sandbox, [files] * 16), spy := Spy()]
    with Bench(plan, sandbox, shortcuts) as bench:
        for build in (attempts(trial)[0], trial.build("debug").instrumented(*DEBUGGING)):
            listing = replace(build, arguments=("CPPFLAGS=-H",))
            read = do_build(listing, sandbox.toolchain, bench.execute).stdout
            assert re.search(rb"^! \S+gch$", spy.logs[-2], re.M)
            assert b"gch" not in read
