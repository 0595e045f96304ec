"""What a run is given, and advice that holds for any assignment."""

import pytest

from grader.assignment.load import load_assignment
from tests.support import grade


@pytest.fixture
def run(tmp_path):
    """Grade one `main` on cases given as (stdin, expected)."""

    def graded(sandbox, headers, body, *cases):
        text = 'format_version = 1\n[build]\nsources = ["main.cpp"]\n'
        for number, (stdin, expected) in enumerate(cases):
            text += f'[[cases]]\nname = "case{number}"\npoints = 1\n'
            text += f'stdin = "{stdin}"\nexpected = "{expected}\\n"\n'
        (tmp_path / "assignment.toml").write_text(text, encoding="utf-8")
        (tmp_path / "Makefile").write_text("CXXFLAGS += -std=c++11 -pthread\n")
        source = "".join(f"#include <{name}>\n" for name in ("iostream", *headers.split()))
        source += f"using namespace std;\nint main() {{ {body} }}\n"
        return grade({"ann": {"main.cpp": source}}, sandbox, load_assignment(tmp_path))["ann"]

    return graded


def hints(result):
    return " ".join(finding.hint for finding in (*result.findings, *result.notes))


@pytest.mark.parametrize(
    "choice",
    [
        'setlocale(LC_ALL, "");',
        'setlocale(LC_ALL, "en_US.UTF-8");',
        'locale::global(locale(""));',
        'ios::sync_with_stdio(false); wcout.imbue(locale("")); wcin.imbue(locale("C.UTF-8"));',
    ],
)
def test_wide_characters_are_read_and_printed_as_utf_8(choice, run, sandbox):
    body = f'{choice} wstring word; wcin >> word; wcout << word.size() << L"♛" << word << endl;'
    assert run(sandbox, "clocale locale", body, ("Größe", "5♛Größe")).status == "passed"


def test_compiler_messages_stay_in_the_c_locale(run, sandbox):
    (finding,) = run(sandbox, "", "absent();", ("", "")).findings
    assert "'absent'" in " ".join((finding.message, *finding.detail))


def test_threads_up_to_the_process_limit_simply_work(run, sandbox):
    body = """pthread_t all[60]; int made = 0;
        auto nap = [](void *) -> void * { usleep(100000); return 0; };
        for (auto &one : all) made += !pthread_create(&one, 0, nap, 0);
        cout << made << endl;"""
    assert run(sandbox, "pthread.h unistd.h", body, ("", "60")).status == "passed"


def test_reading_is_remarked_on_only_when_no_case_has_input(run, local):
    body = "int n, sum = 0; while (cin >> n) sum += n; cout << sum << endl;"
    assert run(local, "", body, ("", "0"), ("1 2", "3")).notes == ()
    assert [note.code for note in run(local, "", body, ("", "0")).notes] == ["reads-input"]


def test_a_loop_on_empty_input_is_not_told_to_stop_reading(run, local):
    body = "int n; while (!(cin >> n)) cerr << string(999, '?'); cout << n << endl;"
    said = hints(run(local, "", body, ("", "none"), ("1", "1")))
    assert "remove" not in said


def test_one_read_of_empty_input_is_not_blamed_for_an_endless_loop(run, local):
    body = "int n = 0; cin >> n; for (;;) cout << string(999, '?');"
    assert "read" not in hints(run(local, "", body, ("", "none"), ("1", "1")))


@pytest.mark.parametrize(
    ("call", "is_index"),
    [
        ("vector<int>().at(1);", True),
        ("string().substr(1);", True),
        ("string().at(1);", True),
        ("map<int, int>().at(1);", False),
        ('stoi("99999999999");', False),
    ],
)
def test_out_of_range_is_blamed_on_an_index_only_when_it_is_one(call, is_index, run, local):
    result = run(local, "map vector", call, ("", ""))
    assert "crash" in result.codes
    assert ("indexes start at 0" in hints(result)) == is_index
