"""Running an assignment's own make or CMake build, and learning from it what it does."""
