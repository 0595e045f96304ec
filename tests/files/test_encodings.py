"""Programs get the bytes that people saved, and an encoding never decides a grade unseen."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignment.load import load_assignment
from grader.files.decoding import plain_data, read_text
from tests.course.intake.downloads import write_folder
from tests.support import cli, grade, stored

ECHO = "#include <cstdio>\nint main() { for (int c; (c = getchar()) != EOF;) putchar(c); }\n"


def printing(text, comment=""):
    return f'#include <cstdio>\nint main() {{\n// {comment}\nputs("{text}");\n}}\n'


@pytest.fixture
def outcome(local, tmp_path):
    def run(source, case, files=None, encoding="utf-8"):
        toml = f'build.sources = ["a.cpp"]\n[[cases]]\nname = "only"\npoints = 1\n{case}\n'
        own = {"assignment.toml": toml.encode(encoding), "Makefile": b"CXXFLAGS += -Wall\n"}
        assignment = load_assignment(write_folder(tmp_path, own | (files or {})))
        result = grade({"ann": {"a.cpp": source}}, local, assignment)["ann"]
        return result.status, " ".join(note.message for note in result.notes if note.review)

    return run


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.text("°C╔═♛·éЖ总→€\xa0“×😀#- 5", max_size=20),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_unicode_is_never_taken_for_anything_else(text, encoding):
    assert read_text(f"# {text}\r\n".encode(encoding)) == f"# {text}\n"


@pytest.mark.parametrize("text", ["20°C", "José", "a = “x” €", "# coding: latin-1\n€ "])
def test_windows_1252_is_read_however_short(text):
    assert read_text(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    "data",
    [
        bytes(range(256)),
        bytes(range(1, 256)) + b"\r\n",
        b"\xc8\r\n\x96",
        b"\xc8\r\n\x96c\r\n",
        b"A\0B\0\r\0\n\0",
        b"\xff\xfe\3\0\r\0\n\0",
        b"\xff\xfe\x80\xd8",
        b"\xef\xbb\xbf\0\r\n",
        "Сумма\n".encode("cp1251"),
    ],
)
def test_data_stays_as_it_is(data):
    assert plain_data(data) == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_data_loses_only_what_windows_added(encoding):
    assert plain_data("é 1\r\n2\r\n".encode(encoding)) == "é 1\n2\n".encode()


@pytest.mark.parametrize("body", [b"(\0\0\0k", b"P5 1 1 255\n\r", b"a\r\n", b"\xef\xbb\xbfa"])
def test_the_very_bytes_of_an_expected_file_pass(outcome, body):
    text = "".join(f"\\{byte:03o}" for byte in body)
    write = f'fwrite("{text}", 1, {len(body)}, '
    source = f'#include <cstdio>\nint main() {{ {write}stdout); {write}fopen("made", "w")); }}'
    case = 'expected_file = "want"\nexpected_files = { made = "want" }'
    assert outcome(source, case, {"want": body}) == ("passed", "")


@pytest.mark.parametrize(
    ("data", "word"),
    [
        (b"Jos\xe9\n", "José"),
        (b"Ann\r\n\xe9", "Ann"),
    ],
)
def test_input_that_may_be_text_in_another_encoding_is_named(outcome, data, word):
    body = f'std::string s; getline(std::cin, s); std::cout << (s == "{word}");'
    source = f"#include <iostream>\nint main() {{ {body} }}"
    status, said = outcome(source, 'stdin_file = "given"\nexpected = "1"', {"given": data})
    assert (status, "input is not UTF-8" in said) == ("review", True)


@pytest.mark.parametrize("data", [bytes(range(256)), b"\1\xe9\r\n\x81", "总和\n".encode("gbk")])
def test_input_and_expected_files_in_any_encoding_agree_with_a_faithful_program(outcome, data):
    case = 'stdin_file = "data"\nexpected_file = "data"'
    assert outcome(ECHO, case, {"data": data}) == ("passed", "")


def test_a_legacy_comment_leaves_the_rest_alone(outcome):
    source = b"// Zo\xeb\n" + printing("5 €").encode()
    assert outcome(source, 'expected = "5 €\\n"') == ("passed", "")
    assert outcome(source, 'expected = "6 €\\n"') == ("failed", "")


def test_a_windows_1252_expected_file_is_read_as_text(outcome):
    source = printing("20°C")
    assert outcome(source, 'expected_file = "want"', {"want": b"20\xb0C\r\n"}) == ("passed", "")


@pytest.mark.parametrize(
    ("source", "expected", "cause"),
    [
        (printing("Итог").encode("cp1251"), "Итог", "not UTF-8"),
        (printing("\\xb0"), "°", "the output is not UTF-8"),
        (printing("ok", "盤面の表").encode("shift_jis"), "ok", "joined the next line"),
        (printing("ok", "成功").encode("big5"), "ok", "joined the next line"),
        (printing("表").encode("shift_jis"), "ok", "not UTF-8"),
    ],
    ids=["a literal", "an escape", "Shift-JIS", "Big5", "an escaped quote"],
)
def test_a_students_encoding_that_may_have_decided_is_named(outcome, source, expected, cause):
    status, said = outcome(source, f'expected = "{expected}\\n"')
    assert (status, cause in said) == ("review", True)


def test_a_letter_that_is_wrong_in_any_encoding_needs_no_review(outcome):
    assert outcome(printing("sí").encode("cp1252"), 'expected = "yes\\n"') == ("failed", "")


def test_an_instructors_encoding_that_may_have_decided_is_named(outcome):
    status, said = outcome(printing("总和"), 'expected_file = "w"', {"w": "总和\n".encode("gbk")})
    assert (status, "w is not UTF-8" in said) == ("review", True)
    status, said = outcome(printing("Итог"), 'expected = "Итог\\n"', encoding="cp1251")
    assert (status, "assignment.toml is not UTF-8" in said) == ("review", True)


def test_an_override_made_when_sources_were_converted_still_holds(local, tmp_path):
    """converted_1/ was graded by release 1.0.0, whose digests covered other bytes."""
    home = shutil.copytree(Path(__file__).parent / "converted_1", tmp_path / "course")
    before = stored(home / "out")
    for _ in range(2):
        cli("check", "class", "--out=out", "--assignment=rules", "--sandbox=local", cwd=home)
        for student, result in stored(home / "out").items():
            assert result["source_digest"] != before[student]["source_digest"]
            assert (result["score"], result["override"]["stale"]) == (0.5, False)
    (home / "class" / "wild" / "more.cpp").write_text("int four() { return 5; }\n")
    cli("check", "class", "--out=out", "--assignment=rules", "--sandbox=local", cwd=home)
    assert stored(home / "out")["wild"]["status"] == "review"
