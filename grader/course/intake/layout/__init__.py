"""Decide whether a path holds one student or a class, and whose each entry is."""
