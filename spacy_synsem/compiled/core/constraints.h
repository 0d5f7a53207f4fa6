// One sentence's constraints, as in text/sentence.py and nn/constraints.py.
#pragma once

#include <cstdint>

constexpr float FORCED = 1e4f, FORBIDDEN = -FORCED;

struct Constraints {
    int length, tag_count;
    const float* boundaries;   // by position
    const int32_t* patterns;   // by position, a row of `pattern_scores`
    const float* pattern_scores;

    const float* tag_scores(int position) const { return pattern_scores + patterns[position] * tag_count; }

    Constraints slice(int first, int count) const {
        return {count, tag_count, boundaries + first, patterns + first, pattern_scores};
    }
};
