"""Judging how the boards are printed."""
