"""This package gives hints for wrong, repeated and missing boards.

A hint says what was seen. It names a cause only if no other ordinary mistake prints the same;
otherwise it names the alternatives, or a way to tell them apart. A wrong guess would send a
beginner looking in the wrong place.
"""
