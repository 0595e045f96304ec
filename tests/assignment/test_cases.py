"""Reading the keys of a case."""

import pytest

from grader.assignment.load import load_assignment
from grader.checks import make_plan
from grader.errors import InputError
from tests.support import one_case

SESSION = "Name? «Zoë»\nTwo numbers: «3» «4» \n«»\nSum 7\nMore? «^D»\nBye\n"


def transcript(folder, data):
    (folder / "session.txt").write_bytes(data)
    return one_case(folder, 'transcript_file = "session.txt"')


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_transcript_gives_the_input_and_the_output_without_it(encoding, ending, tmp_path):
    assignment = transcript(tmp_path, SESSION.replace("\n", ending).encode(encoding))
    (case,) = assignment.cases
    assert case.stdin == "Zoë\n3 4\n\n".encode()
    assert case.expected == b"Name? Two numbers: Sum 7\nMore? Bye\n"
    assert bool(case.not_unicode) == (encoding == "cp1252")


@pytest.mark.parametrize(
    ("session", "typed", "printed"),
    [
        ("? «1\n2»\nok\n", b"1\n2\n", b"? ok\n"),
        ("? «1\n»\nok\n", b"1\n", b"? \nok\n"),
        ("? «\xa01\xa0»", b"1\n", b"? "),
        ("? « a »\n", b" a \n", b"? "),
        ("no input\n", b"", b"no input\n"),
    ],
)
def test_other_ways_of_marking_input(session, typed, printed, tmp_path):
    (case,) = transcript(tmp_path, session.encode()).cases
    assert (case.stdin, case.expected) == (typed, printed)


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ("a «1»\nb «2\nc «3»\n".encode(), "the « in session.txt line 2 has no partner"),
        ("a «1»\n\nb 2»\n".encode(), "the » in session.txt line 3 has no partner"),
        (b"a <<1>>\n", "marks in session.txt cannot be read"),
        ("a «1»\n".encode("mac_roman"), "marks in session.txt cannot be read"),
        ("a «1»\n".encode().decode("cp1252").encode(), "marks in session.txt cannot be read"),
    ],
)
def test_a_transcript_with_unreadable_marks_is_refused(data, problem, tmp_path):
    with pytest.raises(InputError, match=problem):
        transcript(tmp_path, data)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("", "expected: missing"),
        ("exit_status = -1", "-1 is out of range"),
        ("exit_status = 0\ncpu_seconds = 0", "cpu_seconds: 0 is out of range"),
        ('exit_status = 0\ncredit = "lines"', "no lines to count"),
        ('expected = ""\ncredit = "lines"\ndeductions.blank-line = 0', "has no effect"),
        ('environment.LD_PRELOAD = "x.so"', "LD_PRELOAD: would change how the grader"),
        ('environment.ASAN_OPTIONS = ""', "ASAN_OPTIONS: would change how the grader"),
        ('environment."A=B" = ""', "cannot be the name of a variable"),
        ("environment.N = 3", "wrong type"),
        ('files = { in.txt = "key" }', "files: must give your file"),
        ('files = { "../in" = "key" }', "cannot be used"),
        ('expected_files = { "/out" = "key" }', "cannot be used"),
        ('files = { "main" = "key" }', "the name of the program"),
        ('files.a = "key"\nexpected_files."a/b" = "key"', "both a file and a folder"),
        ('expected_files.out = "kye"', "there is no kye"),
        ('expected_files.out = "key"\n[limits.run]\noutput_kib = 1', "out is larger than"),
        ('transcript_file = "key"\nstdin = ""', "`stdin` is given too"),
    ],
)
def test_a_case_that_cannot_work_is_refused(keys, problem, tmp_path):
    (tmp_path / "key").write_text("line\n" * 300)
    with pytest.raises(InputError, match=problem):
        make_plan(one_case(tmp_path, keys))


def test_text_files_are_made_plain_and_others_stay_as_they_are(tmp_path):
    (tmp_path / "key.txt").write_bytes(b"1\r\n")
    (tmp_path / "packed").write_bytes(b"\1\r\n")
    (tmp_path / "empty").touch()
    keys = 'expected_files = { "./a.txt" = "key.txt", "b.bin" = "packed", c = "empty" }'
    (case,) = make_plan(one_case(tmp_path, keys)).assignment.cases
    assert case.expected_files == {"a.txt": b"1\n", "b.bin": b"\1\r\n", "c": b""}


def test_a_file_may_be_expected_in_a_provided_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/.gitkeep").touch()
    (tmp_path / "key").write_text("1\n")
    one_case(tmp_path, 'expected_files."out/a" = "key"')
    settings = tmp_path / "assignment.toml"
    settings.write_text(settings.read_text().replace("[build]\n", '[build]\nprovided = ["out"]\n'))
    (case,) = load_assignment(tmp_path).cases
    assert case.expected_files == {"out/a": b"1\n"}
