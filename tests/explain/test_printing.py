"""A fault of layout names the line that printed its first wrong byte."""

import pytest

from grader.assignment.load import load_assignment
from tests.support import grade, one_case

HEAD = "#include <cstdio>\n#include <iostream>\n#include <unistd.h>\nint main() {\nint n;\n"
READ = 'if (scanf("%d", &n) != 1) return 1;'
PROGRAMS = {
    "spacing": (READ, 'printf("é:");', 'printf("  %d", n); // here', 'puts("");'),
    "no newline": (READ, 'printf("é: ");', 'printf("%d", n); // here'),
    "blank line": (READ, 'printf("é: %d\\n", n);', "putchar(10); // here"),
    "unsynced": (
        "std::ios::sync_with_stdio(false); std::cin >> n;",
        "std::cout << \"é: \" << n << ' '; // here",
        "std::cout << std::endl;",
    ),
    "own buffer": (
        f"setvbuf(stdout, 0, _IOFBF, 999); {READ}",
        'printf("é: %d.\\n", n); // here',
        "fflush(stdout);",
    ),
    "raw": (READ, 'write(1, "é: 7 ", 6); // here', 'write(1, "\\n", 1);'),
    "prompt": ('puts("Type a number"); // here', READ, 'printf("é: %d\\n", n);'),
    "remark": (READ, 'puts("Thank you"); // here', 'printf("é: %d\\n", n);'),
    "wrong value": (READ, 'printf("é: %d\\n", n + 1);'),
    "unsteady": (
        READ,
        'if (isatty(1)) printf("é:");',
        'printf("  %d\\n", n);',
        'if (!isatty(1)) puts("more");',
    ),
}
SOURCES = {name: HEAD + "\n".join(lines) + "\n}\n" for name, lines in PROGRAMS.items()}


@pytest.fixture(scope="module")
def found(sandbox, tmp_path_factory):
    rules = one_case(tmp_path_factory.mktemp("rules"), 'stdin = "7"\nexpected = "é: 7\\n"', "-w")
    work = {name: {"main.cpp": source} for name, source in SOURCES.items()}
    results = grade(work, sandbox, rules, explain="failing")
    return {name: result.findings[0] for name, result in results.items()}


@pytest.mark.parametrize("name", SOURCES)
def test_the_line_is_named_only_where_it_is_known_and_no_value_is_wrong(found, name):
    before, marked, _ = SOURCES[name].partition("// here")
    line = before.count("\n") + 1
    assert found[name].within == (f"printed by main.cpp line {line}" if marked else "")


def test_only_what_comes_before_the_input_is_read_is_called_a_prompt(found):
    assert [name for name in found if "prompt" in found[name].hint] == ["prompt"]


def test_a_prompt_is_named_where_it_stands_in_for_a_number(sandbox, tmp_path):
    rules = one_case(tmp_path, 'stdin = "7"\nexpected = "7\\n"', "-w")
    source = f'{HEAD}puts("Type one");\n{READ}\nprintf("It is %d\\n", n);\n}}\n'
    (finding,) = grade({"ada": {"main.cpp": source}}, sandbox, rules, explain="failing")[
        "ada"
    ].findings
    assert (finding.within, "prompt" in finding.hint) == ("printed by main.cpp line 6", True)


def test_a_prompt_is_named_even_if_the_answer_after_it_is_wrong(sandbox, tmp_path):
    rules = one_case(tmp_path, 'stdin = "7"\nexpected = "7\\n"', "-w")
    ways = {"prompt": f'puts("Type one");\n{READ}\nputs("8");', "word": f'{READ}\nputs("none");'}
    work = {name: {"main.cpp": f"{HEAD}{body}\n}}\n"} for name, body in ways.items()}
    results = grade(work, sandbox, rules, explain="failing")
    places = {name: result.findings[0].within for name, result in results.items()}
    assert places == {"prompt": "printed by main.cpp line 6", "word": ""}


def test_a_provided_line_is_never_named(sandbox, tmp_path):
    files = {
        "assignment.toml": '[build]\nsources = ["name.cpp"]\nprovided = ["drive.cpp"]\n'
        'program = "drive"\n[[cases]]\nname = "only"\npoints = 1\nexpected = "ada\\n"\n',
        "Makefile": "drive: drive.cpp name.cpp\n",
        "drive.cpp": "#include <cstdio>\nconst char *name();\nint main() { puts(name()); }\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    work = {"ada": {"name.cpp": 'const char *name() { return "ada "; }\n'}}
    (finding,) = grade(work, sandbox, load_assignment(tmp_path), explain="failing")["ada"].findings
    assert (finding.code, finding.within) == ("trailing-blank", "")
