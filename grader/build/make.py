"""The step that runs the assignment's makefile, with any flags of ours added to its own."""

from __future__ import annotations

import re

from grader.assignment.makefile import COMPILER
from grader.grading.contract.check import Trial
from grader.grading.contract.requests import BUILD_FOLDER, Build
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import step

# The makefile keeps its CXX and CC. Each compiler on PATH gets a namesake ahead of it, which adds
# our flags before the makefile's own. It leaves PATH as it does so, since a wrapper may look there.
_NAMESAKE = r"""#!/bin/sh
IFS=: others=
for folder in $PATH; do [ "$folder" = "$NAMESAKES" ] || others=$others:$folder; done
unset IFS
PATH=${others#:} exec "${0##*/}" $ADDED_FLAGS "$@"
"""
_START = r"""
export NAMESAKES="$(pwd -P)/.compilers"
mkdir "$NAMESAKES"
IFS=:
for folder in $PATH; do
    for found in "$folder"/*++* "$folder"/*gcc* "$folder"/cc "$folder"/clang*; do
        name=${found##*/}
        case ${name%-[0-9]*} in *++ | *gcc | cc | clang)
            [ -x "$found" ] && printf %s "$0" > "$NAMESAKES/$name" ;;
        esac
    done
done
chmod +x "$NAMESAKES"/* && PATH=$NAMESAKES:$PATH exec "$@"
"""
_AHEAD_AGAIN = "\n\nexport PATH := $(NAMESAKES):$(PATH)\n"  # of whatever the makefile put first
_BY_PATH = re.compile(rf"(?<=/){COMPILER}(?![^\s#;])")


def make_step(build: Build, trial: Trial) -> Step:
    makefile, command = build.makefile, ["make", "-f", "Makefile", "-o", "Makefile", build.target]
    environment = {
        "GCC_EXTRA_DIAGNOSTIC_OUTPUT": "fixits-v1",  # for mending
        # Huge pages for the tools' heaps, which takes a tenth off a small build.
        "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608",
    }
    added = " ".join((*build.flags, *trial.toolchain.levelling_flags))
    if added and trial.assignment.cmake_outline:  # cmake.mk gives them to the project's compiler
        environment |= {"CXX": f"g++ {added}", "CC": f"cc {added}"}
    elif added:
        makefile = _BY_PATH.sub(lambda path: f"{path[0]} {added}", makefile) + _AHEAD_AGAIN
        command = ["sh", "-c", _START, _NAMESAKE, *command]
        environment["ADDED_FLAGS"] = added
    make = step(command, trial.toolchain, build.limits, {**environment, "PWD": BUILD_FOLDER})
    make["files"] = {**build.files, "Makefile": makefile.encode(errors="surrogateescape")}
    make["keep"] = (build.target, build.id)
    make["streams"] = "log"
    return make


def added_flags(make: Step) -> tuple[str, ...]:
    return tuple(make["environment"].get("ADDED_FLAGS", "").split())
