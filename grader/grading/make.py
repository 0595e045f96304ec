"""The step that runs the assignment's makefile, with any flags of ours added to its own."""

from __future__ import annotations

import re

from grader.assignment import cmake
from grader.assignment.makefile import COMPILER
from grader.plan.check import Trial
from grader.plan.requests import BUILD_FOLDER, Build
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import step

# The makefile keeps its CXX and CC. Each compiler on PATH gets a namesake ahead of it, which adds
# the flags: first, so that the makefile's own prevail, and once, if one compiler calls another.
_ADDING = r"""
ours=$(pwd -P)/.compilers IFS=:
mkdir "$ours" || exit 126
for folder in $PATH; do
    for real in "$folder"/*++* "$folder"/*gcc* "$folder"/cc "$folder"/clang*; do
        name=${real##*/}
        case ${name%-[0-9]*} in *++ | *gcc | cc | clang) ;; *) continue ;; esac
        [ -x "$real" ] && [ ! -e "$ours/$name" ] && printf '%s\n' '#!/bin/sh' \
            'flags=$ADDED_FLAGS ADDED_FLAGS=' "exec '$real' \$flags \"\$@\"" > "$ours/$name"
    done
done
chmod +x "$ours"/* && PATH=$ours:$PATH exec "$@"
"""
_BY_PATH = re.compile(rf"(?<=/){COMPILER}(?![^\s#;])")


def make_step(build: Build, trial: Trial) -> Step:
    makefile, command = build.makefile, ["make", "-f", "Makefile", "-o", "Makefile", build.target]
    environment = {
        "GCC_EXTRA_DIAGNOSTIC_OUTPUT": "fixits-v1",  # for mending
        # Huge pages for the tools' heaps, which takes a tenth off a small build.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608",
    }
    added = " ".join((*build.flags, *trial.toolchain.levelling_flags))
    if added and cmake.is_ours(makefile):  # it hands them on to whichever compiler CMake chooses
        environment = {**environment, "CXX": f"g++ {added}", "CC": f"cc {added}"}
    elif added:
        makefile = _BY_PATH.sub(lambda compiler: f"{compiler[0]} {added}", makefile)
        command = ["sh", "-c", _ADDING, "sh", *command]
        environment = {**environment, "ADDED_FLAGS": added}
    make = step(command, trial.toolchain, build.limits, {**environment, "PWD": BUILD_FOLDER})
    make["files"] = {**build.files, "Makefile": makefile.encode(errors="surrogateescape")}
    make["keep"] = (build.target, build.id)
    make["streams"] = "log"
    return make


def added_flags(make: Step) -> tuple[str, ...]:
    return tuple(make["environment"].get("ADDED_FLAGS", "").split())
