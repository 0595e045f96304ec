"""Find this machine's own g++ and make, and build the runtime with them, for `local` and `none`."""

from __future__ import annotations

import atexit
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderFault
from grader.sandbox.base import (
    FOLDER,
    RUNTIME_SOURCES,
    Notify,
    Sandbox,
    definition,
    digest,
    signatures,
)
from grader.sandbox.limits import BUILD_LIMITS
from grader.text.shown import clip

SYSTEM_PREFIXES = (Path("/"), Path("/usr"))
_INSTALL = "install g++ and make (Debian, Ubuntu: sudo apt install g++ make), or use Docker"
_UNSEEN = (
    "it sees only the bin, include and lib folders of a compiler that is outside /tmp and "
    "/var/tmp, and that every user may read. Move the compiler, take it off PATH, or use "
    "--sandbox docker"
)


@dataclass(frozen=True)
class HostTools:
    programs: tuple[Path, ...]
    """These are g++ and make as found on PATH, and the real compiler if that g++ is a script."""

    @property
    def prefixes(self) -> list[Path]:
        """List where the tools are installed, if not with the system: a module, or conda."""
        found = (path.parent.parent for tool in self.programs for path in (tool, tool.resolve()))
        return [prefix for prefix in dict.fromkeys(found) if prefix not in SYSTEM_PREFIXES]

    @property
    def build_data(self) -> list[Path]:
        """List what CMake and pkg-config read, outside the folders of programs and libraries."""
        shared = (prefix / "share" for prefix in (Path("/usr"), *self.prefixes))
        patterns = ("cmake*", "*/cmake", "pkgconfig")
        return [path for folder in shared for each in patterns for path in folder.glob(each)]

    @property
    def environment(self) -> dict[str, str]:
        folders = [*(str(tool.parent) for tool in self.programs), "/usr/bin", "/bin"]
        environment = {"PATH": ":".join(dict.fromkeys(folders))}
        if self.prefixes:
            libraries = (
                f"{prefix}/{name}" for prefix in self.prefixes for name in ("lib64", "lib")
            )
            environment["LD_LIBRARY_PATH"] = ":".join(libraries)
        return environment


def find_tools() -> HostTools:
    # ccache would need a cache to write to, shared between students.
    folders = [folder for folder in os.get_exec_path() if "ccache" not in folder]
    path = os.pathsep.join(filter(os.path.isabs, folders))
    programs = []
    for name in ("g++", "make"):
        found = shutil.which(name, path=path)
        if found is None:
            raise GraderFault(f"{name} is not installed, or not on PATH", _INSTALL)
        programs.append(Path(found).parent.resolve() / name)
    return HostTools((*programs, *_behind(programs[0], path)))


def _behind(compiler: Path, path: str) -> list[Path]:
    """Find the compiler that a wrapper starts, as that names itself."""
    if compiler.resolve().parent.parent in SYSTEM_PREFIXES:
        return []
    environment = {**os.environ, "LC_ALL": "C", "PATH": path}
    try:
        said = subprocess.run([compiler, "-v"], env=environment, capture_output=True, check=False)
    except OSError as error:
        raise GraderFault(f"{compiler} does not work here: {error.strerror}", _INSTALL) from None
    named = re.search(r"^COLLECT_GCC=(.+)|^InstalledDir: (.+)", os.fsdecode(said.stderr), re.M)
    found = named and shutil.which(named[1] or f"{named[2]}/clang", path=path)
    return [Path(found).parent.resolve() / Path(found).name] if found else []


def confirm_compiler(tools: HostTools, sandbox: Sandbox) -> None:
    """Raise unless a sandbox runs the g++ that built the runtime, and not the next on PATH."""
    if not tools.prefixes:
        return
    compiler = tools.programs[0]
    script = """echo '#include <cstddef>' | "$0" -fsyntax-only -x c++ - && "$0" --version"""
    done = sandbox.run(["sh", "-c", script, str(compiler)], BUILD_LIMITS)
    version = sandbox.toolchain.compiler.rpartition(" ")[2].encode()
    if not (done.succeeded and version in done.stdout):
        said = clip((done.stderr or done.stdout).strip().partition(b"\n")[0], 200)
        raise GraderFault(f"the local sandbox cannot run {compiler}: {said}", _UNSEEN)


def prepare_runtime(tools: HostTools, cache: Path, notify: Notify) -> Path:
    """Return an up-to-date runtime, whose folder name identifies it and the toolchain."""
    key = digest(definition(RUNTIME_SOURCES), signatures(tools.programs))
    runtimes = cache / "runtimes"
    for runtime in runtimes.glob(f"{key}-*"):
        if runtime.name == f"{key}-{_stamp(runtime)}" and _is_whole(runtime):
            return runtime
        shutil.rmtree(runtime, ignore_errors=True)
    notify("Preparing the compiler. This takes a few seconds, once.")
    try:
        return _build(tools, runtimes, key)
    except (OSError, GraderFault):  # the home folder may be read-only, or over its quota
        try:
            runtimes = Path(tempfile.mkdtemp(prefix="grader-"))
            atexit.register(shutil.rmtree, runtimes, ignore_errors=True)
            return _build(tools, runtimes, key)
        except OSError as error:
            raise GraderFault(f"could not prepare the compiler: {error}") from None


def precompile(tools: HostTools, runtime: Path, standard: str) -> None:
    """Add <iostream> for one standard to a runtime, if it can be. Its absence costs only time."""
    names = [f"{kind}{standard}.h.gch" for kind in ("", "sanitized-")]
    if not all((runtime / name).exists() for name in names):
        _make(tools, runtime, *names)


def _make(tools: HostTools, runtime: Path, *goals: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        ["make", "-s", "-j2", "PRECOMPILED=", *goals],
        cwd=runtime,
        env={**tools.environment, "LC_ALL": "C", "TMPDIR": str(runtime)},
        umask=0o022,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )


def _build(tools: HostTools, runtimes: Path, key: str) -> Path:
    runtimes.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=runtimes) as parent:
        draft = Path(parent, "runtime")
        draft.mkdir()
        draft.chmod(0o755)
        for source in (FOLDER.parent / RUNTIME_SOURCES).iterdir():
            shutil.copyfile(source, draft / source.name)
        made = _make(tools, draft)
        if made.returncode or b"No space left" in made.stderr or b"quota" in made.stderr:
            first = made.stderr.strip().partition(b"\n")[0]
            raise GraderFault(f"g++ does not work here: {clip(first, 200)}", _INSTALL)
        (draft / "contents.txt").write_text(_contents(draft))
        runtime = runtimes / f"{key}-{_stamp(draft)}"
        try:
            draft.rename(runtime)
        except OSError:
            if not runtime.is_dir():  # or else another run has just built the same runtime
                raise
    return runtime


def _stamp(runtime: Path) -> str:
    try:
        words = os.fsdecode((runtime / "inputs.txt").read_bytes()).split()
    except OSError:
        return ""
    return digest(signatures([word for word in words if word.startswith("/")]))


def _contents(runtime: Path) -> str:
    made = [
        runtime / "toolchain.txt",
        *sorted(runtime.glob("*.so")),
        *sorted(runtime.glob("locales/*/*")),
    ]
    return digest([(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in made])


def _is_whole(runtime: Path) -> bool:
    try:
        return (runtime / "contents.txt").read_bytes() == _contents(runtime).encode()
    except OSError:
        return False
