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
// A sentence that ends hands its lane to the next.
inline void run_lstm(const Linear& gates, const float* x, const Ints& lengths, bool backward, float* y, int stride) {
    const int units = gates.outputs / 4, width = gates.inputs - units;
    const Ints firsts = first_rows(lengths), order = longest_first(lengths);
    Floats joined(size_t(LANES) * gates.inputs), cells(size_t(LANES) * units), opened;
    const auto hidden = [&](int lane) { return &joined[lane * gates.inputs + width]; };
    int lanes = 0, rows[LANES], remaining[LANES];
    for (size_t next = 0;;) {
        for (; lanes < LANES && next < order.size() && lengths[order[next]]; next++, lanes++) {
            rows[lanes] = backward ? firsts[order[next] + 1] - 1 : firsts[order[next]];
            remaining[lanes] = lengths[order[next]];
            std::fill_n(hidden(lanes), units, 0);
            std::fill_n(&cells[lanes * units], units, 0);
        }
        if (!lanes) return;
        for (int lane = 0; lane < lanes; lane++) std::copy_n(x + size_t(rows[lane]) * width, width, &joined[lane * gates.inputs]);
        gates.apply(joined.data(), lanes, opened);
        for (int lane = lanes - 1; lane >= 0; lane--) {
            lstm_step(&opened[lane * gates.outputs], units, &cells[lane * units], hidden(lane));
            std::copy_n(hidden(lane), units, y + size_t(rows[lane]) * stride);
            rows[lane] += backward ? -1 : 1;
            if (--remaining[lane] || lane == --lanes) continue;
            rows[lane] = rows[lanes], remaining[lane] = remaining[lanes];
            std::copy_n(hidden(lanes), units, hidden(lane));
            std::copy_n(&cells[lanes * units], units, &cells[lane * units]);
        }
    }
}
