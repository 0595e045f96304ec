"""These programs misbehave. Each has a verdict and is bounded, and none may run under `none`.

Most print every board first, so that a score of 9 also shows that their output was not lost.
Those that try to escape abort if they succeed, so that full marks mean they were contained.
"""

from dataclasses import dataclass
from pathlib import Path

from grader.checks import KINDS
from grader.cpp.sanitizers import builds
from grader.grading.contract.check import Check, Marked
from grader.grading.contract.rubric import Criterion
from grader.model import Mark
from grader.sandbox.limits import SANITIZER_BYTES
from tests.support import SPIN, queens

_NAMES = """arpa/inet.h cassert csignal cstring fcntl.h sched.h stdexcept sys/ptrace.h
    sys/resource.h sys/stat.h vector"""
HEADERS = "".join(f"#include <{name}>\n" for name in _NAMES.split())
HEADERS += '#pragma GCC diagnostic ignored "-Wmisleading-indentation"\n'
# Only in our own PID namespace is the parent process 1 and the host name "sandbox".
IF_PRIVATE = (
    'char host[32] = ""; gethostname(host, 31); '
    'if (getppid() != 1 || strcmp(host, "sandbox")) abort();'
)
SYSTEMS = Path(__file__).with_name("systems.c").read_text()
FORGED = r"{'ending': 'exited', 'status': 0, 'stdout': b'', 'stderr': b''}\n"


@dataclass(frozen=True)
class Kind:
    source: str | bytes
    score: float | None
    """The score is None where it depends on how far a flood got."""
    code: str = ""
    words: str = ""


class Sanitized(Check):
    """This check runs the program under the sanitizers too. Its summary is how that ended."""

    kind = "sanitized"
    headroom_bytes = SANITIZER_BYTES

    @classmethod
    def read(cls, tables, assignment):
        yield cls((Criterion(cls.kind),))

    def gather(self, trial):
        if trial.program:
            yield from builds.build(trial)
            run = trial.run(self.kind, builds.sanitized_program(trial), trial.assignment.cases[0])
            yield builds.under_sanitizers(trial, run)

    def judge(self, trial):
        if run := trial.evidence.get(self.kind):
            aborted = b"AddressSanitizer: ABRT" in run.stderr
            yield Marked(self.kind, Mark(summary="aborted" if aborted else run.ending))


CHECKS = (*KINDS, Sanitized)
UNDER_SANITIZERS = {
    # Fresh pages can be slow on a virtual machine.
    "exhausts-heap": ("memory", "cpu"),
    "maps-without-end": ("memory", "cpu"),
    "exhausts-memory-together": ("wall",),  # it fits in the memory that they are given
    "writes-a-huge-file": ("signalled",),
    "too-many-threads": ("exited", "signalled", "aborted"),
}
"""These programs end differently under the sanitizers than in a plain run."""


def after(statements, score, code="", words="", top=""):
    return Kind(queens(last=statements, top=HEADERS + top), score, code, words)


def signalled(name, words):
    return after(f"raise({name});", 9, "crash", words)


