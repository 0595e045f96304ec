"""The digest by which markers are told whose wrong output is the same."""

from grader.reports.audience import for_audience
from grader.reports.marking.groups import groups_of
from tests.checks.output.test_expectations import programs
from tests.support import grade, one_case

CASES = """
expected = "1\\n"
[[cases]]
name = "secret"
points = 5
hidden = true
arguments = ["2"]
expected = "2\\n"
"""
SHOWN = 'if (argc == 1) return puts("1"), 0; '
LONG = 'for (int i = 0; i < 9000; i++) puts("wrong"); '


def test_only_those_whose_every_byte_is_the_same_are_grouped(local, tmp_path):
    rules = one_case(tmp_path, CASES)
    sources = programs(
        ada=SHOWN + LONG,
        ben=f'{SHOWN}for (int n = 9000; n--;) printf("%s\\n", "wrong");',
        last_byte=SHOWN + LONG + 'printf(" ");',
        stderr=SHOWN + LONG + 'fputs("oh", stderr);',
        status=SHOWN + LONG + "return 3;",
        both_cases=LONG,
        crash=SHOWN + "abort();",
        crash_too=SHOWN + "if (argv) abort();",
        right=SHOWN + 'puts("2");',
        right_too=SHOWN + "puts(argv[1]);",
    )
    results = grade(sources, local, rules)
    assert results["right"].score == 15
    assert [[each.id for each in group] for group in groups_of(results.values())] == [
        ["ada", "ben"]
    ]
    (digest,) = {each.wrong_output for each in results["ada"].criteria} - {""}
    assert digest not in repr(for_audience(results["ada"], "student"))


def test_written_files_count_and_one_that_was_cut_short_is_in_no_group(local, tmp_path):
    (tmp_path / "key").write_text("42\n")
    rules = one_case(tmp_path, 'expected_files = { "out" = "key" }')
    huge = 'put("out", "41"); return truncate("out", {} << 20);'.format
    sources = programs(
        ada='put("out", "41");',
        ben='put("out", "4" "1");',
        other='put("out", "40");',
        huge=huge(14),
        huger=huge(15),
    )
    groups = groups_of(grade(sources, local, rules).values())
    assert [[each.id for each in group] for group in groups] == [["ada", "ben"]]
