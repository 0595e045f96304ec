"""Every sandbox is an ordinary machine to a program, and names what it refuses."""

import contextlib
import fcntl
import os
import socket
from dataclasses import replace

import pytest

from grader.sandbox.base import SessionLimits
from grader.sandbox.limits import ALL_ADDRESSES, BUILD_LIMITS, MIB, RUN_LIMITS
from grader.sandbox.steps import step
from tests.sandbox.misbehaving import SYSTEMS

HEADERS = (
    SYSTEMS[: SYSTEMS.index("#define EXPECT")]
    + "#include <arpa/inet.h>\n#include <sys/resource.h>\n"
)
FEW = replace(RUN_LIMITS, processes=8)
INTERFACE_ADDRESS = 0x8915


@pytest.fixture(scope="module", params=["docker", "local", "none"])
def machine(request, open_real):
    open_real("local")  # without namespaces, `none` has less to give
    return open_real(request.param)


@contextlib.contextmanager
def built(sandbox, source):
    """Build a C program, and yield a function that runs it as a graded run would."""
    with sandbox.session(SessionLimits(BUILD_LIMITS.memory_bytes, RUN_LIMITS.processes)) as session:
        command = ["gcc", "-w", "-pthread", "main.c", "-lrt", "-o", "main"]
        build = step(command, sandbox.toolchain, BUILD_LIMITS)
        done = session.execute(
            build | {"files": {"main.c": source.encode()}, "keep": ("main", "it")}
        )
        assert done.succeeded, done.stderr.decode()

        def run(limits=RUN_LIMITS, **more):
            graded = {"restore": {"main": "it"}, "graded": True, "reserve_bytes": ALL_ADDRESSES}
            return session.execute(step(["./main"], sandbox.toolchain, limits) | graded | more)

        yield run


def once(sandbox, body, limits=RUN_LIMITS, **more):
    with built(sandbox, f"{HEADERS}int main(void) {{ {body} }}\n") as run:
        return run(limits, **more)


def test_coursework_works_and_finds_nothing_of_the_run_before(machine):
    if machine.name == "none" and os.geteuid():
        pytest.skip("what one's own programs leave in /tmp stays there")
    with built(machine, SYSTEMS) as run:
        assert [(done.stdout, done.refused) for done in (run(), run())] == [(b"done\n", [])] * 2


def test_var_tmp_can_be_written_and_is_emptied_after_each_run(sandbox):
    body = (
        'return open("/var/tmp/notes", O_CREAT | O_EXCL, 0600) < 0 || chmod("/var/tmp/notes", 0);'
    )
    with built(sandbox, f"{HEADERS}int main(void) {{ {body} }}\n") as run:
        assert [run().status, run().status] == [0, 0]


@pytest.fixture
def host_server():
    """Yield a server of ours at an address of this machine that is not on its loopback."""
    with socket.socket() as server:
        for _, name in socket.if_nameindex()[1:]:
            with contextlib.suppress(OSError):
                found = fcntl.ioctl(server, INTERFACE_ADDRESS, name.encode().ljust(40, b"\0"))
                server.bind((socket.inet_ntoa(found[20:24]), 0))
                break
        else:
            pytest.skip("this machine has only a loopback")
        server.listen()
        yield server


def test_the_outside_network_is_refused_and_named(machine, host_server):
    address, port = host_server.getsockname()
    body = f"""struct sockaddr_in to = {{AF_INET, htons({port}), inet_addr("{address}")}};
        return !connect(socket(AF_INET, SOCK_STREAM, 0), &to, sizeof to);"""
    done = once(machine, body)
    assert (done.succeeded, done.refused) == (True, ["network"])


@pytest.mark.parametrize(
    ("body", "refused"),
    [
        (
            'struct addrinfo *to; return !getaddrinfo("elsewhere.invalid", "http", 0, &to);',
            "network",
        ),
        ("return socket(AF_PACKET, SOCK_DGRAM, 0) >= 0;", "socket"),
        ("if (!fork()) return nice(5); wait(0);", "setpriority"),
        (
            'system("cd; for n in 1 2 3; do head -c 15M /dev/zero > $n; done");',
            "space",
        ),
        (
            'system("cd /var/tmp; for n in 1 2 3; do head -c 15M /dev/zero > $n; done");',
            "space",
        ),
    ],
)
def test_a_refusal_is_named(body, refused, sandbox):
    done = once(sandbox, body)
    assert (done.succeeded, done.refused) == (True, [refused])


