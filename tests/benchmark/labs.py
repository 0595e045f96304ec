"""Classes shaped like real labs: many small cases, debugging flags, and mostly wrong programs.

Each function writes an assignment and a class, whose folders also hold what the bare loop needs.
"""

import random
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

CASES = 40
COMPARE_EACH = "for c in ../../assignment/cases/*.in; do ./{} < $c | cmp -s - ${{c%.in}}.out; done"
RUBRIC = """[build]
sources = ["{}"]

[criteria.build]
points = 1

[criteria.run]
points = 1

[[cases]]
name = "cases"
each = "cases/*.in"
points = 40
"""

STATISTICS = """using namespace std;

void sort_values(vector<int> &values) {
    for (size_t next = 1; next < values.size(); next++)
        for (size_t at = next; at > 0 && values[at] < values[at - 1]; at--)
            swap(values[at], values[at - 1]);
}

int median(vector<int> values) {
    sort_values(values);
    return values[values.size() / 2];
}

int rises(const vector<int> &values) {
    int count = 0;
    for (size_t i = 0; i + 1 < values.size(); i++)
        if (values[i + 1] > values[i]) count++;
    return count;
}

bool has_negative(const vector<int> &values) {
    bool found = false;
    for (int value : values)
        if (value < 0) found = true;
    return found;
}

int main() {
    int n;
    cin >> n;
    vector<int> values(n);
    long total = 0;
    for (int i = 0; i < n; i++) {
        cin >> values[i];
        total += values[i];
    }
    int largest = values[0];
    for (int value : values) largest = max(largest, value);
    cout << "total: " << total << endl;
    cout << "largest: " << largest << endl;
    cout << "median: " << median(values) << endl;
    cout << "rises: " << rises(values) << endl;
    cout << "negative: " << (has_negative(values) ? "yes" : "no") << endl;
}
"""
STATISTICS_BUGS = (
    None,
    ("i + 1 < values.size()", "i < values.size()"),  # reads past the end
    ("    sort_values(values);\n", ""),  # wrong in most cases
    ("<< total << endl", '<< total << " " << endl'),  # layout
    None,
    ("int i = 0; i < n; i++", "int i = 0; i <= n; i++"),  # writes past the end
    ("int largest = values[0]", "int largest = 0"),  # wrong in a few cases
    ("bool found = false;", "bool found;"),  # never set in a few cases
)
STATISTICS_INCLUDES = (
    ("iostream", "vector", "algorithm"),
    ("iostream", "vector", "algorithm"),
    ("iostream", "algorithm", "vector"),
    ("algorithm", "iostream", "vector"),
    ("iostream", "string", "vector", "algorithm"),
)

EXTREMES = """#define MOST 100

int smallest(const int values[], int n) {
    int i, least = values[0];
    for (i = 1; i < n; i++)
        if (values[i] < least) least = values[i];
    return least;
}

int main(void) {
    int i, n, values[MOST];
    long total = 0;
    scanf("%d", &n);
    for (i = 0; i < n; i++) scanf("%d", &values[i]);
    for (i = 0; i < n; i++) total += values[i];
    printf("total: %ld\\n", total);
    printf("smallest: %d\\n", smallest(values, n));
    return 0;
}
"""
EXTREMES_BUGS = (
    None,
    ("#define MOST 100", "#define MOST 38"),  # too short for the largest cases
    ("values[i] < least", "values[i] > least"),
    ("total: %ld", "Total: %ld"),
    None,
    ("i = 1; i < n; i++", "i = 1; i <= n; i++"),
    ("least = values[0]", "least = 0"),
    ("long total = 0;", "long total;"),
)

STACK_HEADER = """#ifndef STACK_H
#define STACK_H
#include <cstddef>
class Stack {
public:
    ~Stack();
    void push(int value);
    int pop();
    std::size_t size() const { return count; }
private:
    struct Node { int value; Node *next; } *top = nullptr;
    std::size_t count = 0;
};
#endif
"""
STACK = """#include "stack.h"
#include <stdexcept>
Stack::~Stack() { while (top) pop(); }
void Stack::push(int value) { top = new Node{value, top}; count++; }
int Stack::pop() {
    if (!top) throw std::underflow_error("empty");
    Node *old = top;
    int value = old->value;
    top = old->next;
    delete old;
    count--;
    return value;
}
"""
STACK_BUGS = (
    None,
    ('    if (!top) throw std::underflow_error("empty");\n', ""),
    ("    count--;\n", ""),
    ("    top = old->next;\n    delete old;\n", "    delete old;\n    top = old->next;\n"),
)
STACK_TEST = """TEST(Stack, Holds%(n)d) {
    Stack stack;
    for (int i = 0; i < %(n)d; i++) stack.push(i);
    EXPECT_EQ(stack.size(), %(n)du);
    for (int i = %(n)d; i--;) EXPECT_EQ(stack.pop(), i);
    EXPECT_EQ(stack.size(), 0u);
    if (%(n)d %% 5 == 0) { EXPECT_THROW(stack.pop(), std::underflow_error); }
}
"""
STACK_RUBRIC = """[build]
sources = ["stack.cpp", "stack.h"]
provided = ["tests.cpp"]
program = "tests"
packages = ["libgtest-dev"]

[criteria.tests]
check = "suite"
framework = "gtest"
points = 20
"""


