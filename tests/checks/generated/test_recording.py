"""Recording generated inputs, and an author's mistakes in that."""

import shutil

import pytest

from grader.assignment.bundled import find_assignment
from grader.assignment.load import load_assignment
from grader.checks import load_plan
from grader.errors import InputError
from tests.checks.generated.recording import NUMBERS, program, record
from tests.support import edit, unwrapped, write_class

ENTRY = '[[cases]]\nname = "any"\ngenerator = "generate.py"\ncount = 6\npoints = 4\n'
COUNT = program('printf("%zu\\n", v.size());')
DIGITS = NUMBERS % (10, 99)


def inputs(home, generator, toml=ENTRY, **files):
    rules = {"assignment.toml": f'build.sources = ["main.cpp"]\n{toml}', "Makefile": ""}
    write_class(home, {"rules": rules | {"generate.py": generator} | files})
    return [case.stdin for case in load_assignment(home / "rules", recording=True).cases]


@pytest.fixture
def bundled(tmp_path):
    return shutil.copytree(find_assignment("commonest-number"), tmp_path / "rules")


def test_the_bundled_inputs_are_what_this_machine_generates(bundled):
    assert [case.stdin for case in load_assignment(bundled, recording=True).cases] == [
        case.stdin for case in load_assignment(bundled).cases
    ]


def test_a_set_and_the_modules_own_functions_give_the_same_inputs_each_time(tmp_path):
    generator = """import random as module
def generate(random, size):
    return " ".join({"oak", "elm", "ash", "yew", "fir", "box"}) + str(module.random())
"""
    first = inputs(tmp_path / "one", generator)
    assert first == inputs(tmp_path / "other", generator)
    assert len(set(first)) == 6


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return str(1 // (3 - size))", "size 3, the generator failed at generate.py line 3: Zero"),
        (
            "while size == 2: pass\n    return ''",
            "had not answered after 1 s at generate.py line 3",
        ),
        ("return 'x' * 10**7", "10,000,000 characters, and the limit is 8 MiB"),
        ("return [size]", "returned [1], not text"),
        ("print(size)", "returned None, not text"),
        ("return str(os.getpid())", "two calls with the same seed gave different inputs"),
        ("os._exit(0)", "the generator ended its own process"),
        ("raise SystemExit(1)", "failed at generate.py line 3: SystemExit"),
        ("return '\\ud800'", "UnicodeEncodeError"),
        ("return (", "SyntaxError"),
    ],
)
def test_a_generator_that_misbehaves_is_named(body, said, tmp_path, monkeypatch):
    if "while" in body:
        monkeypatch.setattr("grader.assignment.generator.PATIENCE_SECONDS", 1)
    with pytest.raises(InputError, match=r"toml line 4: cases\[1\].generator") as error:
        inputs(tmp_path, f"import os\ndef generate(random, size):\n    {body}\n")
    assert said in str(error.value)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (("count = 6\n", ""), "count: missing"),
        (("count = 6", "count = 1001"), "out of range"),
        (("count = 6", 'count = 6\nstdin = "1"'), "`generator` is given too"),
        (('generator = "generate.py"', 'expected = ""'), "count: has no effect here"),
        (("generate.py", "generator.py"), "there is no generator.py"),
        (("generate.py", "generate.sh"), "is not the path of a Python module"),
        (("count = 6", 'count = 6\ncredit = "half"'), '"half" is not known'),
        (("points = 4\n", "points = 4\n" + ENTRY), '"any" cannot be used'),
    ],
)
def test_a_mistaken_key_is_named(change, said, tmp_path):
    with pytest.raises(InputError, match=said):
        inputs(tmp_path, DIGITS, ENTRY.replace(*change))


def test_grading_needs_no_generator_and_allows_it_other_line_ends(bundled):
    generator = bundled / "generate.py"
    generator.write_bytes(b"\xef\xbb\xbf" + generator.read_bytes().replace(b"\n", b"\r\n"))
    cases = load_plan(bundled).assignment.cases
    generator.unlink()
    assert load_plan(bundled).assignment.cases == cases


@pytest.mark.parametrize(
    ("file", "change", "said"),
    [
        ("generate.py", ("size // 2)", "size)"), "generate.py has changed since"),
        ("assignment.toml", ("count = 20", "count = 21"), "there is no recorded/generated/21.in"),
        ("assignment.toml", ('"generate.py"', '"other.py"'), "were recorded with generate.py"),
        ("recorded/generated/checksums.json", ("{", "["), "checksums.json is damaged"),
        ("recorded/fast/steps.json", ('"steps"', '"stops"'), "steps.json is damaged"),
    ],
)
def test_a_recording_that_is_out_of_date_stops_grading(file, change, said, bundled):
    edit(bundled / file, change)
    with pytest.raises(InputError, match=said) as error:
        load_plan(bundled)
    assert "grader record" in error.value.hint


@pytest.mark.parametrize("file", ["words.py", "words.txt"])
def test_what_the_generator_imports_or_reads_is_part_of_it(file, local, tmp_path):
    generator = "from . import words\ndef generate(random, size):\n    return words.ALL * size\n"
    files = {"words.py": "ALL = open('words.txt').read()\n", "words.txt": "1 2\n"}
    record(tmp_path, ENTRY, generator, COUNT, files)
    assert load_plan(tmp_path / "rules").assignment.cases[2].expected == b"6\n"
    (tmp_path / "rules" / file).write_text("3")
    with pytest.raises(InputError, match=f"{file} has changed"):
        load_plan(tmp_path / "rules")


@pytest.mark.parametrize(
    ("fault", "code"),
    [("if (v.size() > 3) abort();", "crash"), ("int few[4]; few[v.size()] = 0;", "memory-error")],
)
def test_an_unsound_solution_is_shown_its_smallest_input(fault, code, local, tmp_path):
    done = record(tmp_path, ENTRY, DIGITS, program(f'{fault} puts("");'), exits=1)
    assert f"{code}:" in done.stderr
    assert f"  | {inputs(tmp_path, DIGITS)[3].decode()}" in done.stderr
    assert "any/5" not in done.stderr
    assert not (tmp_path / "rules/recorded").exists()


def test_recording_again_says_what_changed_and_leaves_no_old_input(local, tmp_path):
    assert "recorded/any/ (6 inputs, 6 new)" in unwrapped(
        record(tmp_path, ENTRY, DIGITS, COUNT).stdout
    )
    other = program('printf("%zu\\n", v.size() == 2 ? 9 : v.size());')
    said = unwrapped(record(tmp_path, ENTRY.replace("6", "3"), DIGITS, other).stdout)
    assert "changed recorded/any/2.out (1 line) - 1 | 2 + 1 | 9" in said
    assert "(3 inputs, none new)" in said
    assert len([*(tmp_path / "rules/recorded/any").iterdir()]) == 7


def test_a_generated_input_that_a_fixed_case_uses_is_not_lost(local, tmp_path):
    record(tmp_path, ENTRY, DIGITS, COUNT)
    kept = (
        '[[cases]]\nname = "kept"\nstdin_file = "recorded/any/6.in"\nexpected = "6\\n"\npoints = 1'
    )
    said = record(tmp_path, ENTRY.replace("6", "3") + kept, DIGITS, COUNT, exits=2).stderr
    assert "copy it to another folder" in said
    assert (tmp_path / "rules/recorded/any/6.in").exists()
