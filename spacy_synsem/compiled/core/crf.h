// The best path of nn/crf.py, for one sentence.
#pragma once

#include <utility>

#include "activations.h"
#include "constraints.h"
#include "linear.h"

struct CRF {
    enum Place { MIDDLE, END, BEGIN, SINGLE };
    Floats between, after_begin, first, last;

    // `scores` is (length, 4, tags): emissions on entry, best scores on return. Gives word starts and tags.
    std::pair<Ints, Ints> best_path(float* scores, const Constraints& constraints) const {
        const int tags = constraints.tag_count;
        const auto at = [&](int position, Place place) { return scores + (size_t(position) * 4 + place) * tags; };
        Floats going_on(tags, 100 * FORBIDDEN), opening = first;
        for (int position = 0; position < constraints.length; position++) {
            float *middle = at(position, MIDDLE), *end = at(position, END);
            float *begin = at(position, BEGIN), *single = at(position, SINGLE);
            const float peak = *std::max_element(middle, middle + 4 * tags), boundary = constraints.boundaries[position];
            for (int i = 0; i < 4 * tags; i++) middle[i] = bounded(middle[i] - peak, -100, 0);
            const float* allowed = constraints.tag_scores(position);
            for (int tag = 0; tag < tags; tag++) {
                going_on[tag] -= std::max(boundary, 0.0f);
                opening[tag] += std::min(boundary, 0.0f) + allowed[tag];
            }
            for (float* place : {middle, end}) add_scaled(place, going_on.data(), 1, tags);
            for (float* place : {begin, single}) add_scaled(place, opening.data(), 1, tags);
            for (int tag = 0; tag < tags; tag++) going_on[tag] = std::max(middle[tag], begin[tag] + after_begin[tag]);
            std::fill(opening.begin(), opening.end(), -INFINITY);
            for (int before = 0; before < tags; before++) {
                const float closed = std::max(end[before], single[before]), *onward = &between[before * tags];
                for (int tag = 0; tag < tags; tag++) opening[tag] = std::max(opening[tag], closed + onward[tag]);
            }
        }
        Ints starts, chosen;
        for (int position = constraints.length - 1; position >= 0; position--) {
            const auto closing = [&](int tag) {
                const float onward = chosen.empty() ? last[tag] : between[tag * tags + chosen.back()];
                return std::max(at(position, END)[tag], at(position, SINGLE)[tag]) + onward;
            };
            int tag = 0;
            for (int other = 1; other < tags; other++) tag = closing(other) > closing(tag) ? other : tag;
            bool opens = at(position, SINGLE)[tag] > at(position, END)[tag];
            while (!opens && position > 0) {
                position--;
                opens = at(position, BEGIN)[tag] + after_begin[tag] > at(position, MIDDLE)[tag];
            }
            starts.push_back(position);
            chosen.push_back(tag);
        }
        return {Ints(starts.rbegin(), starts.rend()), Ints(chosen.rbegin(), chosen.rend())};
    }
};
