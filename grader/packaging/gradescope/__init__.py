"""Grading inside Gradescope: the bundle to upload, and what it runs there."""
