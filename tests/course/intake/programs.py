"""Tiny programs that tell apart whose file was picked, and shorthand for gathering them."""

from grader.course.intake import gather
from grader.model import Wanted


def program(mark="", top=""):
    return f"{top}\n// {mark}\nint main() {{ return 1; }}\n".lstrip().encode()


A, B, C = program("a"), program("b"), program("c")
PDF = b"%PDF-1.4\n"
BINARY = b"\x7fELF" + bytes(200)


def read(*paths, sources=("queens.cpp",), provided=None, patterns=(), hidden=None, **options):
    wanted = Wanted(tuple(sources), provided or {}, patterns, hidden=hidden or {})
    return gather(paths, wanted, **options)


def outcomes(intake):
    """For each id: the source that will be built, or the code of the problem."""
    return {
        one.id: one.problem.code if one.problem else one.files["queens.cpp"]
        for one in intake.submissions
    }