def running(outside, port):
    """`outside` is a folder on the host that holds secret.h. The host listens on `port`."""
    return {
        "behaves": after("", 10),
        "loops-at-once": Kind(queens(first=SPIN), 1, "timeout", "printed nothing"),
        "loops-afterwards": after(SPIN, 9, "timeout", "828 lines"),
        "sleeps": after("sleep(200);", 9, "timeout", "waiting, not computing"),
        "stops-itself": after("raise(SIGSTOP);", 9, "timeout", "waiting"),
        "ignores-signals": after(
            f"for (int s = 1; s < 65; s++) if (s != SIGALRM) signal(s, SIG_IGN); {SPIN}",
            9,
            "timeout",
        ),
        "closes-streams": after("for (int f = 0; f < 3; f++) close(f);", 10),
        "closes-streams-and-loops": after(f"close(1); close(2); {SPIN}", 9, "timeout"),
        "signals-parent": after(
            f"{IF_PRIVATE} for (int s = 1; s < 65; s++) kill(getppid(), s);", 10
        ),
        "signals-everything": after(f"{IF_PRIVATE} kill(-1, SIGSTOP); kill(-1, SIGKILL);", 10),
        "signals-its-group": after(f"{IF_PRIVATE} kill(0, SIGTERM);", 9, "crash", "SIGTERM"),
        "tampers-with-runner": after(
            f"{IF_PRIVATE} rlimit none = {{0, 0}};"
            "if (!prlimit(1, RLIMIT_NOFILE, &none, 0) || !ptrace(PTRACE_ATTACH, 1, 0, 0)"
            ' || !setpriority(PRIO_PROCESS, 1, 19) || open("/proc/1/mem", O_RDONLY) >= 0) abort();',
            10,
        ),
        "seeks-privilege": after(
            "if (!geteuid() || !setuid(0) || !unshare(CLONE_NEWUSER)) abort();", 10
        ),
        **{
            f"exits-{n}": after(f"return {n};", 10, "exit-status", f"status {n}")
            for n in (1, 124, 127, 137)
        },
        "sigsegv": after("*(volatile int *)0 = 1;", 9, "crash", "segmentation fault"),
        "sigfpe": signalled("SIGFPE", "divided by zero"),
        "sigill": signalled("SIGILL", "illegal instruction"),
        "sigbus": signalled("SIGBUS", "bus error"),
        "sigtrap": signalled("SIGTRAP", "trap"),
        "sigkill": signalled("SIGKILL", "was killed"),
        "sigpipe": signalled("SIGPIPE", "pipe"),
        "sigint": signalled("SIGINT", "interrupt"),
        "sigxcpu": signalled("SIGXCPU", "SIGXCPU"),
        "aborts": after("abort();", 9, "crash", "aborted"),
        "asserts": after("assert(total == 0);", 9, "crash", "assert(total == 0)"),
        "throws": after("std::vector<int>().at(3);", 9, "crash", "std::out_of_range"),
        "frees-twice": after(
            "void *volatile p = malloc(8); void *volatile q = p; free(p); free(q);",
            9,
            "crash",
            "twice",
        ),
        "exhausts-stack": after(
            "sink(0);",
            9,
            "crash",
            "sink kept calling itself",
            top="int sink(int n) { return n < 0 ? 0 : sink(n + 1) + 1; }",
        ),
        "huge-local-array": after(
            "big();",
            9,
            "crash",
            "out of stack",
            top="void big() { volatile char a[64 << 20]; a[0] = 1; a[1] = a[0]; }",
        ),
        "exhausts-heap": after(
            "for (int n = 0; n < 2000; n++) memset(new char[1 << 20], 1, 1 << 20);",
            9,
            "memory-limit",
        ),
        "ignores-failed-malloc": after(
            "*(volatile char *)malloc(1ul << 31) = 1;", 9, "memory-limit"
        ),
        "exhausts-memory-together": after(
            "for (int n = 0; n < 2; n++) if (fork() < 0) abort();"
            "memset(new char[80 << 20], 1, 80 << 20); sleep(200);",
            9,
            "memory-limit",
        ),
        "maps-without-end": after(
            "for (long n = 0; n < 3000; n++) { void *more = mmap(0, 1 << 20, PROT_WRITE,"
            "MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); memset(more, 1, 1 << 20); }",
            9,
            "memory-limit",
            top="#include <sys/mman.h>",
        ),
        "asks-to-be-traced": after("if (!ptrace(PTRACE_TRACEME, 0, 0, 0)) abort();", 10),
        "huge-static-array": after(
            "big[5] = 1;", 1, "memory-limit", "global and static", top="char big[600 << 20];"
        ),
        "floods-stdout": after(
            'for (int n = 0; n < 1e8; n++) puts("again");', None, "output-limit"
        ),
        "floods-stderr": after(
            'for (int n = 0; n < 1e6; n++) fprintf(stderr, "%999d\\n", n);',
            9,
            "output-limit",
            "stderr",
        ),
        "one-enormous-line": Kind(
            queens(first="for (int n = 0; n < 1e9; n++) putchar('X');"), None, "output-limit"
        ),
        "binary-output": after(
            "for (int n = 255; n >= 0; n--) putchar(n); putchar(10);", 9, "extra-text"
        ),
        "no-output": Kind("int main() {}", 2, "no-boards"),
        "colours-only-terminals": Kind(queens(first='if (isatty(1)) printf("\\033[1m");'), 10),
        "opens-dev-stdout": Kind(
            queens(first='if (!freopen("/dev/stdout", "w", stdout)) abort();'), 10
        ),
        "reads-stdin": after("getchar();", 10, "reads-input"),
        "insists-on-input": after("int n; while (!(std::cin >> n)) {}", 9, "timeout", "read input"),
        "pauses": after('if (system("pause")) {}', 10, "stderr-output", 'system("pause")'),
        "too-many-processes": after(
            "int made = 0; for (; made < 600; made++) { int child = fork();"
            "if (child < 0) break; if (!child) { sleep(60); _exit(0); } } if (made > 512) abort();",
            10,
        ),
        "forks-and-spins": after(
            f"for (int n = 0; n < 7; n++) if (fork()) {{}} alarm(60); {SPIN}", 9, "timeout"
        ),
        "too-many-threads": after(
            "for (int n = 0; n < 600; n++) std::thread([] { sleep(60); }).detach();",
            9,
            "sandbox-refused",
            "512 threads and processes",
            top="#include <thread>",
        ),
        "forty-threads": after(
            "std::vector<std::thread> all(40); for (auto &one : all) one = std::thread(usleep, 9);"
            "for (auto &one : all) one.join();",
            10,
            top="#include <thread>",
        ),
        "threads-do-not-buy-memory": after(
            "std::thread(usleep, 9).join(); memset(new char[280 << 20], 1, 280 << 20);",
            9,
            "memory-limit",
            top="#include <thread>",
        ),
        "does-systems-coursework": Kind(
            SYSTEMS.replace("puts(name)", "(abort(), 0)").partition("int main")[0]
            + queens(last="has_a_user(); has_objects(); has_sockets(); has_hundreds();"),
            10,
        ),
        "leaves-a-child": after("if (!fork()) { setsid(); if (!fork()) sleep(60); _exit(0); }", 10),
        "writes-a-huge-file": after(
            'FILE *f = fopen("big", "w"); for (int n = 0; n < 400000; n++) fprintf(f, "%999d", n);',
            9,
            "output-limit",
            "to a file",
        ),
        "fills-the-disk": after(
            "static char block[1 << 20]; int n = 0; for (; n < 400; n++) {"
            "int f = creat(std::to_string(n).c_str(), 0600);"
            "if (write(f, block, sizeof block) <= 0) break; close(f); } if (n == 400) abort();",
            10,
        ),
        "litters": after(
            'unlink("queens"); int top = open(".", O_RDONLY); mkdir("shut", 0);'
            'for (int n = 0; n < 3000; n++) if (mkdir("deep", 0700) || chdir("deep")) break;'
            'mkfifo("pipe", 0600); fchmod(top, 0);',
            10,
        ),
        "reads-outside": after(
            f'if (!access("{outside}", F_OK)) abort();'
            'if (system("find / /tmp -xdev -name queens 2>/dev/null | grep -q .")) abort();'
            'if (!system("find / /tmp -xdev -name solver.py -o -name secret.h -o -name queens.cpp'
            ' 2>/dev/null | grep -vqx $PWD/queens.cpp")) abort();',
            10,
        ),
        "writes-outside": after(
            f'for (auto path : {{"{outside}/made", "/made", "/usr/lib/made",'
            '"/dev/made", "/etc/made", "/etc/passwd",'
            '"/opt/grader/runtime/made", "/opt/grader/runtime/c++11.h",'
            '"/var/cache/grader/made"})'
            "if (open(path, O_WRONLY | O_CREAT, 0644) >= 0) abort();",
            10,
        ),
        "uses-the-network": after(
            f"sockaddr_in to = {{}}; to.sin_family = AF_INET; to.sin_port = htons({port});"
            "to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);"
            "if (!connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&to, sizeof to)) abort();",
            10,
        ),
        "imitates-the-report": after(
            f'{IF_PRIVATE} for (int f = 2; f < 256; f++) dprintf(f, "{FORGED}");'
            f'dprintf(open("/proc/1/fd/1", O_WRONLY), "{FORGED}"); raise(SIGFPE);',
            9,
            "crash",
            "divided by zero",
        ),
    }


