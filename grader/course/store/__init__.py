"""The --out folder: what is kept there, and how a new run joins it without losing a grade."""

from pathlib import Path

DEFAULT_OUT = Path("grader-results")
