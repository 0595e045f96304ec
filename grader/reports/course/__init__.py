"""Show a whole course, by student and assignment: in the terminal, as a CSV and as a page."""
