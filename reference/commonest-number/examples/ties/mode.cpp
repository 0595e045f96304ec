// Of two numbers that are equally common, this keeps the one that got there first.
#include "mode.h"

#include <map>

Mode mode(std::vector<int> values) {
    std::map<int, int> counts;
    Mode best = {0, 0};
    for (int value : values)
        if (++counts[value] > best.count) best = {value, counts[value]};
    return best;
}
