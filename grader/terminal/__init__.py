"""Print and set the exit code, for both `grader` and a handout, with no library."""
