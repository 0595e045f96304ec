"""A stored class of any size, half way through its marking, made without compiling it all."""

from dataclasses import replace
from fractions import Fraction

from grader.course.marking.decide import Marking, marks, signed
from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.course.store.sources import read_sources
from grader.model import Attempt, CriterionResult, Student, Submission
from tests.support import with_fields

ITEMS = {"no-header": Fraction(-1), "vague-names": Fraction(-1, 2)}
STYLE = CriterionResult(
    "style", "review", Fraction(), Fraction(2), summary="marked by staff", manual=True, items=ITEMS
)


def store_class(graded, out, count, late=None, dated=lambda attempt, number: attempt):
    """The results in `graded` in turn, each with a source of its own and a criterion to mark."""
    samples = OutFolder(graded).load()
    sources = [read_sources(graded, result) for result in samples.submissions]
    work, results = [], []
    for number in range(count):
        student, at = f"student{number:05}", number % len(sources)
        own = f"\nint student_number = {number};\n".encode()
        files = {name: data + own for name, data in sources[at].items()}
        work.append(Submission(Student(student), files, dated(Attempt(student), number)))
        sample = samples.submissions[at]
        fields = {"name": f"Invented Person {number}", "source_digest": work[-1].digest}
        criteria = (*sample.criteria, STYLE)
        results.append(with_fields(sample, id=student, origin=student, criteria=criteria, **fields))
    out.mkdir()
    folder = OutFolder(out)
    folder.add_run(
        Addition(replace(samples, submissions=tuple(results), late=late), work, "in a class")
    )

    def half_marked(stored, _):
        said = Marking("style", None, ["no-header"], "who wrote this?", "queens.cpp", 1)
        return {
            each.id: marks(each, said, signed("ann"), read_sources(out, each))
            for each in stored.submissions[::2]
        }

    folder.decide(half_marked)
    return [each.id for each in work]
