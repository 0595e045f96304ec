"""Memory does not grow with the number of runs."""

import tracemalloc

from grader.assignment.load import load_assignment
from grader.grading import spool
from tests.checks.build.assignments import case, write
from tests.support import grade

FLOOD = """#include <cstdio>
#include <string>
int main() {
    std::string line(100000, getchar());
    for (FILE *to : {stdout, stderr, fopen("out", "w")}) fputs(line.c_str(), to);
}
"""


def test_outputs_are_not_held_in_memory_whether_run_or_recalled(local, tmp_path, monkeypatch):
    more = 'stdin = "{}"\nexpected_files = {{ out = "Makefile" }}'
    toml = "".join(case(f"c{n}", more.format(n)) for n in range(40))
    files = {"assignment.toml": f'build.sources = ["main.cpp"]\n{toml}', "Makefile": "\n"}
    rules, work = load_assignment(write(tmp_path, files)), {"ann": {"main.cpp": FLOOD}}
    grade({"warm": {"main.cpp": "int main() {}"}}, local, rules)
    tracemalloc.start()
    try:
        results = [grade(work, local, rules) for _ in range(2)]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 16 << 20  # the runs print 36 MB
    monkeypatch.setattr(spool, "HELD_BYTES", 1 << 40)
    assert results == [grade(work, local, rules)] * 2
