"""Collecting evidence and scoring it. Nothing here knows a kind of check by name."""
