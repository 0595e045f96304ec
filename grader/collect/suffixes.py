"""What a compiler takes a file to be, by the end of its name."""

from grader.cpp import UNITS

COMPILED = (*UNITS, ".c", ".C", ".cp", ".c++", ".CPP")
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".H", ".h++", ".tcc", ".tpp", ".ipp", ".inl", ".inc")
OBJECTS = (".o", ".a")
