#pragma once
#include <vector>

struct Mode {
    int value, count;
};

// The number that occurs most often, and how often. Of several, the smallest. Of none, {0, 0}.
Mode mode(std::vector<int> values);
