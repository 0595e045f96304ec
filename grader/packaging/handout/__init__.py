"""One file for students: the grader, its libraries, and what is shown of one assignment."""
