# The handout's flags. make's built-in rule does the rest: `make queens` builds queens.cpp.
CXXFLAGS+=-Wall -Werror -std=c++11
