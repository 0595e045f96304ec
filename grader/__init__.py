"""The grader is a sandboxed autograder for C++ courses."""

__version__ = "2.0.0"
