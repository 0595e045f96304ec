"""Untrusted bytes, exact numbers and C++, as text."""
