"""This package judges which boards were printed, and whether the source stores them."""
