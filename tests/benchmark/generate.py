"""A class of distinct submissions, made from the samples."""

import random
import re

from tests.support import QUEENS, SAMPLES

EXTRA_HEADERS = ("algorithm", "cmath", "cstdlib", "iomanip", "string", "vector")
FLOOD = "eddie_endless"  # the baseline has no limits, and would never finish it


def generate_class(folder, count, flooding=0.0):
    """The samples in turn, faults included, each with its own number and up to 3 more headers."""
    chance = random.Random(8)
    samples = [path for path in sorted(SAMPLES.glob("[!.]*")) if path.name != FLOOD]
    for number in range(count):
        floods = number < flooding * count
        sample = SAMPLES / FLOOD if floods else samples[number % len(samples)]
        student = folder / f"student{chance.randrange(10**8):08}"
        student.mkdir(parents=True)
        for header in sample.glob("*.h"):
            (student / header.name).write_bytes(header.read_bytes())
        source = next(sample.glob("*.cpp")).read_text()
        extra = chance.sample(EXTRA_HEADERS, chance.choice((0, 0, 1, 1, 2, 3)))
        includes = "".join(f"#include <{name}>\n" for name in extra)
        end = re.search(r"#include.*\n", source).end()
        text = f"{source[:end]}{includes}{source[end:]}\nint student_number = {number};\n"
        (student / "queens.cpp").write_text(text)
        (student / "Makefile").write_text(QUEENS.makefile + "all: queens\n")
    return folder
