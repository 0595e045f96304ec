"""Reading C++ as text."""

from grader.cpp import syntax

SOURCE = """\
#include <vector>
  #  include"lib/a b.h" // mine
// #include <set>
/*
#include "old.h"
*/ #include /* why */ <sys/types.h>
auto text = R"(
#include <map>
)";
#include HEADER
puts("#include <list>");
"""


def test_includes_are_listed_except_in_comments_and_literals():
    found = syntax.includes(SOURCE)
    assert [(each.name, each.quoted, each.line) for each in found] == [
        ("vector", False, 1),
        ("lib/a b.h", True, 2),
        ("sys/types.h", False, 6),
    ]
    assert all(SOURCE[slice(*each.span)] == each.name for each in found)
