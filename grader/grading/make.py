"""The step that runs the assignment's makefile, with any flags of ours added to its own."""

from __future__ import annotations

import re
from collections.abc import Mapping

from grader.plan.check import Trial
from grader.plan.requests import BUILD_FOLDER, Build
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import step

_COMPILER = re.compile(r"(?<![\w+.-])(?:[\w-]+-)?(?:g?cc|(?:g|c|clang)\+\+)(?:-\d+)?(?!\S)")


def make_step(build: Build, trial: Trial, environment: Mapping[str, str]) -> Step:
    flags, makefile = build.flags, build.makefile
    if not trial.toolchain.machine.startswith(("x86_64", "i686")):
        flags = (*flags, "-fsigned-char")  # as on x86, so that every machine agrees
    if added := " ".join(flags):  # whether a recipe says $(CXX) or names the compiler itself
        makefile = _COMPILER.sub(lambda compiler: f"{compiler[0]} {added}", makefile)
        environment = {**environment, "CXX": f"g++ {added}", "CC": f"cc {added}"}
    environment = {**environment, "GCC_EXTRA_DIAGNOSTIC_OUTPUT": "fixits-v1"}  # for mending
    command = ["make", "-f", "Makefile", "-o", "Makefile", build.target]
    make = step(command, trial.toolchain, build.limits, {**environment, "PWD": BUILD_FOLDER})
    make["files"] = {**build.files, "Makefile": makefile.encode(errors="surrogateescape")}
    make["keep"] = (build.target, build.id)
    make["streams"] = "log"
    return make
