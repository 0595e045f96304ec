"""Nothing that we load or link beside a program reaches what it defines under a library's name."""

import re
import shutil
import subprocess

import pytest

from grader.assignment.load import load_assignment
from grader.reports.feedback import result_text
from tests.support import ROOT, grade, write_class

RUNTIME = ROOT / "grader/cpp/runtime"
MEMORY = '[criteria.clean]\ncheck = "memory"\npoints = 2\n'
# It needs no function with a name that a program may define.
MAIN = """int _IO_puts(const char *);
int down(int n) { int pad[2]; *pad = 0; return n ? down(n - 1) : pad[%d]; }
int main(void) { int status = down(3); _IO_puts("ok"); return status; }
"""
COUNTING = """#include <cstdio>
#include <cstdlib>
int live;
void *operator new(std::size_t size) { live++; return (char *)malloc(size + 16) + 16; }
void operator delete(void *block) noexcept { if (block) live--, free((char *)block - 16); }
void work();
int main() {
    int before = live, *all = new int[2], counted = live - before;
    delete[] all;
    if (!counted) abort();
    work();
    puts("ok");
}
"""


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def imports(*libraries):
    """Map each name that the libraries import, and that a program may define, to its type."""
    listed = output("readelf", "--wide", "--dyn-syms", *libraries)
    return {name: kind for kind, name in re.findall(r"(\w+) +\w+ +\w+ +UND ([a-z]\w*)@", listed)}


def assignment(folder, source, makefile, more=MEMORY, build="", files=()):
    toml = f'[build]\nsources = {source}\n{build}\n[[cases]]\nname = "only"\npoints = 10\n'
    files = {"assignment.toml": f'{toml}expected = "ok\\n"\n{more}', **dict(files)}
    write_class(folder, {"rules": {**files, "Makefile": makefile}})
    return load_assignment(folder / "rules")


@pytest.fixture(scope="module")
def ours(open_real, tmp_path_factory):
    folder = shutil.copytree(RUNTIME, tmp_path_factory.mktemp("built") / "runtime")
    output("make", "-s", "-C", folder, "PRECOMPILED=")
    return sorted(folder.glob("*.so"))


@pytest.fixture(scope="module")
def namesakes(ours):
    """Write C that defines every function that we or the sanitizers import, each as a trap."""
    theirs = (output("g++", f"-print-file-name=lib{name}.so").strip() for name in ("asan", "ubsan"))
    names = sorted(name for name, kind in imports(*ours, *theirs).items() if kind == "FUNC")
    assert {"write", "malloc", "open"} < {*names}
    functions = "".join(f"void {name}(void) {{ __builtin_trap(); }}\n" for name in names)
    return {"functions": functions, "variables": "".join(f"int {name};\n" for name in names)}


def without_allocator(source):
    """Leave these to the C library, which itself calls the program's own on any machine."""
    return re.sub(r"(?m)^\w+ (malloc|calloc|realloc|free)\b.*\n", "", source)


def test_our_libraries_import_only_the_c_librarys_functions(ours):
    """The loader would bind a variable, and the imports of any further library, to the program."""
    assert len(ours) == len(list(RUNTIME.glob("*.cpp"))) - 1
    assert set(imports(*ours).values()) == {"FUNC"}
    needed = re.findall(r"NEEDED.*\[(.*?)\.so", output("readelf", "--dynamic", *ours))
    assert {name for name in needed if not name.startswith("ld-")} <= {"libc", "libdl"}


@pytest.mark.parametrize("place", ["program", "library"])
def test_no_library_of_ours_calls_a_namesake(place, ours, namesakes, tmp_path):
    (tmp_path / "own.c").write_text(without_allocator(namesakes["functions"]))
    (tmp_path / "main.c").write_text(MAIN % 0)
    own = tmp_path / "own.c"
    if place == "library":
        output("gcc", "-w", "-shared", "-fPIC", own, "-o", own := tmp_path / "libown.so")
    output("gcc", "-w", "-Wl,--no-as-needed", tmp_path / "main.c", own, "-o", tmp_path / "main")
    for library in ours:
        copy = shutil.copy(library, tmp_path)  # which it deletes
        variables = {"LD_PRELOAD": copy, "MAIN_TOKEN": "1", "GRADER_WRAPPER": "none"}
        ran = subprocess.run(
            "./main", cwd=tmp_path, env=variables, capture_output=True, check=False
        )
        assert (library.name, ran.returncode, ran.stdout) == (library.name, 0, b"ok\n")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_namesakes_change_no_grade(compiler, namesakes, local, require, tmp_path):
    require("clang", "" if shutil.which(compiler) else "there is no clang")
    more = f"{MEMORY}[criteria.recursion]\npoints = 1\n"
    rules = assignment(tmp_path, ["main.c"], f"CC = {compiler}\nCFLAGS += -w -fno-builtin\n", more)
    work = {
        f"{kind} {index}": {"main.c": without_allocator(source) + MAIN % index}
        for kind, source in namesakes.items()
        for index in (0, 2)
    }
    for name, result in grade(work, local, rules).items():
        assert ("memory-error" in result.codes) == name.endswith("2"), result_text(result)
        assert result.status == "passed" or name.endswith("2"), result_text(result)


@pytest.mark.parametrize(
    "makefile",
    [
        "main: main.c heap.c\n",
        "main: main.c libheap.so\n\t$(CC) -o $@ main.c -L. -lheap -Wl,-rpath,.\n"
        "libheap.so: heap.c\n\t$(CC) -shared -fPIC -o $@ $<\n",
    ],
    ids=["program", "library"],
)
def test_a_program_may_have_an_allocator_of_its_own(makefile, local, tmp_path):
    heap = """#include <stddef.h>
static _Alignas(16) char heap[1 << 20]; static size_t used;
void *malloc(size_t size) { used += (size + 15) / 16 * 16; return heap + sizeof heap - used; }
void free(void *at) { if (at && (size_t)((char *)at - heap) > sizeof heap) __builtin_trap(); }
"""
    main = '#include <stdio.h>\n#include <stdlib.h>\nint main() { free(malloc(4)); puts("ok"); }'
    rules = assignment(tmp_path, ["main.c", "heap.c"], makefile)
    result = grade({"ann": {"main.c": main, "heap.c": heap}}, local, rules)["ann"]
    assert (result.status, result.score) == ("passed", 12), result_text(result)


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_every_form_of_new_goes_through_one_that_is_replaced(compiler, local, require, tmp_path):
    require("clang", "" if shutil.which(compiler) else "there is no clang")
    link = "mkdir sub && cd sub && $(CXX) -o ../$@ $(^:%=../%)"
    makefile = f"CXX = {compiler}\nmain: main.o work.o\n\t{link}\n"
    build, files = 'provided = ["main.cpp"]\nprogram = "main"', {"main.cpp": COUNTING}
    rules = assignment(tmp_path, ["work.cpp"], makefile, build=build, files=files)
    bodies = {
        "": "int *a = new int[2]{}; std::stable_sort(a, a + 2); delete[] a; delete new int;",
        "memory-leak": "new int[2];",
        "memory-error": "int *all = new int[2]; volatile int read = all[2]; delete[] all;",
    }
    work = {
        f"with {code}": {"work.cpp": f"#include <algorithm>\nvoid work() {{ {body} }}"}
        for code, body in bodies.items()
    }
    found = [(each.score, each.codes) for each in grade(work, local, rules).values()]
    assert found == [(12, ()), (10, ("memory-error",)), (10, ("memory-leak",))]
