// What both kinds of linear layer need.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#endif

using Floats = std::vector<float>;
using Ints = std::vector<int>;

// A panel of outputs and a chunk of rows fit the first-level cache together.
constexpr int PANEL = 16, CHUNK = 16;

inline float largest_magnitude(const float* values, int count) {
    // Compared as bits, which order as the magnitudes do, so that the loop vectorizes.
    int32_t largest = 0;
    for (int i = 0; i < count; i++) {
        int32_t bits;
        std::memcpy(&bits, values + i, sizeof bits);
        largest = std::max(largest, bits & 0x7fffffff);
    }
    float magnitude;
    std::memcpy(&magnitude, &largest, sizeof magnitude);
    return magnitude;
}

// Fills `levels` with `zero` plus whole numbers up to `top` either way, and returns the size of one level.
template <typename Level>
float quantize(const float* __restrict values, int count, float top, int zero, Level* __restrict levels) {
    const float peak = largest_magnitude(values, count);
    if (!(peak > 1e-20f && peak < 1e20f)) {
        std::fill_n(levels, count, Level(zero));
        return 0;
    }
    const float factor = top / peak;
    for (int i = 0; i < count; i++) levels[i] = Level(zero + int32_t(values[i] * factor + std::copysign(0.5f, values[i])));
    return peak / top;
}

// y = x W + b in integers. Each input row has its own scale and integer sums are exact, so a row's
// result never depends on the rows beside it. `Kernel` holds W and multiplies a panel by a few rows.
template <typename Kernel>
class QuantizedLinear {
  public:
    int inputs, outputs;

    // `weight` is (outputs, inputs).
    QuantizedLinear(const float* weight, const float* bias, int outputs, int inputs)
        : inputs(inputs), outputs(outputs), panels((outputs + PANEL - 1) / PANEL), kernel(panels, inputs),
          scales(panels * PANEL), biases(panels * PANEL) {
        std::copy_n(bias, outputs, biases.begin());
        for (int output = 0; output < outputs; output++) scales[output] = kernel.pack(output, weight + size_t(output) * inputs, inputs);
    }

    // (rows, inputs) -> (rows, outputs).
    void apply(const float* x, int rows, float* y) const {
        thread_local std::vector<Level> buffer;
        const int stride = kernel.stride;
        if (buffer.size() < size_t(CHUNK) * stride) buffer.resize(size_t(CHUNK) * stride);
        Level* levels = buffer.data();
        float steps[CHUNK];
        for (int first = 0; first < rows; first += CHUNK) {
            const int count = std::min(CHUNK, rows - first);
            for (int row = 0; row < count; row++)
                steps[row] = quantize(x + size_t(first + row) * inputs, inputs, kernel.top, Kernel::ZERO, levels + row * stride);
            for (int panel = 0; panel < panels; panel++)
                for (int row = 0; row < count; row += 4) {
                    const Level* own = levels + row * stride;
                    float* out = y + size_t(first + row) * outputs;
                    switch (count - row) {
                        case 1: fill<1>(panel, own, steps + row, out); break;
                        case 2: fill<2>(panel, own, steps + row, out); break;
                        case 3: fill<3>(panel, own, steps + row, out); break;
                        default: fill<4>(panel, own, steps + row, out);
                    }
                }
        }
    }

    void apply(const float* x, int rows, Floats& y) const {
        y.resize(size_t(rows) * outputs);
        apply(x, rows, y.data());
    }

  private:
    using Level = typename Kernel::Level;
    int panels;
    Kernel kernel;
    Floats scales, biases;

    template <int ROWS>
    void fill(int panel, const Level* levels, const float* steps, float* y) const {
        alignas(32) int32_t sums[ROWS][PANEL];
        kernel.template multiply<ROWS>(panel, levels, sums);
        const int first = panel * PANEL;
        for (int row = 0; row < ROWS; row++) {
            float* out = y + size_t(row) * outputs + first;
#ifdef __AVX2__
            if (first + PANEL <= outputs) {
                for (int j = 0; j < PANEL; j += 8) {
                    const __m256 sum = _mm256_cvtepi32_ps(_mm256_load_si256(reinterpret_cast<__m256i*>(sums[row] + j)));
                    const __m256 scale = _mm256_mul_ps(_mm256_loadu_ps(&scales[first + j]), _mm256_set1_ps(steps[row]));
                    _mm256_storeu_ps(out + j, _mm256_fmadd_ps(sum, scale, _mm256_loadu_ps(&biases[first + j])));
                }
                continue;
            }
#endif
            for (int j = 0; j < std::min(PANEL, outputs - first); j++)
                out[j] = sums[row][j] * (scales[first + j] * steps[row]) + biases[first + j];
        }
    }
};

#ifdef __AVX2__
// A register of sums. GCC takes __m256i for 64-bit lanes, and spills when narrower sums are kept in it.
#ifdef __GNUC__
using Sums16 = uint16_t __attribute__((vector_size(32)));
using Sums32 = int32_t __attribute__((vector_size(32)));
#else
template <int BITS>
struct Sums {
    __m256i lanes;
    Sums(__m256i lanes = _mm256_setzero_si256()) : lanes(lanes) {}
    operator __m256i() const { return lanes; }
    void operator+=(Sums other) { lanes = BITS == 16 ? _mm256_add_epi16(lanes, other) : _mm256_add_epi32(lanes, other); }
};
using Sums16 = Sums<16>;
using Sums32 = Sums<32>;
#endif

inline __m256i load(const void* aligned) { return _mm256_load_si256(static_cast<const __m256i*>(aligned)); }

inline __m256i repeat_four_bytes(const void* source) {
    int32_t bits;
    std::memcpy(&bits, source, sizeof bits);
    return _mm256_set1_epi32(bits);
}
#endif
