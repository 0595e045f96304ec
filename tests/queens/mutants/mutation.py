"""A mutant is a right program with one token changed or one statement dropped, at random.

Each line of a program that may be changed ends with a comment that names its part.
"""

import random
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

_TOKEN = re.compile(
    r"""'(?:\\.|[^'])'|"[^"]*"|<\w+(?:<\w+>)?>|\w+|<<|\+\+|--|&&|\|\||[-+<>=!]=|\S"""
)
_FUNCTION = re.compile(r"( *)(?:void|bool|int|explicit) (\w+)\(.*\{")
_DECLARATION = re.compile(r"(?:const |static )?(?:int|bool|string|vector|Board)\b")
_INTEGER = re.compile(r"\bint &?(\w+)\b(?![\[(])|, (\w+) =")
_OPERATORS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "==": ("!=", "=", "<=", ">="),
    "!=": ("==",),
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "++": ("--",),
    "--": ("++",),
    "+=": ("-=", "="),
    "&&": ("||",),
    "||": ("&&",),
    "!": ("",),
    "true": ("false",),
    "false": ("true",),
    "continue": ("break",),
}


@dataclass(frozen=True)
class Line:
    code: str
    part: str
    function: str
    """The function's name is empty for a line outside every function."""


@dataclass(frozen=True)
class Program:
    path: Path

    @cached_property
    def lines(self):
        lines, function, end = {}, "", None
        for number, text in enumerate(self.path.read_text().splitlines(), 1):
            code, _, part = text.partition(" // ")
            if head := _FUNCTION.fullmatch(code):
                function, end = head[2], head[1] + "}"
            lines[number] = Line(code, part, function)
            if code == end:
                function = ""
        return lines


@dataclass(frozen=True)
class Mutant:
    program: Program
    number: int
    code: str

    @property
    def line(self):
        return self.program.lines[self.number]

    @property
    def source(self):
        return "".join(
            f"{self.code if number == self.number else line.code}\n"
            for number, line in self.program.lines.items()
        )

    def __str__(self):
        return f"{self.program.path.name}:{self.number} ({self.line.part}) {self.code.strip()}"


PROGRAMS = [Program(path) for path in sorted(Path(__file__).parent.glob("programs/*.cpp"))]


def mutants(seed, each):
    """Draw equally many mutants of each program. Every place that can change is as likely."""
    chance = random.Random(seed)
    return [
        chance.choice(site)
        for program in PROGRAMS
        for site in chance.sample(list(sites(program)), each)
    ]


def sites(program):
    """For each place that can be changed, give the mutants that change it."""
    for number, line in program.lines.items():
        if not line.part:
            continue
        code = line.code
        if code.endswith(";") and not _DECLARATION.match(code.strip()):
            yield [Mutant(program, number, "{}")]
        variables = _variables(program, number)
        for token in _TOKEN.finditer(code):
            before, after = code[: token.start()], code[token.end() :]
            if not before.endswith("int ") and (others := _replacements(token[0], variables)):
                yield [Mutant(program, number, before + other + after) for other in others]


def _variables(program, number):
    """Return the integers that the function has declared as far as this line."""
    function = program.lines[number].function
    above = (line for at, line in program.lines.items() if at <= number)
    code = " ".join(line.code for line in above if function and line.function == function)
    return sorted({first or later for first, later in _INTEGER.findall(code)})


def _replacements(token, variables):
    if token.isdigit():
        return [str(value) for value in (int(token) - 1, int(token) + 1) if value >= 0]
    if token in variables:
        return [other for other in variables if other != token]
    return _OPERATORS.get(token, ())
