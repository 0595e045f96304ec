"""This package finds the boards and headers in an output, without judging them."""
