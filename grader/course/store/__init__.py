"""Keep the --out folder, and join each new run to it without losing a grade."""

from pathlib import Path

DEFAULT_OUT = Path("grader-results")
