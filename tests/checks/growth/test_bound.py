"""The verdict on counts that follow a known formula."""

import math
import random

import pytest

from grader.checks.growth.bound import Bound
from grader.checks.growth.counting import Count

GROWTHS = {
    "log n": math.log2,
    "n": lambda n: n,
    "n log n": lambda n: n * math.log2(n),
    "n^2": lambda n: n**2,
    "n^3": lambda n: n**3,
    "n^4": lambda n: n**4,
}
NEXT = {"log n": "n", "n": "n^2", "n log n": "n^2", "n^2": "n^3", "n^3": "n^4"}


def verdicts(bound, growth):
    """Try sizes, constants and fixed costs of every scale."""
    chance, seen = random.Random(24), set()
    for _ in range(200):
        small = chance.choice([200, 1000, 5000])
        sizes = (small // 8, small, small * chance.choice([2, 3, 4, 10, 100]))
        constant, fixed = 10 ** chance.uniform(0, 4), int(10 ** chance.uniform(0, 9))
        counts = [Count(n, fixed + int(constant * GROWTHS[growth](n)), 0) for n in sizes]
        seen.add(Bound(bound).judge(counts).verdict)
    return seen


@pytest.mark.parametrize("bound", NEXT)
def test_no_constant_fails_a_bound_or_hides_the_next_power(bound):
    assert verdicts(bound, bound) == {"meets"}
    assert verdicts(bound, NEXT[bound]) - {"unclear"} == {"exceeds"}


def test_n_log_n_is_never_told_from_n():
    assert verdicts("n", "n log n") == {"meets"}


def test_chance_in_a_large_fixed_cost_fails_nobody():
    counts = [Count(250, 10**8, 0), Count(2000, 10**8 - 500, 0), Count(8000, 10**8 + 10**6, 0)]
    assert Bound("n").judge(counts).verdict == "unclear"


def test_a_stop_at_the_budget_is_always_a_failure():
    for bound in map(Bound, NEXT):
        small = Count(1000, 12345, 0)
        stopped = Count(3000, bound.budget(small, 3000), 0, stopped=True)
        assert bound.judge([Count(125, 1, 0), small, stopped]).verdict == "exceeds"


@pytest.mark.parametrize("large", [4000, 5600, 6000, 8000, 9000, 10000, 20000])
@pytest.mark.parametrize("first", [1, 3, 10, 15])
def test_a_container_that_doubles_is_linear(first, large):
    def count(size):
        copied = 50 * first * 2 ** math.ceil(math.log2(size / first))
        return Count(size, copied + 30 * size, copied)

    assert Bound("n").judge([*map(count, (250, 2000, large))]).verdict == "meets"


def test_a_square_root_does_not_pass_for_a_logarithm():
    for large, verdict in ((4000, "unclear"), (10**9, "exceeds")):
        counts = [Count(size, 8 + 2 * math.isqrt(size), 0) for size in (125, 1000, large)]
        assert Bound("log n").judge(counts).verdict == verdict
