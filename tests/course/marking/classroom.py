"""A stored class to mark, without any compiling."""

import json
from fractions import Fraction

from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.model import (
    Attempt,
    ClassResults,
    CriterionResult,
    Finding,
    Student,
    Submission,
)
from tests.support import make_result

WARNING = Finding("compile-warning", "unused variable", "remove it", line=3, file="main.cpp")
DOUBT = Finding("recursion-unclear", "the search is shallow", review=True)
QUESTION = Finding("source-not-built", "extra.cpp was not built", review=True)
ITEMS = {"no-header": Fraction(-1), "vague-names": Fraction(-1, 2)}


def source(student):
    return f'#include <iostream>\nint main() {{\n\tint unused;\n\tputs("{student}");\n}}\n'


def hand_in(
    out,
    *ids,
    text=None,
    doubtful=False,
    items=ITEMS,
    hidden=False,
    assignment="towers",
    printed="",
    origin="",
    more=(),
    **fields,
):
    """Each has 7 of 8 for `output`, and `style` is for a person to mark out of 2."""
    status, findings = ("review", (WARNING, DOUBT)) if doubtful else ("failed", (WARNING,))
    criteria = (
        CriterionResult("output", status, Fraction(7), Fraction(8), findings, wrong_output=printed),
        CriterionResult(
            "style", "review", Fraction(), Fraction(2), manual=True, items=items, hidden=hidden
        ),
    )
    work = [
        Submission(
            Student(each),
            {"main.cpp": (text or source(each)).encode(), **dict(more)},
            Attempt(origin or each),
        )
        for each in ids
    ]
    results = tuple(
        make_result(one.id, criteria, origin=one.attempt.origin, source_digest=one.digest, **fields)
        for one in work
    )
    out.mkdir(exist_ok=True)
    folder = OutFolder(out)
    folder.add_run(Addition(ClassResults(assignment, "local", "g++", results), work, "by id"))
    return folder


def result_of(folder, student):
    return next(each for each in folder.load().submissions if each.id == student)


def page_data(path):
    return json.loads(path.read_text().split('id="data">')[1].split("</script>")[0])
