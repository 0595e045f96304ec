"""This package judges how the boards are printed."""
