// The best path of nn/crf.py, for one sentence.
#pragma once

#include <utility>

#include "activations.h"
#include "constraints.h"
#include "linear.h"

struct CRF {
    enum Place { MIDDLE, END, BEGIN, SINGLE };
    Floats between, after_begin, first, last;
    float spread;  // between the largest and the smallest of `between`

    // `scores` is (length, 4, tags): emissions on entry, best scores on return. Gives word starts and tags.
    std::pair<Ints, Ints> best_path(float* scores, const Constraints& constraints) const {
        const int tags = constraints.tag_count;
        const auto at = [&](int position, Place place) { return scores + (size_t(position) * 4 + place) * tags; };
        Floats going_on(tags, 100 * FORBIDDEN), opening = first, closed(tags);
        for (int position = 0; position < constraints.length; position++) {
            float *middle = at(position, MIDDLE), *end = at(position, END);
            float *begin = at(position, BEGIN), *single = at(position, SINGLE);
            const float peak = largest(middle, 4 * tags), boundary = constraints.boundaries[position];
            for (int i = 0; i < 4 * tags; i++) middle[i] = bounded(middle[i] - peak, -100, 0);
            const float* allowed = constraints.tag_scores(position);
            for (int tag = 0; tag < tags; tag++) {
                going_on[tag] -= std::max(boundary, 0.0f);
                opening[tag] += std::min(boundary, 0.0f) + allowed[tag];
            }
            for (float* place : {middle, end}) add_scaled(place, going_on.data(), 1, tags);
            for (float* place : {begin, single}) add_scaled(place, opening.data(), 1, tags);
            for (int tag = 0; tag < tags; tag++) going_on[tag] = std::max(middle[tag], begin[tag] + after_begin[tag]);
            for (int tag = 0; tag < tags; tag++) closed[tag] = std::max(end[tag], single[tag]);
            // A tag further behind than any transition can make up for need not be tried.
            const float hopeless = largest(closed.data(), tags) - spread;
            std::fill(opening.begin(), opening.end(), -INFINITY);
            for (int before = 0; before < tags; before++) {
                if (closed[before] < hopeless) continue;
                const float own = closed[before], *onward = &between[before * tags];
                for (int tag = 0; tag < tags; tag++) opening[tag] = std::max(opening[tag], own + onward[tag]);
            }
        }
        Ints starts, chosen;
        for (int position = constraints.length - 1; position >= 0; position--) {
            for (int tag = 0; tag < tags; tag++) {
                const float onward = chosen.empty() ? last[tag] : between[tag * tags + chosen.back()];
                closed[tag] = std::max(at(position, END)[tag], at(position, SINGLE)[tag]) + onward;
            }
            const int tag = int(std::max_element(closed.begin(), closed.end()) - closed.begin());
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
