"""What the grader knows of C and C++ programs: their tokens, and instruments to watch them."""
