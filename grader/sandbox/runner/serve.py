"""Serve one session after another, and leave nothing of one to the next."""

from __future__ import annotations

import os
import stat

from . import (
    RUNTIME,
    account,
    channel,
    folder,
    kernel,
    links,
    namespaces,
    seccomp,
    traces,
    tree,
    watch,
)
from .kernel import signal
from .machine import Machine
from .opens import Opens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .protocol import Observing, Report, Setup, Step

    Kept = dict[str, bytes]
    Trees = dict[str, tuple[tree.Tree, tree.Edits]]

PROGRAM_BYTES = 128 << 20
PROGRAM_HEAD_BYTES = 4096
FETCHED_BYTES = 2 << 20
FOLDER_BYTES = 16 << 20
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
    if os.getpid() == 1:  # in a container, whose /etc is a copy of its own
        user = setup["user"] or 0
        for name, text in account.etc_files(user, user, setup["home"]).items():
            kernel.try_write(f"/etc/{name}", text)  # an engine may supply its own hosts
        _serve(setup, Machine(setup, True))
        return traces.none_left(user)
    if setup["show"] is None:
        _serve_on_host(setup)
        return False
    if os.fork():
        return os.wait()[1] == _WENT_WELL << 8
    namespaces.enter(setup)
    setup["user"], setup["runtime"] = None, RUNTIME
    _serve(setup, Machine(setup, True))
    os._exit(_WENT_WELL)


def _serve_on_host(setup: Setup) -> None:
    """Serve the one session of `none`, in temporary folders."""
    own = (setup["scratch"], setup["home"])
    try:
        for path in own:
            os.mkdir(path, 0o700)
            if setup["user"]:
                os.chown(path, setup["user"], setup["user"])
        queues = namespaces.enter_partly(setup)
        _serve(setup, Machine(setup, True, queues) if queues else Machine(setup, False))
    finally:
        for path in filter(os.path.exists, own):
            folder.remove(path)


def _serve(setup: Setup, machine: Machine) -> None:
    child_ended, wake = _shield()
    folders = [os.open(path, os.O_RDONLY) for path in (setup["home"], setup["scratch"])]
    modes = {each: stat.S_IMODE(os.fstat(each).st_mode) for each in folders}
    os.chdir(setup["scratch"])
    kept: Kept = {}
    trees: Trees = {}

    def perform(step: Step, observing: Observing) -> tuple[Report, bool]:
        """Do a step, and clear up after it. The flag is that of `watch.run`."""
        machine.begin()
        try:
            products = _set_out(step, setup, kept, trees)
            opens = Opens(step["watched"], tuple(step["restore"]))
            report, unsure = watch.run(step, setup, machine, child_ended, observing)
            report["opened"] = opens.close()
            _take_in(step, setup, report, products, kept, trees)
            if os.getpid() != 1 and report["status"] and step["keep"] and folder.is_full("."):
                raise OSError(f"no space is left in {setup['scratch']}")
        finally:
            machine.clear()
        for descriptor, mode in modes.items():  # the working folder comes last
            folder.reclaim(descriptor, mode)
            os.chdir(descriptor)
            folder.empty()
        return report, unsure

    step: Step
    while step := channel.receive():  # type: ignore[assignment]
        report, unsure = perform(step, None)
        # Observing holds up each fork, which a signal could then interrupt, so it gets its own run.
        # Tracing also slows each start, which could hide a peak of processes, so that comes last.
        if step["graded"] and unsure:
            _add_refusals(report, perform(step, "calls")[0])
        if step["graded"] and _may_hide_a_refusal(step, report, kept, trees):
            _add_refusals(report, perform(step, "descendants")[0])
        channel.send(report)
    signal.set_wakeup_fd(-1)
    for descriptor in (*folders, child_ended, wake):
        os.close(descriptor)


def _add_refusals(report: Report, again: Report) -> None:
    found = set(again["refused"])
    if report["refused"]:  # a call that has been named is not listed again as unknown
        found.discard("call")
    report["refused"] = sorted(found.union(report["refused"]))


def _may_hide_a_refusal(step: Step, report: Report, kept: Kept, trees: Trees) -> bool:
    """Say whether a built program may make calls that go unheard, as any tool of a shell may."""
    if report["refused"] or report["ending"] in ("cpu", "output", "starved"):
        return False
    programs = {f"./{path}": kept[name] for path, name in step["restore"].items() if name in trees}
    is_shell = bool(programs) and step["command"][0] not in programs
    return is_shell or any(map(seccomp.may_go_unheard, programs.values()))


def _shield() -> tuple[int, int]:
    """Put the runner beyond a command's reach, and return a pipe that SIGCHLD writes to.

    Process 1 receives no signal from its namespace unless it has a handler, and a process that
    is not dumpable keeps its memory and descriptors closed even to its own uid. `spawn` lifts that
    for a moment, while no command is alive.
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


def _set_out(step: Step, setup: Setup, kept: Kept, trees: Trees) -> tree.Tree:
    """Fill the working folder for a step, and return what came from an earlier build."""
    links.descend(step["depth"], setup["user"])
    products, edits = trees[step["beside"]] if step["beside"] else ({}, {})
    executable = set(step["executable"])
    for name, data in step["files"].items():
        if name in edits and data == edits[name][0]:  # a case may bring its own
            data = edits[name][1]
        mode = 0o755 if name in executable else folder.mode_for(name, data)
        folder.put(name, data, mode, setup["user"])
    for name, kept_as in step["restore"].items():
        if kept_as not in kept:
            with open(os.path.join(setup["runtime"], kept_as), "rb") as stream:
                kept[kept_as] = stream.read()
        folder.put(name, kept[kept_as], 0o755, setup["user"])
    for kept_as in filter(trees.__contains__, step["restore"].values()):
        products = {**trees[kept_as][0], **products}
    tree.put_back(products, setup["user"])
    for home in step["linked"]:
        links.link_from_top(home, {*step["restore"], *step["fetch"]})
    links.link_from_above(step["depth"], step["fetch"])
    return products


def _take_in(
    step: Step, setup: Setup, report: Report, products: tree.Tree, kept: Kept, trees: Trees
) -> None:
    """Keep the program that a step has built, and add the files that it left to its report."""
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
    most_bytes = max(FETCHED_BYTES, step["output_bytes"] + 1)
    for name in step["fetch"]:
        if name.endswith("/"):
            report["fetched"].update(folder.fetch_all(name, owner, FOLDER_BYTES))
        elif (fetched := folder.fetch(name, owner, most_bytes)) is not None:
            report["fetched"][name] = fetched
        elif kind := folder.kind_of(name):
            report["unfetched"][name] = kind
