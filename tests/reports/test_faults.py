"""The commonest faults say no more than is true of every student whom they count."""

from fractions import Fraction

import pytest

from grader.model import CriterionResult, Finding
from grader.reports.html.faults import common_faults
from tests.support import grade, make_result, one_case


def faults(*students):
    """Each student is a list of findings."""
    rubrics = (
        CriterionResult("all", "failed", Fraction(), Fraction(1), tuple(s)) for s in students
    )
    return common_faults([make_result(str(n), (rubric,)) for n, rubric in enumerate(rubrics)])


def sentences(*students):
    return [fault["sentence"] for fault in faults(*students)]


@pytest.mark.parametrize(
    ("messages", "sentence"),
    [
        (["12 is not a factor"] * 2, "For 2 students, 12 is not a factor."),
        (
            ["1,200 moves are illegal", "90 moves are illegal"],
            "For 2 students, between 90 and 1,200 moves are illegal.",
        ),
        (
            ['disc 1 of 3 is on "B"', 'disc 2 of 3 is on "C"'],
            "For 2 students, disc … of 3 is on ….",
        ),
        (
            ["too few", "too many", "too many"],
            "3 students had the finding `own`. For 2 of them, too many.",
        ),
        (["too few", "too many"], "2 students had the finding `own`."),
    ],
)
def test_findings_without_a_headline_say_what_their_messages_share(messages, sentence):
    assert sentences(*([Finding("own", message)] for message in messages)) == [sentence]


def test_a_message_is_held_to_its_cases_and_a_student_counts_once():
    a, b = (Finding("own", "nothing was printed", case=case) for case in "ab")
    assert sentences([a, b], [b]) == ["For 2 students, in “b”, nothing was printed."]
    assert sentences([a], [b]) == ["For 2 students, in one case or more, nothing was printed."]


def test_tests_are_counted_by_name_and_doubts_apart():
    head, tail = (
        Finding(
            "test-failed", f"{name} is wrong", case=name, headline=f"did not pass the test “{name}”"
        )
        for name in ("head", "tail")
    )
    doubt = Finding("test-failed", "it has a main()", case="head", review=True)
    found = faults([tail], [head, tail], [doubt])
    assert [(fault["sentence"], fault["members"]) for fault in found] == [
        ("2 students did not pass the test “tail”. For each, tail is wrong.", [0, 1]),
        ("1 student did not pass the test “head”.", [1]),
        ("1 student raised a doubt for a person to settle.", [2]),
    ]
    assert len({fault["key"] for fault in found}) == 3


def test_the_example_has_a_line_and_is_not_hidden_where_there_is_a_choice():
    kinds = ({}, {"file": "a.cpp", "line": 4, "hidden": True}, {"file": "b.cpp", "line": 7})
    (fault,) = faults(*([Finding("crash", "it fell over", **kind)] for kind in kinds))
    assert fault["example"] == {"student": 2, "place": "b.cpp line 7"}


def test_real_compile_errors_and_rules_are_grouped_by_what_they_share(local, tmp_path):
    rules = '[criteria.own]\ncheck = "rules"\npoints = 1\nforbid = ["goto", "globals"]'
    assignment = one_case(tmp_path / "rules", f'expected = ""\n{rules}\nrequire = ["solve"]')
    sources = {
        "ann": "int main() { return total; }",
        "ben": "int main() { return width; }",
        "cy": "int main() { return 0 }",
        "di": "int a; void solve() {} int main() { goto end; end: return 0; }",
        "ed": "int b; int main() {}",
    }
    results = grade({id: {"main.cpp": text} for id, text in sources.items()}, local, assignment)
    assert [fault["sentence"] for fault in common_faults(list(results.values()))] == [
        "3 students had code that does not compile or link. "
        "For 2 of them, … has not been declared.",
        "2 students broke the rule against global variables.",
        "1 student broke the rule against `goto`.",
        "1 student broke the rule that requires a function or class `solve`.",
        "For 1 student, with this change it would compile, and score 10/11.",
    ]
