"""Read a roster, and tie work to the students on it. docs/reference/courses.md has the rules."""
