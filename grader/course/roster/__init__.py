"""Read a roster, and tie work to the students on it. docs/courses.md has the rules."""
