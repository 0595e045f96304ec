"""A sandboxed autograder for C++ courses."""

__version__ = "1.0.0"
