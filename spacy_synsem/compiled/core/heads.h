// The head selector and its advice from nn/heads.py, for one sentence.
#pragma once

#include "activations.h"
#include "linear.h"

struct HeadAdvice {
    int length = 0;
    float doubt = 0;
    Floats arcs;      // [dependent][head]
    Floats complete;  // [position][head]: the chance that nothing from the position on has that head

    // Log probabilities of reading on, of a left arc and of a right arc.
    void advise(int second, int top, int buffer, float advice[3]) const {
        const float left = arcs[second * length + top];
        const float right = arcs[top * length + second] * complete[buffer * length + top];
        const float chances[] = {1 - left - right, left, right};
        for (int kind = 0; kind < 3; kind++) advice[kind] = std::log(bounded(chances[kind], 0, 1) + doubt);
    }
};

struct HeadSelector {
    Linear project;  // a character as a dependent, as a head, and its score for choosing itself
    Linear bilinear;
    Floats distances;
    float slope, doubt;

    HeadAdvice select(const float* vectors, int length) const {
        const int width = bilinear.inputs, farthest = int(distances.size()) / 2, padded = (length + RUN - 1) / RUN * RUN;
        Floats projected, dependents(size_t(length) * width), heads(size_t(width) * padded), queries, products(padded);
        project.apply(vectors, length, projected);
        for (int position = 0; position < length; position++) {
            const float* own = &projected[size_t(position) * project.outputs];
            for (int i = 0; i < width; i++) dependents[position * width + i] = std::max(own[i], slope * own[i]);
            for (int i = 0; i < width; i++) heads[i * padded + position] = std::max(own[width + i], slope * own[width + i]);
        }
        bilinear.apply(dependents.data(), length, queries);
        HeadAdvice advice{length, doubt, Floats(size_t(length) * length), Floats(size_t(length + 1) * length, 1)};
        for (int dependent = length - 1; dependent >= 0; dependent--) {
            float* scores = &advice.arcs[dependent * length];
            for (int first = 0; first < padded; first += RUN) {
                float sums[RUN] = {};
                for (int i = 0; i < width; i++)
                    for (int j = 0; j < RUN; j++) sums[j] += queries[dependent * width + i] * heads[i * padded + first + j];
                std::copy_n(sums, RUN, &products[first]);
            }
            for (int head = 0; head < length; head++)
                scores[head] = products[head] + distances[farthest + std::clamp(head - dependent, -farthest, farthest)];
            scores[dependent] = projected[size_t(dependent) * project.outputs + 2 * width];
            softmax(scores, length);
            float* complete = &advice.complete[dependent * length];
            for (int head = 0; head < length; head++) complete[head] = complete[length + head] * (1 - scores[head]);
        }
        return advice;
    }

  private:
    static constexpr int RUN = 32;  // heads scored at once, in registers

    static void softmax(float* scores, int count) {
        const float peak = largest(scores, count);
        for (int i = 0; i < count; i++) scores[i] = exponential(scores[i] - peak);
        float total = 0;
        for (int i = 0; i < count; i++) total += scores[i];
        for (int i = 0; i < count; i++) scores[i] /= total;
    }
};
