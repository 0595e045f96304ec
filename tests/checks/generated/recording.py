"""Assignments with a generator, recorded as their author would."""

from grader.assignment.load import load_assignment
from tests.support import cli, write_class

NUMBERS = """def generate(random, size):
    return " ".join(str(random.randint(%d, %d)) for _ in range(size)) + "\\n"
"""
READING = """#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
int main() {
    std::vector<int> v;
    for (int x; scanf("%d", &x) == 1;) v.push_back(x);
"""


def program(body):
    """A main.cpp with the input in `v`. The body starts at line 8."""
    return {"main.cpp": f"{READING}{body}\n}}\n"}


def record(home, toml, generator, solution, files=(), sandbox="local", exits=0):
    rules = {"assignment.toml": f'build.sources = ["{min(solution)}"]\n{toml}', "Makefile": ""}
    write_class(home, {"rules": rules | {"generate.py": generator} | dict(files), "key": solution})
    return cli("record", "key", "--assignment=rules", "--sandbox", sandbox, cwd=home, exits=exits)


def recorded(home, *arguments, **options):
    record(home, *arguments, **options)
    return load_assignment(home / "rules")
