"""Other compilers, each made the g++ that the grader finds. On Debian 12, they come from:

apt install g++-11 g++-12 clang libclang-rt-dev g++-aarch64-linux-gnu qemu-user-static doctest-dev
micromamba create -p /opt/gxx -c conda-forge gxx doctest
export GRADER_TEST_CONDA_GXX=/opt/gxx
"""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support import GRADER, ROOT, environment

ARM = "aarch64-linux-gnu"
LINKS = {
    "g++-11": {"g++": "g++-11", "gcc": "gcc-11", "cc": "gcc-11"},
    "g++-12": {"g++": "g++-12", "gcc": "gcc-12", "cc": "gcc-12"},
    "clang": {"g++": "clang++", "gcc": "clang", "cc": "clang"},
    "arm64": {tool: f"{ARM}-{tool}" for tool in ("g++", "addr2line", "readelf")},
}
NAMES = (*LINKS, "conda")

_QEMU = Path("/usr/lib/binfmt.d/qemu-aarch64.conf")
# From Linux 6.7, a user namespace has its own binfmt_misc, so the machine's stays as it is.
_EMULATING = f'mount -t binfmt_misc none "$0" && cat {_QEMU} > "$0/register" && exec "$@"'
_ARM_LIBRARIES = (
    f"*link:\n+ --dynamic-linker=/usr/{ARM}/lib/ld-linux-aarch64.so.1"
    f" --disable-new-dtags -rpath /usr/{ARM}/lib\n"
)


@dataclass(frozen=True)
class Installed:
    name: str
    prefix: Path
    launcher: tuple = ()

    def grader(self, *arguments):
        return self.run(*GRADER, *arguments, "--sandbox=local")

    def run(self, *command):
        done = subprocess.run(
            [*self.launcher, *map(str, command)],
            cwd=ROOT,
            env=environment(PATH=f"{self.prefix}/bin:/usr/bin:/bin"),
            capture_output=True,
            text=True,
            timeout=1200,
            check=False,
        )
        assert "Traceback" not in done.stderr
        return done


def lack(name):
    """What is missing, in words."""
    if name == "conda":
        return "" if os.environ.get("GRADER_TEST_CONDA_GXX") else "GRADER_TEST_CONDA_GXX is not set"
    needed = [*LINKS[name].values(), *["qemu-aarch64-static"] * (name == "arm64")]
    return ", ".join(f"no {tool}" for tool in needed if not shutil.which(tool))


def install(name, prefix):
    if name == "conda":
        return Installed(name, Path(os.environ["GRADER_TEST_CONDA_GXX"]))
    for folder in ("bin", "lib", "binfmt"):
        (prefix / folder).mkdir(parents=True)
    for tool, real in LINKS[name].items():
        (prefix / "bin" / tool).symlink_to(shutil.which(real))
    if name != "arm64":
        return Installed(name, prefix)
    (prefix / "lib/specs").write_text(_ARM_LIBRARIES)
    (wrapper := prefix / "bin/g++").unlink()
    wrapper.write_text(f'#!/bin/sh\nexec {ARM}-g++ -specs={prefix}/lib/specs "$@"\n')
    wrapper.chmod(0o755)
    unshared = ("unshare", "--map-root-user", "--mount")
    return Installed(name, prefix, (*unshared, "sh", "-c", _EMULATING, prefix / "binfmt"))
