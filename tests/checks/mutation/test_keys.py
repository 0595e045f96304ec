"""An author's mistake stops grading before it starts."""

import pytest

from grader.checks import make_plan
from grader.errors import InputError
from tests.checks.mutation.planted import BUGS, BUILD, MAKEFILE, SIZE, bug, planted
from tests.support import cli, prepared

HEADER_IS_THEIRS = 'sources = ["my_tests.cpp", "size.cpp", "size.h"]'


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"bugs": bug("a", "absent", "n")}, 'the text of the bug "a" is not in size.cpp'),
        ({"bugs": bug("a", " n", "m")}, "occurs 3 times: size.cpp line 3, size.cpp line 4"),
        ({"bugs": bug("a", "", "m")}, "find: is empty"),
        ({"bugs": bug("a", "-n", "-n")}, "does not change the code"),
        ({"bugs": bug("a", "-n", "- n /* oops */")}, "does not change the code"),
        ({"bugs": BUGS + bug("sign", "< 0", "< 1")}, 'another bug is called "sign"'),
        ({"bugs": bug(" ", "-n", "n")}, "must be one line of text"),
        ({"bugs": bug("a", "-n", "n", hnit="x")}, "hnit: unknown key"),
        ({"bugs": ""}, "bugs: there must be 1 to 100"),
        ({"keys": "enough = 0"}, "enough: 0 is out of range"),
        ({"keys": "enough = 3"}, "enough: 3 is out of range"),
        ({"keys": "deduction = 0.5"}, "share the points equally"),
        ({"keys": 'framework = "gtest"\nlist_arguments = ["-n"]'}, "arguments of the grader's own"),
        ({"reference": ""}, "reference: missing"),
        ({"reference": 'reference = { size.cpp = "staff/size.cpp" }'}, "is not the name of a"),
        ({"reference": 'reference = { "size.cpp" = "../size.cpp" }'}, "cannot be used"),
        ({"files": {"staff/size.cpp": None}}, "there is no staff/size.cpp"),
        ({"build": 'sources = ["size.cpp"]\nprogram = "my_tests"'}, "replaces every file"),
        ({"build": HEADER_IS_THEIRS, "files": {"size.h": None}}, "each student writes differently"),
    ],
)
def test_a_mistake_in_the_keys_is_refused(changes, said, tmp_path):
    with pytest.raises(InputError, match=said):
        make_plan(planted(tmp_path, **changes))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (
            {"bugs": bug("a", "-n", "-m")},
            r'"a" does not compile: size.cpp:4:\d+: error: .m. was not',
        ),
        ({"bugs": bug("a", "-n", "-(n)")}, "does not change the compiled code"),
        ({"bugs": bug("a", "(int n)", "(long n)")}, "leaves _Z7size_ofi undefined"),
        ({"bugs": bug("a", "return", "int f(); f(); return")}, "undefined reference to .f"),
        ({"files": {"staff/size.cpp": f"{SIZE}oops"}}, "reference: does not compile"),
        ({"reference": 'reference = { "sise.cpp" = "staff/size.cpp" }'}, "never reads this"),
        (
            {
                "build": BUILD.replace('"size.cpp"', '"size.cpp", "own.h"'),
                "files": {"size.h": '#include "own.h"'},
            },
            "size.cpp reads own.h, which each student writes differently",
        ),
        (
            {
                "build": 'sources = ["my_tests.cpp"]\nprovided = ["size.h", "size.cpp"]',
                "reference": 'reference = { "size.cpp" = "size.cpp" }',
                "keys": '[[cases]]\nname = "a"\nexpected = ""\npoints = 1',
                "files": {"size.cpp": SIZE},
            },
            "size.cpp is always hidden, but my_tests is built from it too",
        ),
    ],
)
def test_a_mistake_that_takes_a_compiler_is_refused(changes, said, local, tmp_path):
    with pytest.raises(InputError, match=said):
        prepared(planted(tmp_path, **changes), local)


def test_selftest_names_a_bug_that_does_not_compile(local, tmp_path):
    example = '[[examples]]\npath = "staff"\nscore = 0\n'
    planted(tmp_path, bugs=bug("typo", "-n", "-") + example)
    said = cli("selftest", tmp_path, "--sandbox=local", exits=2).stderr
    assert 'the bug "typo" does not compile' in " ".join(said.split())


def test_a_find_of_several_lines_matches_whatever_ends_them(tmp_path):
    bugs = "[[criteria.own.bugs]]\r\nname = 'a'\r\nreplace = '{ return -'\r\n"
    bugs += "find = '''{\r\n    return'''"
    files = {"staff/size.cpp": "\ufeff" + SIZE.replace("\n", " \r\n"), "Makefile": MAKEFILE}
    check = make_plan(planted(tmp_path, bugs=bugs, files=files)).checks[-1]
    assert b"{ return - n < 0" in check.mutation.bugs[0].text


def test_the_reference_decides_the_digest_and_is_never_provided(tmp_path):
    build = BUILD.replace('"size.h"', '"size.h", "staff"')
    first = make_plan(planted(tmp_path, build=build))
    assert [*first.assignment.provided] == ["size.h"]
    assert first.has_hidden
    before = make_plan(planted(tmp_path)).assignment.digest
    assert (
        before
        != make_plan(planted(tmp_path, files={"staff/size.cpp": f"{SIZE}\n"})).assignment.digest
    )
