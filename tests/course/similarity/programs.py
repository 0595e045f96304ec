"""Invented programs that differ as students' do, disguises for them, and a class to store."""

import random
import re
from fractions import Fraction

from grader.course.store.folder import OutFolder
from grader.course.store.merge import Addition
from grader.model import Attempt, ClassResults, CriterionResult, Student, Submission
from tests.support import make_result

STATEMENTS = (
    "{v} = {e};",
    "{v} += {e};",
    "if ({e} < {e}) {{\n        return {e};\n    }}",
    "while ({v} > {e}) {{\n        {v} -= {e};\n    }}",
    "for (int i = 0; i < {v}; i++) {{\n        {v} *= {e};\n    }}",
    "std::cout << ({e}) << std::endl;",
)
PASSED = (CriterionResult("output", "passed", Fraction(1), Fraction(1)),)


def functions(seed, count=4):
    """List functions of about 15 lines. Every name of theirs ends in `_v` and a number."""
    chance = random.Random(seed)

    def expression(names, depth=2):
        if not depth or chance.random() < 0.3:
            return chance.choice([*names, str(chance.randrange(9))])
        form = chance.choice(("{} + {}", "{} * {}", "({} - {})", "{} % {}", "std::max({}, {})"))
        return form.format(expression(names, depth - 1), expression(names, depth - 1))

    def function():
        own, *names = (f"n_v{number}" for number in chance.sample(range(5000), 4))
        body = "".join(f"    {chance.choice(STATEMENTS)}\n" for _ in range(6)).format(
            v="$v", e="$e"
        )
        body = re.sub(r"\$v", lambda _: chance.choice(names), body)
        body = re.sub(r"\$e", lambda _: expression(names), body)
        return f"int {own}(int {', int '.join(names)}) {{\n{body}    return {names[0]};\n}}\n"

    return [function() for _ in range(count)]


def program(seed, count=4):
    return "".join(functions(seed, count))


def disguised(seed, count=4):
    """Rename everything, reverse the functions, and change the layout, braces and constants."""
    text = "".join(reversed(functions(seed, count)))
    text = re.sub(r"n_v(\d+)", r"other\1", text).replace("std::", "").replace(" 0;", " 1;")
    text = re.sub(r"\{\n {8}(.*)\n {4}\}", r"\1 // all my own work", text)
    return "#include <cstdio>\nusing namespace std;\n" + text.replace("    ", "\t")


def classmates(count, starter=""):
    return {f"s{number:04}": starter + program(f"s{number}") for number in range(count)}


def invented_class(count, identical):
    """Each has 430 lines: starter code, code that about 20 others have, and mostly its own."""
    chance, works = random.Random(8), {}
    for number in range(count):
        own = "crowd" if number < identical * count else number
        common = program(f"common{0 if own == 'crowd' else chance.randrange(count // 20)}")
        works[f"s{number:05}"] = program("starter", 5) + common + program(own, 20)
    return works


def store(out, works, origins=None, names=None, graded_with=None):
    """Store a class without compiling it. `works` maps each id to a main.cpp, or to its files."""
    handed_in, results = [], []
    for id, work in sorted(works.items()):
        texts = work if isinstance(work, dict) else {"main.cpp": work}
        files = {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
        origin, name = (origins or {}).get(id, id), (names or {}).get(id)
        handed_in.append(one := Submission(Student(id, name), files, Attempt(origin)))
        results.append(make_result(id, PASSED, name, origin=origin, source_digest=one.digest))
    out.mkdir(parents=True)
    graded = ClassResults("towers", "local", "g++", tuple(results), graded_with=graded_with)
    OutFolder(out).add_run(Addition(graded, handed_in, "in a class"))
    return out