@pytest.mark.parametrize(
    ("call", "refusals"),
    [
        ("unshare(1 << 28)", 1),
        ("clone(getpid, malloc(9999) + 9999, 1 << 28, 0)", 1),
        ("({ if (!fork()) _exit(unshare(1 << 28)); wait(0); -1; })", 1),
        ("({ if (!fork()) raise(SIGTERM), unshare(1 << 28); wait(0); -1; })", 0),
        ("syscall(-1)", 0),
    ],
)
def test_a_call_that_docker_refuses_first_is_noted_too(call, refusals, sandbox):
    done = once(sandbox, f'printf("%d", (int){call});')
    assert (done.succeeded, done.stdout, len(done.refused)) == (True, b"-1", refusals)


@pytest.mark.parametrize(
    ("limit", "asked", "refused"),
    [
        ("RLIMIT_STACK", "now.rlim_cur = 64 << 20", ["setrlimit"]),
        ("RLIMIT_NOFILE", "now.rlim_max = RLIM_INFINITY", ["setrlimit"]),
        ("RLIMIT_STACK", "now.rlim_cur = now.rlim_max", []),
        ("RLIMIT_NOFILE", "now.rlim_cur = 20", []),
    ],
)
def test_only_raising_a_limit_is_refused_and_named(limit, asked, refused, machine):
    body = (
        f"struct rlimit now; getrlimit({limit}, &now); {asked}; return !!setrlimit({limit}, &now);"
    )
    done = once(machine, body)
    assert (done.status, done.refused) == (len(refused), refused)


@pytest.mark.parametrize(
    ("body", "printed", "refused"),
    [
        ("while (!pthread_create(&one, 0, pause, 0)) made++;", b"7", ["processes"]),
        (
            "while (one = fork()) if (one == -1) break; else made++; if (!one) pause();",
            b"7",
            ["processes"],
        ),
        ("for (; made < 50; made++) if (fork()) wait(0); else _exit(0);", b"50", []),
    ],
)
def test_the_limit_on_processes_is_named_only_if_it_was_reached(body, printed, refused, sandbox):
    done = once(sandbox, f'int made = 0; pthread_t one; {body} printf("%d", made);', FEW)
    assert (done.stdout, done.refused) == (printed, refused)


def test_a_run_that_is_repeated_under_tracing_keeps_to_its_limits(sandbox):
    body = """syscall(-1), signal(SIGUSR1, SIG_IGN);
        if (!fork()) {
            for (int n = 0; n < 5; n++) fork();
            for (;;) raise(SIGUSR1);
        }
        pause();"""
    done = once(sandbox, body, replace(RUN_LIMITS, wall_seconds=1))
    assert (done.ending, done.refused) == ("wall", [])


def test_threads_that_were_never_joined_count_towards_the_limit(local):
    body = "pthread_t one; while (!pthread_create(&one, 0, getpid, 0)) usleep(2000);"
    assert once(local, body, FEW, reserve_bytes=64 * MIB).refused == ["processes"]


def test_shared_memory_counts_even_when_it_is_not_attached(sandbox):
    body = """for (int n = 0; n < 6; n++) {
            char *block = shmat(shmget(IPC_PRIVATE, 8 << 20, 0600), 0, 0);
            shmdt(memset(block, 1, 8 << 20));
        }
        pause();"""
    assert once(sandbox, body, replace(RUN_LIMITS, memory_bytes=32 * MIB)).ending == "memory"


def test_children_print_as_to_a_file_and_a_crash_loses_no_line(machine):
    body = 'system("ls box"); puts("last"); abort();'
    done = once(machine, body, files={"box/a": b"", "box/b": b""}, streams="terminal")
    assert done.stdout == b"a\nb\nlast\n"


def test_only_input_from_a_file_can_be_rewound(machine):
    body = """long count = 0; getchar(); rewind(stdin); fflush(stdin);
        while (getchar() != EOF) count++;
        printf("%ld", count);"""
    with built(machine, f"{HEADERS}int main(void) {{ {body} }}\n") as run:
        counts = [run(stdin=b"x" * 300_000, typed=typed).stdout for typed in (True, False)]
    assert counts == [b"299999", b"300000"]
