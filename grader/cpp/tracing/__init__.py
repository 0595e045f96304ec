"""From addresses in a program to lines, loops and variables of its source."""
