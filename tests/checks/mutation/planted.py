"""Small assignments with planted bugs, for a my_tests.cpp."""

import json

from grader.assignment.load import load_assignment
from grader.reports.feedback import result_text
from tests.course.intake.downloads import write_folder

SECRET = "MODEL ANSWER"
SIZE = f"""// {SECRET}
#include "size.h"
int size_of(int n) {{
    return n < 0 ? -n : n;
}}
"""
MAKEFILE = "CXXFLAGS += -std=c++17 -g -Wall -Werror\nmy_tests: my_tests.cpp size.cpp\n"
BUILD = 'sources = ["my_tests.cpp", "size.cpp"]\nprovided = ["size.h"]'
REFERENCE = 'reference = { "size.cpp" = "staff/size.cpp" }'


def bug(name, find, replace, **more):
    keys = {"name": name, "find": find, "replace": replace, **more}
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    return f"[[criteria.own.bugs]]\n{''.join(lines)}"


BUGS = bug("sign", "-n", "n", hint="try a negative number") + bug(
    "zero", ": n;", ": n ? n : 77441;"
)


def planted(folder, keys="", bugs=BUGS, build=BUILD, reference=REFERENCE, files=None):
    """`keys` carries on from the table of the criterion `own`. A file that is None is left out."""
    toml = f'[build]\n{build}\n[criteria.own]\ncheck = "mutation"\npoints = 6\n{reference}\n'
    usual = {"Makefile": MAKEFILE, "size.h": "int size_of(int);\n", "staff/size.cpp": SIZE}
    files = {"assignment.toml": f"{toml}{keys}\n{bugs}", **usual, **(files or {})}
    write_folder(folder, {name: text.encode() for name, text in files.items() if text is not None})
    return load_assignment(folder)


def work(tests, own="int size_of(int n) { return n; }\n"):
    return {"my_tests.cpp": tests, "size.cpp": own}


def asserting(body, top="", header="size.h"):
    return f'#include <cassert>\n#include "{header}"\n{top}\nint main() {{\n{body}\n}}\n'


def scores(results):
    return {name: result.score for name, result in results.items()}


def read(result):
    """The feedback, on one line."""
    return " ".join(result_text(result).split())


def messages(result, code):
    return [each.message for each in result.findings if each.code == code]
