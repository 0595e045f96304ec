"""One runner serves student after student, and nothing of one reaches the next."""

import copy
import os

import pytest

from grader.errors import GraderFault
from grader.sandbox.base import SessionLimits
from grader.sandbox.limits import BUILD_LIMITS
from grader.sandbox.steps import step

LIMITS = SessionLimits(BUILD_LIMITS.memory_bytes, BUILD_LIMITS.processes, "read")
# Each way of leaving a word behind, and of looking for it. All print what they find.
MESSENGER = rb"""
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <mqueue.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>
int main(int leaving, char **) {
    int make = --leaving ? IPC_CREAT | 0666 : 0;
    sockaddr_un name = {AF_UNIX, "\0word"};
    int plugs[2];
    socketpair(AF_UNIX, SOCK_DGRAM, 0, plugs);
    if (leaving) {
        system("for in in $(cut -d' ' -f2 /proc/mounts) /tmp /var/tmp /dev/shm; do"
               " echo > $in/word; mkdir $in/word.d; done 2> /dev/null; chmod 0 word.d");
        setxattr("/tmp", "user.word", "x", 1, 0);
        mq_open("/word", O_CREAT | O_RDWR, 0666, 0);
        syscall(SYS_add_key, "user", "word", "x", 1, -3);
        bind(plugs[0], (sockaddr *)&name, sizeof name);
        if (!fork()) setsid(), execlp("sleep", "word", "60", NULL);
        chmod("/tmp", 0700);
    }
    system("find /tmp /var/tmp /dev /etc $HOME -name 'word*';"
           "grep -la '^word' /proc/[0-9]*/cmdline");
    if (getxattr("/tmp", "user.word", 0, 0) >= 0) puts("attribute");
    if (mq_open("/word", O_RDONLY) >= 0) puts("queue");
    if (shmget(8, 8, make) >= 0 || semget(8, 1, make) >= 0 || msgget(8, make) >= 0) puts("ipc");
    if (syscall(SYS_request_key, "user", "word", 0, 0) >= 0) puts("key");
    if (!connect(plugs[1], (sockaddr *)&name, sizeof name)) puts("socket");
}
"""


@pytest.fixture
def launches(sandbox, monkeypatch):
    launched, launch = [], type(sandbox)._launch

    def counted(self, limits):
        launched.append(limits)
        return launch(self, limits)

    monkeypatch.setattr(type(sandbox), "_launch", counted)
    with sandbox.reusing():
        yield launched


def alone(sandbox, script, **more):
    """Run a script in a session of its own, and return what it printed."""
    with sandbox.session(LIMITS) as session:
        done = session.execute(step(["sh", "-c", script], sandbox.toolchain, BUILD_LIMITS) | more)
    assert done.succeeded, done
    return done.stdout.decode()


def test_no_file_process_or_kernel_object_is_left_for_the_next(sandbox, launches):
    build, files = "g++ -w m.cpp -lrt -o m && ./m", {"m.cpp": MESSENGER}
    seen_by_itself = alone(sandbox, f"{build} leaving", files=files).split()
    assert {"/tmp/word", "/student/word", "/dev/shm/word", "queue", "ipc", "socket"} <= set(
        seen_by_itself
    )
    assert alone(sandbox, build, files=files) == ""
    assert len(launches) == 1


def test_the_next_sees_no_process_but_the_runner_and_its_own(sandbox, launches):
    alone(sandbox, "(setsid sleep 60 &); (trap '' TERM HUP; sleep 60) & :")
    assert len(alone(sandbox, "echo /proc/[0-9]*").split()) == 2
    assert len(launches) == 1


def test_each_has_a_user_of_its_own_with_no_capabilities(sandbox, launches):
    if sandbox.name == "local" and os.geteuid():
        pytest.skip("without root, each has a user namespace of its own instead")
    script = "id -u; id -G; grep -E '^Cap(Prm|Eff|Amb)' /proc/self/status | cut -f2"
    seen = [alone(sandbox, script).split() for _ in range(5)]
    assert len({user for user, *_ in seen} - {"0"}) == 5
    assert all(group == user and set("".join(caps)) == {"0"} for user, group, *caps in seen)
    assert len(launches) == 1


def test_a_program_that_was_kept_for_one_is_gone_for_the_next(sandbox, launches):
    alone(sandbox, "echo > program", keep=("program", "build"))
    with pytest.raises(GraderFault, match="No such file"):
        alone(sandbox, ":", restore={"program": "build"})
    assert len(launches) == 1


def test_one_that_uses_up_its_folder_leaves_the_next_all_of_it(sandbox, launches):
    space = "stat -f -c '%a %d' ."
    before = alone(sandbox, space)
    alone(
        sandbox,
        "for n in 1 2 3 4 5; do head -c 30M /dev/zero > $n; done; seq 5000 | xargs touch; :",
    )
    assert alone(sandbox, space) == before
    assert len(launches) == 1


def test_a_container_with_another_place_to_write_is_not_used_after_that(open_real):
    sandbox = copy.copy(open_real("docker"))
    given = {"Type": "tmpfs", "Target": "/given"}
    sandbox._mounts = [*sandbox._mounts, given]  # as a base image may
    with sandbox.reusing():
        alone(sandbox, "echo > /given/word")
        assert alone(sandbox, "ls /given") == ""