class Lab(NamedTuple):
    assignment: Path | str
    students: Path
    bare: str
    """The shell line with which the bare loop grades one student, in their folder."""
    step: int = 1
    """Where all students cost the same, the bare loop may take one in so many, and be scaled up."""


def cpp_lab(folder, count, bugs=STATISTICS_BUGS, cases=CASES):
    def answer(values):
        rises = sum(later > earlier for earlier, later in pairwise(values))
        figures = (sum(values), max(values), sorted(values)[len(values) // 2], rises)
        negative = "yes" if min(values) < 0 else "no"
        lines = "total: {}\nlargest: {}\nmedian: {}\nrises: {}\nnegative: {}\n"
        return lines.format(*figures, negative)

    def program(number):
        names = STATISTICS_INCLUDES[number % len(STATISTICS_INCLUDES)]
        includes = "".join(f"#include <{name}>\n" for name in names)
        return {"stats.cpp": includes + _with_bug(STATISTICS, bugs, number)}

    given = {"Makefile": "CXXFLAGS += -Wall -g -std=c++17\nall: stats\n"}
    rules = {"assignment.toml": RUBRIC.format("stats.cpp"), **_cases(answer, cases)}
    return write_lab(folder, given, rules, map(program, range(count)), COMPARE_EACH.format("stats"))


def right_cpp_lab(folder, count):
    return cpp_lab(folder, count, bugs=(None,))


def c_lab(folder, count):
    def answer(values):
        return f"total: {sum(values)}\nsmallest: {min(values)}\n"

    def program(number):
        return {"least.c": "#include <stdio.h>\n" + _with_bug(EXTREMES, EXTREMES_BUGS, number)}

    given = {"Makefile": "CFLAGS += -Wall -Wextra -ansi -pedantic -g\nall: least\n"}
    rules = {"assignment.toml": RUBRIC.format("least.c"), **_cases(answer, CASES)}
    return write_lab(folder, given, rules, map(program, range(count)), COMPARE_EACH.format("least"))


def googletest_lab(folder, count):
    def program(number):
        return {"stack.h": STACK_HEADER, "stack.cpp": _with_bug(STACK, STACK_BUGS, number)}

    tests = "".join(STACK_TEST % {"n": n} for n in range(20))
    given = {
        "tests.cpp": f'#include <gtest/gtest.h>\n#include <stdexcept>\n#include "stack.h"\n{tests}',
        "Makefile": "CXXFLAGS += -Wall -g -std=c++17\n"
        "tests: tests.o stack.o\n\t$(CXX) -o $@ $^ -lgtest -lgtest_main -pthread\n",
    }
    rules = {"assignment.toml": STACK_RUBRIC}
    return write_lab(folder, given, rules, map(program, range(count)), "./tests")


def _with_bug(text, bugs, number):
    """Give a student their bug, and a definition that keeps their program unlike any other."""
    if bug := bugs[number % len(bugs)]:
        assert text.count(bug[0]) == 1
        text = text.replace(*bug)
    return f"{text}int student_number = {number};\n"


def _cases(answer, count):
    chance, files = random.Random(40), {}
    for number in range(count):
        bounds = {4: (0, 999), 9: (-999, -1)}.get(number % 10, (-999, 999))
        values = [chance.randint(*bounds) for _ in range(1 + number % CASES)]
        files[f"cases/{number:03}.in"] = f"{len(values)}\n{' '.join(map(str, values))}\n"
        files[f"cases/{number:03}.out"] = answer(values)
    return files


def write_lab(folder, given, rules, programs, run):
    folders = {"assignment": given | rules}
    folders |= {f"class/student{n:04}": given | own for n, own in enumerate(programs)}
    for place, files in folders.items():
        for name, text in files.items():
            (folder / place / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / place / name).write_text(text)
    return Lab(folder / "assignment", folder / "class", f"make && {run}")
