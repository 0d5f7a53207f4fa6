// Activations without branches or library calls, so that loops over them vectorize.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

// Limits a value to a range. NaN becomes the lower end.
inline float bounded(float x, float low, float high) {
    x = x > low ? x : low;
    return x < high ? x : high;
}

// e^x as 2^whole * e^rest, with a Taylor series for the rest. Relative error about 3e-6.
inline float exponential(float x) {
    const float power = bounded(x, -60, 60) * 1.44269504f;
    const int32_t biased = int32_t(power + 127.5f), bits = biased << 23;
    const float rest = (power - float(biased - 127)) * 0.69314718f;
    float whole;
    std::memcpy(&whole, &bits, sizeof whole);
    return whole * (1 + rest * (1 + rest * (1 / 2.f + rest * (1 / 6.f + rest * (1 / 24.f + rest * (1 / 120.f))))));
}

// tanh by Lambert's continued fraction, cut after seven terms. It reaches 1 at 4.97, and is at most 1e-4 off.
inline float squash(float x) {
    x = bounded(x, -4.97f, 4.97f);
    const float square = x * x;
    return x * (135135 + square * (17325 + square * (378 + square))) / (135135 + square * (62370 + square * (3150 + square * 28)));
}

inline float sigmoid(float x) { return 0.5f + 0.5f * squash(0.5f * x); }

inline float largest(const float* values, int count) {
    // Eight running maxima, since the compiler may not reorder a single one.
    float peaks[8];
    std::fill_n(peaks, 8, values[0]);
    int i = 0;
    for (; i + 8 <= count; i += 8)
        for (int lane = 0; lane < 8; lane++) peaks[lane] = values[i + lane] > peaks[lane] ? values[i + lane] : peaks[lane];
    for (; i < count; i++) peaks[0] = std::max(peaks[0], values[i]);
    return *std::max_element(peaks, peaks + 8);
}

inline void add_scaled(float* __restrict sum, const float* __restrict values, float scale, int count) {
    for (int i = 0; i < count; i++) sum[i] += scale * values[i];
}
