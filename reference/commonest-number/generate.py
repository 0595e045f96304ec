"""The inputs of the generated cases, and of the growth criterion."""

from random import Random


def generate(random: Random, size: int) -> str:
    """Draw from few enough numbers that some are repeated, and that ties are common."""
    return " ".join(str(random.randint(-size // 2, size // 2)) for _ in range(size)) + "\n"
