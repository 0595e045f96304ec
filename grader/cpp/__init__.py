"""This package knows C and C++ programs: their tokens, and instruments to watch them."""
