"""Input past a limit is refused by name."""

import os

import pytest

from grader.assignment.load import load_assignment
from grader.errors import InputError
from grader.files import settings
from grader.files.settings import MOST_DEPTH, read_settings, read_toml
from tests.support import one_case

NESTED = {
    "lists": lambda n: "a = " + "[" * (n - 1) + "1" + "]" * (n - 1),
    "inline tables": lambda n: "a = " + "{ a = " * (n - 1) + "1" + "}" * (n - 1),
    "a dotted key": lambda n: "a." * (n - 1) + "a = 1.5",
    "quoted keys": lambda n: '"a" . ' * (n - 1) + "a = 1",
    "a header and a key": lambda n: (
        "[" + "a." * (n // 2 - 1) + "a]\n" + "a." * (n - n // 2 - 1) + "a = 1"
    ),
}


def read(folder, text):
    (folder / "a.toml").write_text(text, encoding="utf-8")
    return read_toml(folder / "a.toml")[1]


@pytest.mark.parametrize("form", NESTED)
def test_nesting_is_refused_from_just_past_the_stated_depth(form, tmp_path):
    assert "a" in read(tmp_path, NESTED[form](MOST_DEPTH))
    for depth in (MOST_DEPTH + 1, 200_000):
        with pytest.raises(InputError, match="is nested more than 32 deep"):
            read(tmp_path, NESTED[form](depth))


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_brackets_in_strings_and_comments_do_not_count(quote, tmp_path):
    text = "[{.\xa0" * 99
    assert read(tmp_path, f"a\xa0= {quote}{text}{quote} # {text}\nb = 1") == {"a": text, "b": 1}


@pytest.mark.parametrize("number", ["9" * 400, "9" * 9000, "0x" + "f" * 9000], ids=len)
def test_a_huge_number_is_refused(number, tmp_path):
    with pytest.raises(InputError, match="too large for TOML"):
        read(tmp_path, f"a = [{number}]")


def test_a_line_is_found_beyond_a_long_nested_list(tmp_path):
    read(tmp_path, "a = [{ b = [\n" + "1,\xa0\n" * 5000 + "]}]\nwrong = 1\n")
    with pytest.raises(InputError, match="line 5003: wrong: unknown key"):
        read_settings(tmp_path / "a.toml", 1).only(["a"])


def test_files_past_a_limit_are_refused(tmp_path, monkeypatch):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(129 << 20)
    with pytest.raises(InputError, match="large is larger than 16 MiB"):
        read_toml(tmp_path / "large")
    with pytest.raises(InputError, match=r"stdin_file: .*large is larger than 128 MiB"):
        one_case(tmp_path, 'stdin_file = "large"')
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="it is a pipe"):
        one_case(tmp_path, 'stdin_file = "pipe"')
    os.truncate(tmp_path / "large", 600_000)
    monkeypatch.setattr(settings, "MOST_TOTAL_MIB", 1)
    with pytest.raises(InputError, match="pass the limit of 1 MiB"):
        one_case(tmp_path, 'stdin_file = "large"\nfiles = { again = "large" }')


def test_more_provided_files_than_a_sandbox_holds_are_refused(tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("Makefile", *(f"data/{n}" for n in range(4000))):
        (tmp_path / name).touch()
    (tmp_path / "assignment.toml").write_text('[build]\nsources = ["a.c"]\nprovided = ["data"]')
    with pytest.raises(InputError, match="more than 4,000 files"):
        load_assignment(tmp_path)
