"""Grade a few lines of C or C++ on cases of their own."""

import json

from grader.assignment.load import load_assignment
from tests.support import grade, write_class

FLAGS = """CFLAGS += -w -include stdio.h -include stdlib.h -include string.h
CXXFLAGS += -w -std=c++11 -include iostream
"""
TOPS = {"c": "", "cpp": "using namespace std; "}


def told(sandbox, folder, language, body, *cases, driver="", explain="failing"):
    """Grade the body of `main` on (stdin, expected) pairs. With a `driver`, it is a whole file."""
    name = f"{'own' if driver else 'main'}.{language}"
    toml = f'[build]\nsources = ["{name}"]\n'
    files = {"Makefile": FLAGS}
    if driver:
        toml += f'provided = ["main.{language}"]\nprogram = "main"\n'
        files[f"main.{language}"] = driver
        files["Makefile"] += f"main: main.{language} {name}\n"
    toml += "[limits.run]\ncpu_seconds = 0.3\nwall_seconds = 20\n[criteria.run]\npoints = 1\n"
    for number, (given, expected) in enumerate(cases):
        toml += f'[[cases]]\nname = "case{number}"\npoints = 1\n'
        toml += f"stdin = {json.dumps(given)}\nexpected = {json.dumps(expected)}\n"
    write_class(folder, {"rules": {**files, "assignment.toml": toml}})
    source = body if driver else f"{TOPS[language]}int main() {{ {body} }}\n"
    rules = load_assignment(folder / "rules")
    return grade({"ann": {name: source}}, sandbox, rules, explain=explain)["ann"]