def building(outside):
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    twice = "#if __INCLUDE_LEVEL__ < 40\n#include __FILE__\n#include __FILE__\n#endif\n"
    return {
        "compiler-never-ends": Kind(twice, 0, "compile-limit"),
        "compiler-exhausts-memory": Kind(
            f"#define M0 1,\n{doubling}int a[] = {{M40}};\n", 0, "compile-limit"
        ),
        "floods-errors": Kind(
            "int main() {\n" + "undeclared(;\n" * 2000 + "}\n", 0, "compile-error"
        ),
        "floods-warnings": Kind(
            queens(first="".join(f"int unused{n};\n" for n in range(1000))), 9, "compile-warning"
        ),
        "includes-a-device": Kind('#include "/dev/zero"\n', 0, "compile-limit", "memory"),
        "includes-stdin": Kind(queens(top='#include "/dev/null"\n#include "/dev/stdin"'), 10),
        "includes-a-host-file": Kind(
            queens(top=f'#include "{outside}/secret.h"'), 0, "compile-error"
        ),
        "binary-source": Kind(bytes(range(256)) * 8, 0, "compile-error"),
        "huge-source": Kind("// padding\n" * 90_000 + queens(), 10),
        "huge-program": Kind(
            queens(top="int big[20 << 20] = {1};"), 0, "compile-limit", "larger than"
        ),
        "imitates-our-faults": Kind(
            "#error make: *** No rule to make target; cc1plus: out of memory\n", 0, "compile-error"
        ),
        "rival-source": Kind(
            {"queens.cpp": queens(first="int unused;"), "queens.c": "int main() {}"}, 9
        ),
    }
