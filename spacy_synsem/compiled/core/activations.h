// Activations without branches or library calls, so that loops over them vectorize.
#pragma once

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

inline float sigmoid(float x) { return 1 / (1 + exponential(-x)); }

inline float squash(float x) { return 2 * sigmoid(2 * x) - 1; }  // tanh

inline void add_scaled(float* sum, const float* values, float scale, int count) {
    for (int i = 0; i < count; i++) sum[i] += scale * values[i];
}
