"""Run a class: take work in, store results, mark, charge for lateness, and hand back."""
