// The LSTM, as torch.nn.LSTM computes it, over sentences laid end to end.
#pragma once

#include <numeric>

#include "activations.h"
#include "linear.h"

// Sentences that step together, so that each weight is fetched once for all of them.
constexpr int LANES = 16;

// Where each sentence starts, and then where the last one ends.
inline Ints first_rows(const Ints& lengths) {
    Ints firsts(lengths.size() + 1);
    std::partial_sum(lengths.begin(), lengths.end(), firsts.begin() + 1);
    return firsts;
}

inline Ints longest_first(const Ints& lengths) {
    Ints order(lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return lengths[a] > lengths[b]; });
    return order;
}

inline void lstm_step(const float* __restrict gates, int units, float* __restrict cell, float* __restrict hidden) {
    const float *admit = gates, *keep = gates + units, *update = gates + 2 * units, *show = gates + 3 * units;
    for (int i = 0; i < units; i++) cell[i] = sigmoid(keep[i]) * cell[i] + sigmoid(admit[i]) * squash(update[i]);
    for (int i = 0; i < units; i++) hidden[i] = sigmoid(show[i]) * squash(cell[i]);
}

// One direction. `gates` reads an input joined to the last hidden state. Rows of `y` are `stride` apart.
inline void run_lstm(const Linear& gates, const float* x, const Ints& lengths, bool backward, float* y, int stride) {
    const int units = gates.outputs / 4, width = gates.inputs - units, count = int(lengths.size());
    const Ints firsts = first_rows(lengths), order = longest_first(lengths);
    Floats joined, cells, opened;
    for (int group = 0; group < count; group += LANES) {
        const int* sentences = &order[group];
        int lanes = std::min(LANES, count - group);
        joined.assign(size_t(lanes) * gates.inputs, 0);
        cells.assign(size_t(lanes) * units, 0);
        for (int step = 0; step < lengths[sentences[0]]; step++) {
            while (lengths[sentences[lanes - 1]] <= step) lanes--;
            const auto row = [&](int lane) {
                return size_t(backward ? firsts[sentences[lane] + 1] - 1 - step : firsts[sentences[lane]] + step);
            };
            for (int lane = 0; lane < lanes; lane++) std::copy_n(x + row(lane) * width, width, &joined[lane * gates.inputs]);
            gates.apply(joined.data(), lanes, opened);
            for (int lane = 0; lane < lanes; lane++) {
                float* hidden = &joined[lane * gates.inputs + width];
                lstm_step(&opened[lane * gates.outputs], units, &cells[lane * units], hidden);
                std::copy_n(hidden, units, y + row(lane) * stride);
            }
        }
    }
}
