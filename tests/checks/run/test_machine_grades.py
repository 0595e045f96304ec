"""What the sandbox gives and refuses a program decides its grade fairly."""

import zipfile

import pytest

from grader.assignment.load import load_assignment
from tests.support import cli, grade, one_case

HEADERS = "#include <cstdio>\n#include <cstdlib>\n#include <pthread.h>\n#include <unistd.h>\n"


def graded(sandbox, rules, body):
    return grade({"ann": {"main.cpp": f"{HEADERS}int main() {{ {body} }}\n"}}, sandbox, rules)[
        "ann"
    ]


@pytest.mark.parametrize(
    ("given", "total"), [('stdin = "3\\n4\\n"', 7), ('stdin_file = "numbers"', 6)]
)
def test_typed_input_cannot_be_rewound_and_a_file_can(given, total, local, tmp_path):
    (tmp_path / "numbers").write_text("3\n4\n")
    rules = one_case(tmp_path, f'{given}\nexpected = "{total}"', "")
    body = 'int a, b; scanf("%d", &a); rewind(stdin); scanf("%d", &b); printf("%d", a + b);'
    assert graded(local, rules, body).status == "passed"


@pytest.mark.parametrize(("wanted", "status"), [(3, "passed"), (9, "review")])
def test_a_refusal_is_reviewed_only_if_points_were_lost(wanted, status, local, tmp_path):
    rules = one_case(tmp_path, f'expected = "{wanted}"\n[limits.run]\nprocesses = 4', "-pthread")
    body = """pthread_t one; int made = 0;
        while (!pthread_create(&one, 0, [](void *) -> void * { pause(); return 0; }, 0)) made++;
        printf("%d", made);"""
    result = graded(local, rules, body)
    assert result.status == status
    assert "more than 4 threads and processes" in result.notes[0].message


@pytest.fixture
def with_scripts(tmp_path):
    """Make an assignment in which nothing but their modes marks some files as programs."""
    folder = tmp_path / "rules"
    folder.mkdir()
    for name, mode in {"greet": 0o755, "data": 0o644, "tool": 0o755}.items():
        (folder / name).write_text(f"echo {name}\n")
        (folder / name).chmod(mode)
    (folder / "Makefile").write_text("main: main.cpp\n\t./greet\n\t$(CXX) -o $@ $<\n")
    (folder / "assignment.toml").write_text(
        '[build]\nsources = ["main.cpp"]\nprovided = ["greet", "data"]\n'
        '[[cases]]\nname = "shown"\npoints = 1\nexpected = "greet\\ntool\\n"\nfiles.own = "tool"\n'
        '[[cases]]\nname = "MARKER"\npoints = 1\nexpected = "greet\\ntool\\n"\nfiles.own = "tool"\n'
        "hidden = true\n"
    )
    return folder


@pytest.mark.parametrize("command", [None, "handout", "gradescope"])
def test_a_file_keeps_its_execute_bit(command, with_scripts, local, tmp_path):
    folder = with_scripts
    if command:
        packed = tmp_path / ("check.pyz" if command == "handout" else "bundle.zip")
        options = ["--sandbox=local"] if command == "handout" else []
        cli(command, "--assignment", folder, "--to", packed, *options)
        with zipfile.ZipFile(packed) as archive:
            archive.extractall(tmp_path / "unpacked")  # which loses every mode
        folder = tmp_path / "unpacked" / "assignment"
    rules = load_assignment(folder)
    assert ("MARKER" in rules.executable) == (command != "handout")
    assert graded(local, rules, 'system("./greet; ./data; ./own");').status == "passed"
