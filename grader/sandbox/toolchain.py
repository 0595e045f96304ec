"""Describe the compiler in a sandbox, and what the runtime has prepared for it."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

# The release that brought each flag. The runtime's Makefile tries them on its own compiler.
_SINCE = {
    "-fsanitize=bounds-strict": {"g++": 6, "gcc": 6},
    "-ftrivial-auto-var-init=zero": {"g++": 12, "gcc": 12, "clang": 16},
}


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    """The compiler is named with its release, such as "g++ 12.2.0"."""
    machine: str
    identity: str
    """The identity changes whenever anything in the sandbox that could change evidence does."""
    environment: Mapping[str, str]
    """A command needs these variables to find the compiler and its libraries."""
    libraries: frozenset[str]
    """These are the runtime's libraries that this compiler could build, such as "probe.so"."""
    precompiled: tuple[str, ...]
    """The runtime's Makefile names its precompiled headers: "c++11", "sanitized-c++11".

    With none, as under `none`, builds take no shortcut at all.
    """
    locale: Mapping[str, str] = field(default_factory=dict)
    """These variables give a run a UTF-8 locale."""
    sanitizer_flags: tuple[str, ...] = ()

    @property
    def levelling_flags(self) -> tuple[str, ...]:
        """List the flags that make `char` and floating point behave as they do on x86."""
        is_x86 = self.machine.startswith(("x86_64", "i686"))
        return () if is_x86 else ("-fsigned-char", "-ffp-contract=off")

    @property
    def is_gnu(self) -> bool:
        return "clang" not in self.compiler

    def with_compiler(self, compiler: str) -> Toolchain:
        """Return the toolchain for another compiler, or several: "g++ 11.3.0 and gcc 12.2.0"."""
        if compiler == self.compiler:
            return self
        releases = re.findall(r"(\S+) (\d+)\.", compiler) or [("", "0")]
        known = tuple(
            flag
            for flag in self.sanitizer_flags
            if flag not in _SINCE
            or all(int(major) >= _SINCE[flag].get(name, math.inf) for name, major in releases)
        )
        identity = f"{self.identity} {compiler}"
        return replace(self, compiler=compiler, identity=identity, sanitizer_flags=known)


def satisfies(used: str, wanted: str) -> bool:
    """Say whether a compiler is the one asked for. "g++ 12" means any 12.x, and its gcc too."""
    ours, its = (re.sub(r"^gcc\b", "g++", each) for each in (used, wanted))
    return not wanted or bool(re.match(re.escape(its) + r"(\D|$)", ours))


def precompiled_in(runtime_files: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted(n.removesuffix(".h.gch") for n in runtime_files if n.endswith(".h.gch")))


def read_toolchain(
    toolchain_text: str,
    runtime: str,
    runtime_files: Collection[str],
    identity: str,
    environment: Mapping[str, str],
) -> Toolchain:
    """Describe a toolchain from its runtime's toolchain.txt, path and file names."""
    banner, version, machine, locale_name, sanitizing = toolchain_text.splitlines()[:5]
    locale = {"LC_ALL": locale_name, "LANG": locale_name}
    if "locales" in runtime_files:
        locale["LOCPATH"] = f"{runtime}/locales"
    compiler = f"{'clang' if 'clang' in banner else 'g++'} {version}"
    return Toolchain(
        compiler,
        machine,
        identity,
        environment,
        frozenset(name for name in runtime_files if name.endswith(".so")),
        precompiled_in(runtime_files),
        locale,
        tuple(sanitizing.split()),
    )
