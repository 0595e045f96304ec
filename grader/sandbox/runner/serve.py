"""Serve one session after another, and leave nothing of one to the next."""

from __future__ import annotations

import os

from . import RUNTIME, channel, folder, kernel, links, namespaces, traces, tree, watch
from .kernel import signal
from .opens import Opens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protocol import Report, Setup, Step

PROGRAM_BYTES = 128 << 20
PROGRAM_HEAD_BYTES = 4096
FETCHED_BYTES = 2 << 20
MOST_WRITTEN = 5
_WENT_WELL = 42
THREAD_STARTERS = (b"pthread_create", b"_M_start_thread", b"thrd_create", b"GOMP_parallel")


def main() -> None:
    try:
        while _session(channel.receive()):  # type: ignore[arg-type]
            channel.send({})
    except channel.Hangup:
        pass
    except Exception as error:
        channel.send(str(error) or type(error).__name__)
    os._exit(0)


def _session(setup: Setup) -> bool:
    """Serve one session, and say whether it has left so little that another may follow."""
    os.umask(0o022)
    if setup["show"] is None:
        _serve(setup)
        return os.getpid() == 1 and traces.none_left(setup["user"])
    if os.fork():
        return os.wait()[1] == _WENT_WELL << 8
    namespaces.enter(setup)
    setup["user"], setup["runtime"] = None, RUNTIME
    _serve(setup)
    os._exit(_WENT_WELL)


def _serve(setup: Setup) -> None:
    child_ended, wake = _shield()
    temporary = os.getpid() != 1  # otherwise it is a tmpfs, which ends with us
    if temporary:
        os.mkdir(setup["scratch"], 0o700)
        if setup["user"]:
            os.chown(setup["scratch"], setup["user"], setup["user"])
    scratch = os.open(setup["scratch"], os.O_RDONLY)
    mode = os.fstat(scratch).st_mode
    os.chdir(scratch)
    kept: dict[str, bytes] = {}
    trees: dict[str, tuple[tree.Tree, tree.Edits]] = {}
    try:
        step: Step
        while step := channel.receive():  # type: ignore[assignment]
            report = _perform(step, setup, kept, trees, child_ended)
            if temporary and report["status"] and step["keep"] and folder.disk_is_full():
                raise OSError(f"no space is left in {setup['scratch']}")
            channel.send(report)
            folder.reclaim(scratch, mode)
            os.chdir(scratch)
            folder.empty()
    finally:
        if temporary:
            os.chdir(scratch)
            folder.empty()
            os.rmdir(setup["scratch"])
    signal.set_wakeup_fd(-1)
    for descriptor in (scratch, child_ended, wake):
        os.close(descriptor)


def _shield() -> tuple[int, int]:
    """Put the runner beyond a command's reach, and return a pipe that SIGCHLD writes to.

    Process 1 receives no signal from its namespace unless it has a handler, and a process that
    is not dumpable keeps its memory and descriptors closed even to its own uid.
    """
    kernel.prctl(kernel.SET_DUMPABLE, 0)
    kernel.prctl(kernel.SET_CHILD_SUBREAPER, 1)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in range(1, 32):  # commands would inherit what `nohup` or `&` made us ignore
        if number not in (signal.SIGKILL, signal.SIGSTOP, signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda number, frame: None)
    return reader, writer


def _perform(
    step: Step,
    setup: Setup,
    kept: dict[str, bytes],
    trees: dict[str, tuple[tree.Tree, tree.Edits]],
    child_ended: int,
) -> Report:
    links.descend(step["depth"], setup["user"])
    products, edits = trees[step["beside"]] if step["beside"] else ({}, {})
    for name, data in step["files"].items():
        if name in edits and data == edits[name][0]:  # a case may bring its own
            data = edits[name][1]
        folder.put(name, data, folder.mode_for(name, data), setup["user"])
    for name, kept_as in step["restore"].items():
        if kept_as not in kept:
            with open(os.path.join(setup["runtime"], kept_as), "rb") as stream:
                kept[kept_as] = stream.read()
        folder.put(name, kept[kept_as], 0o755, setup["user"])
    tree.put_back(products, setup["user"])
    for home in step["linked"]:
        links.link_from_top(home, {*step["restore"], *step["fetch"]})
    links.link_from_above(step["depth"], step["fetch"])
    opens = Opens(step["watched"])
    report = watch.run(step, setup, child_ended)
    report["opened"] = opens.close()
    owner = setup["user"] or os.geteuid()
    if step["keep"] and report["ending"] == "exited" and report["status"] == 0:
        name, kept_as = step["keep"]
        program = folder.fetch(name, owner, PROGRAM_BYTES)
        if program is not None:
            kept[kept_as] = program
            made = tree.made({name, *step["files"]}, owner, PROGRAM_BYTES)
            trees[kept_as] = made, tree.edited(step["files"], owner, PROGRAM_BYTES)
            report["program_head"] = program[:PROGRAM_HEAD_BYTES]
            report["threaded"] = any(word in program for word in THREAD_STARTERS)
    ours = {*step["files"], *step["restore"], *step["fetch"], *products}
    report["written"] = sorted(folder.with_content() - ours)[:MOST_WRITTEN]
    for name in step["fetch"]:
        fetched = folder.fetch(name, owner, max(FETCHED_BYTES, step["output_bytes"] + 1))
        if fetched is not None:
            report["fetched"][name] = fetched
        elif kind := folder.kind_of(name):
            report["unfetched"][name] = kind
    return report
