"""A request to build one target, and the sandbox's step that does it through the wrapper."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import resources

from grader.assignment.targets import Target
from grader.build.log import first_error, plain_log
from grader.errors import GraderFault
from grader.sandbox.execution import Execution
from grader.sandbox.limits import ALL_ADDRESSES, MIB, Limits
from grader.sandbox.runner.protocol import Step
from grader.sandbox.steps import Execute, step
from grader.sandbox.toolchain import Toolchain

OWN_FOLDER = ".grader"
"""The folder of a build that holds our scripts. No run sees it."""
BUILD_FOLDER = "/proc/self/cwd"
"""The name that debugging information gives to the top of a build, wherever that is."""
WERROR = ("-Werror*",)
SANITIZERS = ("-fsanitize*", "-fno-sanitize*")
UNFIT_FOR_SANITIZERS = ("-O*", "-g", "-g[0-3]", "-ggdb*", "-static*", "--static", "-flto*", "-s")
"""An optimiser could remove the bug, we choose the debugging information ourselves, and the
others cannot be linked with the sanitizers."""
DEBUGGING = ("-g", "-gdwarf-4", "-w")
STATIC = ("-static", "--static", "-static-pie")
UNRESOLVED = ("-no-pie", "-Wl,--unresolved-symbols=ignore-all")
"""Flags that link a program without the student's functions. With PIE, it would die at load."""
_APPEARANCE = (
    "-fdiagnostics-color*",
    "-fcolor-diagnostics",
    "-fdiagnostics-format=*",
    "-fmessage-length=*",
    "-fno-show-column",
    "-fno-diagnostics-show-option",
    "-Wfatal-errors",  # with which clang does not say that an error is only a warning
)
_PRECOMPILED_BYTES = 256 * MIB
_INTERCEPT = "intercept.so"


@dataclass(frozen=True)
class Build:
    """A build of one target, in a folder that holds `files` and the makefile."""

    id: str
    target: Target
    makefile: str | None
    """The top makefile, or None if `files` has a CMakeLists.txt in its place."""
    files: Mapping[str, bytes]
    limits: Limits
    flags: tuple[str, ...] = ()
    """Flags to put ahead of the build's own, in every call of a compiler."""
    drop: tuple[str, ...] = ()
    """Shell patterns of the flags to leave out of every call."""
    link_flags: tuple[str, ...] = ()
    """Arguments to add to the call that links the program."""
    arguments: tuple[str, ...] = ()
    """Further arguments for make, or for configuring with CMake."""
    graded: bool = True
    """Whether its failure costs points, so that the toolchain must pass a smoke test first."""
    program: str = ""
    """The name of the program that it is a build of, if that is not its target's."""
    executable: tuple[str, ...] = ()
    """These of its files have the execute bit."""
    libraries: tuple[str, ...] = ()
    """Each of these libraries of the runtime lies at the top, with a dot before its name."""

    @property
    def library_paths(self) -> dict[str, str]:
        """Map the path of each of its `libraries`, in the build and in its runs, to its name."""
        return {f".{name}": name for name in self.libraries}

    def instrumented(self, *flags: str, drop: tuple[str, ...] = ()) -> Build:
        """Return an ungraded build with our flags, and without -Werror or its own sanitizers."""
        dropped = (*self.drop, *WERROR, *SANITIZERS, *drop)
        return replace(self, flags=flags, drop=dropped, graded=False)


def do_build(build: Build, toolchain: Toolchain, execute: Execute) -> Execution:
    """Do a build, and return it with a log that names files from the top of the folder."""
    done = execute(build_step(build, toolchain))
    done = replace(done, stdout=plain_log(done.stdout, build.files))
    if not done.succeeded or done.program_head is not None:
        return done
    if first_error(done.stdout):  # a recipe has lost the compiler's status, as a pipeline does
        return replace(done, status=1)
    problem = f"the build succeeded without making {build.target.output}"
    raise GraderFault(problem, "check `program` in assignment.toml, and the Makefile")


def build_step(build: Build, toolchain: Toolchain) -> Step:
    target = build.target
    lists = {
        "GRADER_FLAGS": (*build.flags, *toolchain.levelling_flags),
        "GRADER_DROP": (*_APPEARANCE, *build.drop),
        "GRADER_LINK_FLAGS": build.link_flags,
        "GRADER_TOOLS": target.tools,
    }
    environment = {name: "\n".join(words) for name, words in lists.items()} | {
        "GRADER_PROGRAM": target.output,
        "GRADER_LINKED": target.linked,
        "GCC_EXTRA_DIAGNOSTIC_OUTPUT": "fixits-v1",  # for proposing fixes
    }
    if target.runs_programs:
        environment |= {"GRADER_IGNORING": "yes", "GRADER_MAKE_FLAGS": "-i"}
    tool = "cmake" if build.makefile is None else "make"
    command = ["sh", f"{OWN_FOLDER}/make.sh", tool, target.name, *build.arguments]
    asked = step(command, toolchain, build.limits, environment)
    if target.tools and (target.has_sanitizer or any("-fsanitize" in f for f in build.flags)):
        asked["reserve_bytes"] = ALL_ADDRESSES  # or a tool that a recipe runs could not start
        asked["environment"]["ASAN_OPTIONS"] = "verify_asan_link_order=0:detect_leaks=0"
    if target.precompiles:
        asked["file_bytes"] += _PRECOMPILED_BYTES
    scripts = ("make.sh", "wrapper.sh", *(["absent.cmake"] if tool == "cmake" else []))
    asked["files"] = {**build.files, **{f"{OWN_FOLDER}/{name}": script(name) for name in scripts}}
    if build.makefile is not None:
        asked["files"]["Makefile"] = build.makefile.encode(errors="surrogateescape")
    asked["restore"] = build.library_paths
    if _INTERCEPT in toolchain.libraries:
        asked["restore"][f"{OWN_FOLDER}/{_INTERCEPT}"] = _INTERCEPT
    asked["executable"] = list(build.executable)
    asked["keep"] = (target.output, build.id)
    asked["streams"] = "log"
    return asked


def added_flags(asked: Step) -> tuple[str, ...]:
    """List the flags that a build's step puts ahead of the build's own."""
    return tuple(asked["environment"].get("GRADER_FLAGS", "").splitlines())


def with_added_flags(asked: Step, *flags: str) -> Step:
    changed = asked.copy()
    added = "\n".join((*added_flags(asked), *flags))
    changed["environment"] = {**asked["environment"], "GRADER_FLAGS": added}
    return changed


@functools.cache
def script(name: str) -> bytes:
    """Read one of this package's files that go into a build."""
    return resources.files(__package__).joinpath(name).read_bytes()
