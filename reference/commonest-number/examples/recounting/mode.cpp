// Right, but it goes through all the numbers again for each of them.
#include "mode.h"

#include <algorithm>

Mode mode(std::vector<int> values) {
    Mode best = {0, 0};
    for (int value : values) {
        int count = std::count(values.begin(), values.end(), value);
        if (count > best.count || (count == best.count && value < best.value))
            best = {value, count};
    }
    return best;
}
