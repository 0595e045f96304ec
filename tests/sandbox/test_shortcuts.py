"""Precompiled headers and gold change how long a build takes, and nothing else."""

import re
import subprocess
from dataclasses import replace

import pytest

from grader.collect.build import Builder
from grader.collect.precompiled import MOVABLE_HEADERS
from grader.collect.run import Runner
from grader.intake import gather
from grader.limits import RUN_LIMITS
from grader.sandbox.base import Room
from grader.sandbox.steps import step
from tests.support import QUEENS, SAMPLES, queens, submissions

AWKWARD = {
    "missing-include": queens(first="std::vector<int> v;"),
    "missing-iostream": "#include <cstdio>\nint main() { std::cout << 1; }\n",
    "repeated-include": queens(top="#include <iostream>"),
    "macro-first": "#define cout cerr\n" + queens(),
    "library-macro-first": "#define _GLIBCXX_USE_CXX11_ABI 0\n" + queens(first="std::string s;"),
    "pragma-first": "#pragma pack(1)\n" + queens(),
    "other-headers-first": "#include <math.h>\n#include <map>\n#include <random>\n" + queens(),
    "movable-headers-first": "".join(f"#include <{name}>\n" for name in MOVABLE_HEADERS) + queens(),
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
    # What lies on the stack depends on its random alignment, so this restarts until it has one.
    "uninitialised-board": "#include <iostream>\n#include <unistd.h>\n"
    "int main(int, char **argv) { long b[64]; long *volatile p = b;\n"
    "if ((unsigned long) p % 64) { execv(argv[0], argv); }\n"
    "for (int n = 0; n < 64; n++) std::cout << !p[n]; }\n",
    "no-main": "#include <iostream>\n",
    "error-inside-the-header": queens(top="struct S {};", first="std::cout << S();"),
    "deprecated-in-the-header": queens(first="std::cout << std::uncaught_exception();"),
    "linker-warning": queens(first="char name[99]; if (tmpnam(name)) {}"),
}
CLASS = [*gather([SAMPLES], QUEENS.sources).submissions, *submissions(AWKWARD)]
LIMITS = QUEENS.build_limits


def built(sandbox, toolchain, files):
    """Each build's verdict and complaints, what the program does, and where its arrays lie."""
    with sandbox.session(Room(LIMITS.memory_bytes, LIMITS.processes)) as session:
        builds = list(filter(None, Builder(session, toolchain, QUEENS, files).build()))
        complaints = [
            None if build.succeeded else re.sub(rb"cc\w{6}\.o", b"", build.stdout)
            for build in builds
        ]
        if not builds[-1].succeeded:
            return complaints
        run = Runner(session, toolchain, QUEENS).run(QUEENS.cases[0].case)
        listing = step(["nm", "--print-size", "queens"], toolchain, RUN_LIMITS)
        listing["restore"] = ["queens"]
        symbols = session.execute(listing).stdout
    variables = re.findall(rb"(?m)^(\w+) (\w+) [bBdD] (\S+)", symbols)
    indexable = any(
        int(size, 16) > 8 and not re.match(rb"_ZSt|std|_[A-Z_]+$", name)
        for _, size, name in variables
    )
    return complaints, run.ending, run.status, run.stdout, indexable and sorted(variables)


@pytest.mark.parametrize("submission", CLASS, ids=lambda submission: submission.id)
def test_verdict_messages_and_behaviour_are_those_of_the_plain_command(sandbox, submission):
    plain = replace(sandbox.toolchain, precompiled=())
    assert built(sandbox, sandbox.toolchain, submission.files) == built(
        sandbox, plain, submission.files
    )


def test_the_precompiled_header_is_really_used(sandbox):
    # -H lists the headers read. It is disguised, since an unknown flag turns the shortcut off.
    listing = replace(QUEENS, makefile=QUEENS.makefile + "CXXFLAGS += $(subst x,-,xH)\n")
    with sandbox.session(Room(LIMITS.memory_bytes, LIMITS.processes)) as session:
        build, _ = Builder(
            session, sandbox.toolchain, listing, {"queens.cpp": queens().encode()}
        ).build()
    assert b"! /opt/grader/kit/c++11.h.gch" in build.stdout


@pytest.mark.parametrize(
    ("variable", "gold"),
    [
        ("int count;", True),
        ("int board[8];", False),
        ("char seen[1 << 20];", False),
        ("thread_local int board[8];", False),
        ("int *board() { static int b[8]; return b; }", False),
        ("inline int *board() { static int b[8]; return b; } int *p = board();", False),
    ],
)
def test_gold_links_only_programs_without_static_arrays(variable, gold, sandbox):
    files = {"queens.cpp": f"{variable} int main() {{}}".encode()}
    with sandbox.session(Room(LIMITS.memory_bytes, LIMITS.processes)) as session:
        Builder(session, sandbox.toolchain, QUEENS, files).build()
        search = step(["grep", "-q", "gold-version", "queens"], sandbox.toolchain, RUN_LIMITS)
        search["restore"] = ["queens"]
        assert session.execute(search).succeeded == gold


def test_a_missing_precompiled_header_falls_back_to_the_plain_command(local, monkeypatch):
    files = {"queens.cpp": queens().encode()}
    usual = built(local, local.toolchain, files)
    monkeypatch.setattr("grader.collect.build.KIT", "/nowhere")
    assert built(local, local.toolchain, files) == usual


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
    (log,) = built(local, local.toolchain, {"queens.cpp": queens(first="int x").encode()})
    assert log.replace(b" -fsigned-char", b"").startswith(plain.stdout)


@pytest.mark.parametrize("flag", ["-O2", "-DNDEBUG", "-fno-exceptions", "-Wp,-DX", "-std=gnu++17"])
def test_flags_that_could_change_the_header_turn_the_shortcut_off(flag):
    assert QUEENS.standard == "c++11"
    assert replace(QUEENS, makefile=f"{QUEENS.makefile}CXXFLAGS += {flag}\n").standard is None
