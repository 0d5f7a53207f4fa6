// Linear layers in 16-bit integers. Each input row has its own scale and integer sums are exact,
// so a row's result never depends on the rows beside it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#ifdef __GNUC__
// GCC takes __m256i for 64-bit lanes, and spills registers when sums are kept in it.
using Sums = int32_t __attribute__((vector_size(32)));
#else
struct Sums {
    __m256i lanes;
    Sums(__m256i lanes = _mm256_setzero_si256()) : lanes(lanes) {}
    operator __m256i() const { return lanes; }
    void operator+=(Sums other) { lanes = _mm256_add_epi32(lanes, other.lanes); }
};
#endif
#endif

using Floats = std::vector<float>;
using Ints = std::vector<int>;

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

// Fills `levels` with whole numbers up to `top`, and returns the size of one level.
inline float quantize(const float* values, int count, float top, int16_t* levels) {
    const float largest = largest_magnitude(values, count);
    if (!(largest > 1e-20f && largest < 1e20f)) {
        std::fill_n(levels, count, int16_t{0});
        return 0;
    }
    const float factor = top / largest;
    for (int i = 0; i < count; i++) levels[i] = int16_t(int32_t(values[i] * factor + std::copysign(0.5f, values[i])));
    return largest / top;
}

class Linear {
  public:
    int inputs, outputs;

    // `weight` is (outputs, inputs).
    Linear(const float* weight, const float* bias, int outputs, int inputs)
        : inputs(inputs), outputs(outputs), pairs((inputs + 1) / 2), panels((outputs + PANEL - 1) / PANEL),
          top(std::min(32767.0f, std::floor(std::sqrt(2e9f / inputs)))),  // no sum can leave 32 bits
          packed(size_t(panels) * pairs), scales(panels * PANEL), biases(panels * PANEL) {
        std::vector<int16_t> levels(inputs);
        for (int output = 0; output < outputs; output++) {
            scales[output] = quantize(weight + size_t(output) * inputs, inputs, top, levels.data());
            biases[output] = bias[output];
            int16_t* panel = packed[size_t(output / PANEL) * pairs].levels;
            for (int i = 0; i < inputs; i++) panel[place(output % PANEL, i)] = levels[i];
        }
    }

    // (rows, inputs) -> (rows, outputs).
    void apply(const float* x, int rows, float* y) const {
        thread_local std::vector<int16_t> buffer;
        if (buffer.size() < size_t(CHUNK) * 2 * pairs) buffer.resize(size_t(CHUNK) * 2 * pairs);
        int16_t* levels = buffer.data();
        float steps[CHUNK];
        for (int first = 0; first < rows; first += CHUNK) {
            const int count = std::min(CHUNK, rows - first);
            for (int row = 0; row < count; row++)
                steps[row] = quantize(x + size_t(first + row) * inputs, inputs, top, levels + row * 2 * pairs);
            for (int panel = 0; panel < panels; panel++)
                for (int row = 0; row < count; row += 4) {
                    const int16_t* own = levels + row * 2 * pairs;
                    float* out = y + size_t(first + row) * outputs;
                    switch (count - row) {
                        case 1: multiply<1>(panel, own, steps + row, out); break;
                        case 2: multiply<2>(panel, own, steps + row, out); break;
                        case 3: multiply<3>(panel, own, steps + row, out); break;
                        default: multiply<4>(panel, own, steps + row, out);
                    }
                }
        }
    }

    void apply(const float* x, int rows, Floats& y) const {
        y.resize(size_t(rows) * outputs);
        apply(x, rows, y.data());
    }

  private:
    // A panel of outputs and a chunk of rows fit the first-level cache together.
    static constexpr int PANEL = 16, CHUNK = 16;
    int pairs, panels;
    float top;
    struct alignas(64) Line {
        int16_t levels[2 * PANEL];
    };
    std::vector<Line> packed;  // `pairs` lines a panel
    Floats scales, biases;

    // Where a weight lies in its panel: in the order that the kernel below reads them.
    int place(int output, int input) const {
#ifdef __AVX2__
        return (input / 2 * PANEL + output) * 2 + input % 2;
#else
        return output * 2 * pairs + input;
#endif
    }

    template <int ROWS>
    void multiply(int panel, const int16_t* levels, const float* steps, float* y) const {
        const int16_t* weights = packed[size_t(panel) * pairs].levels;
        const int first = panel * PANEL, stride = 2 * pairs;
        float results[ROWS][PANEL];
#ifdef __AVX2__
        Sums sums[ROWS][2] = {};
#pragma GCC unroll 2
        for (int i = 0; i < stride; i += 2, weights += 2 * PANEL) {
            const __m256i low = _mm256_load_si256(reinterpret_cast<const __m256i*>(weights));
            const __m256i high = _mm256_load_si256(reinterpret_cast<const __m256i*>(weights + PANEL));
            for (int row = 0; row < ROWS; row++) {
                int32_t bits;
                std::memcpy(&bits, levels + row * stride + i, sizeof bits);
                const __m256i pair = _mm256_set1_epi32(bits);
                sums[row][0] += Sums(_mm256_madd_epi16(pair, low));
                sums[row][1] += Sums(_mm256_madd_epi16(pair, high));
            }
        }
        for (int row = 0; row < ROWS; row++)
            for (int half = 0; half < 2; half++) {
                const __m256 scale = _mm256_mul_ps(_mm256_loadu_ps(&scales[first + 8 * half]), _mm256_set1_ps(steps[row]));
                const __m256 bias = _mm256_loadu_ps(&biases[first + 8 * half]);
                _mm256_storeu_ps(results[row] + 8 * half, _mm256_fmadd_ps(_mm256_cvtepi32_ps(__m256i(sums[row][half])), scale, bias));
            }
#else
        for (int j = 0; j < PANEL; j++, weights += stride) {
            int32_t sums[ROWS] = {};
            for (int i = 0; i < stride; i++)
                for (int row = 0; row < ROWS; row++) sums[row] += levels[row * stride + i] * weights[i];
            for (int row = 0; row < ROWS; row++) results[row][j] = sums[row] * (scales[first + j] * steps[row]) + biases[first + j];
        }
#endif
        for (int row = 0; row < ROWS; row++) {
            float* out = y + size_t(row) * outputs + first;
            if (first + PANEL <= outputs)
                std::memcpy(out, results[row], sizeof results[row]);
            else
                std::copy_n(results[row], outputs - first, out);
        }
    }
};
