#include "mode.h"

#include <algorithm>

Mode mode(std::vector<int> values) {
    std::sort(values.begin(), values.end());
    Mode best = {0, 0};
    int run = 0;
    for (std::size_t at = 0; at < values.size(); at++) {
        run = at > 0 && values[at] == values[at - 1] ? run + 1 : 1;
        if (run > best.count) best = {values[at], run};
    }
    return best;
}
