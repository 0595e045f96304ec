"""Seeded programs whose functions call one another in every way that the probe must follow.

Each function takes `n`, the depth still allowed, and folds its arguments into what it returns,
so a damaged register changes what the program prints. `./queens K` runs program K of a source.
"""

import random

PRELUDE = """#include <cstdarg>
#include <cstdio>
#include <cstdlib>
typedef unsigned long U;
struct Big { U part[5]; };
struct Pair { double real; U whole; };
"""
# A declaration, a call, and what the arguments add up to. `@` is the function's name.
SHAPES = [
    ("U @(int n)", "@(n - 1)", "1"),
    ("static U @(int n, char a)", "@(n - 1, 'a' + n)", "a"),
    ("inline U @(int n, U &a)", "@(n - 1, v)", "++a"),
    (
        "U @(int n, U a, U b, U c, U d, U e, U f, U g)",
        "@(n - 1, v, 2, 3, 4, 5, 6, v + 7)",
        "a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g",
    ),
    (
        "U @(int n, double a, float b, double c, double d, double e, double f, double g, double h)",
        "@(n - 1, n + .5, 2, 3, 4, 5, 6, 7, n + 8.5)",
        "U(a * b + c * d + e * f + g * h)",
    ),
    ("U @(int n, long double a)", "@(n - 1, n * 1.5L)", "U(a * 2)"),
    ("U @(int n, Big a)", "@(n - 1, Big{{v, 1, 2, 3, v}})", "a.part[0] + a.part[4]"),
    ("U @(int n, Pair a)", "@(n - 1, Pair{2.5, v})", "U(a.real * 2) + a.whole"),
    ("template <class T> U @(int n, T a)", "@(n - 1, short(v & 99))", "a"),
    (
        "U @(int n, ...)",
        "@(n - 1, 4.5)",
        "({ va_list a; va_start(a, n); U r = va_arg(a, double) * 2; va_end(a); r; })",
    ),
]
# Ways to reach a call, which is `@`.
ROUTES = [
    "v = v * 31 + @;",
    "v += @;",
    "if (v % 3) v ^= @;",
    "for (int i = 0; i < 2; i++) v += @;",
    "v += [&] { return @; }();",
    "v += static_cast<U (*)(int, U)>([](int n, U v) { return @; })(n, v);",
    "{ struct A { virtual U go(int, U) = 0; };"
    " struct B : A { U go(int n, U v) { return @; } } b; A *a = &b; v += a->go(n, v); }",
    "{ struct M { U got; M(int n, U v) : got(@) {} ~M() { got = 0; } }; v += M(n, v).got; }",
    "{ char room[v % 40 + 1]; room[0] = 1; v += @; v += room[0]; }",
    "try { v += [&]() -> U { throw @; }(); } catch (U thrown) { v += thrown; }",
]
ASIDES = [
    "v += first(v);",
    "v += second(v) + first(v + 1);",
    "v += third(v);",
    'std::printf("%lu\\n", v % 1000);',
    'std::printf("%d ", n);',
]
CALLBACK = (
    "{ U all[9]; for (U &each : all) each = v = v * 7 % 1009;"
    " std::qsort(all, 9, sizeof v, order); v += all[2]; }"
)
HELPERS = """U first(U v) { return v % 7; }
U second(U v) { return first(v) + first(v / 2); }
U third(U v) { int a = v % 5; return second(a) + a; }
int order(const void *a, const void *b) { return first(*(const U *)a) - first(*(const U *)b); }
"""
ENDINGS = ["", "", "", "std::exit(3);", "std::abort();"]


def program(seed):
    chance = random.Random(seed)
    functions = [
        [part.replace("@", f"f{number}") for part in chance.choice(SHAPES)]
        for number in range(chance.randint(1, 5))
    ]

    def statements(callees):
        made = chance.sample(ASIDES + [CALLBACK] * (seed % 10 == 0), chance.randint(0, 2))
        for _ in range(chance.randint(1, 2) if callees else 0):
            made.append(chance.choice(ROUTES).replace("@", chance.choice(callees)[1]))
        chance.shuffle(made)
        return " ".join(made)

    recursive = seed % 3
    text = HELPERS + "".join(f"{declaration};\n" for declaration, _, _ in functions)
    for number, (declaration, _, total) in enumerate(functions):
        body = statements(functions if recursive else functions[:number])
        text += f"{declaration} {{ U v = n + {total}; if (n <= 0) return v; {body} return v; }}\n"
    start = f"int n = {chance.randint(3, 6)}; U v = {seed}; {statements(functions)}"
    report = 'std::printf("%lu\\nunflushed", v);'
    text += f"void start() {{ {start} {report} {chance.choice(ENDINGS)} }}\n"
    return f"namespace p{seed} {{\n{text}}}\n"


def source(seeds):
    starts = " ".join(f"case {seed}: p{seed}::start(); break;" for seed in seeds)
    main = f"int main(int, char **words) {{ switch (std::atoi(words[1])) {{ {starts} }} }}\n"
    return PRELUDE + "".join(map(program, seeds)) + main
