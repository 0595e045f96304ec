"""This package maps a program's addresses to the lines, loops and variables of its source."""
