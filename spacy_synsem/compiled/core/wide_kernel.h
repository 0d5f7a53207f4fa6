// Multiplies in 16 bits, which is precise enough for a transformer's few huge channels.
#pragma once

#include "quantized.h"

class WideKernel {
  public:
    using Level = int16_t;
    static constexpr int ZERO = 0;
    int stride;
    float top;

    WideKernel(int panels, int inputs)
        : stride(inputs + inputs % 2),
          top(std::min(32767.0f, std::floor(std::sqrt(2e9f / inputs)))),  // no sum can leave 32 bits
          lines(size_t(panels) * stride / 2) {}

    float pack(int output, const float* weights, int inputs) {
        std::vector<Level> levels(inputs);
        const float scale = quantize(weights, inputs, top, ZERO, levels.data());
        Level* panel = reinterpret_cast<Level*>(lines.data()) + size_t(output / PANEL) * PANEL * stride;
        for (int i = 0; i < inputs; i++) panel[place(output % PANEL, i)] = levels[i];
        return scale;
    }

    template <int ROWS>
    void multiply(int panel, const Level* levels, int32_t results[ROWS][PANEL]) const {
        const Level* weights = reinterpret_cast<const Level*>(lines.data()) + size_t(panel) * PANEL * stride;
#ifdef __AVX2__
        Sums32 sums[ROWS][2] = {};
#pragma GCC unroll 2
        for (int i = 0; i < stride; i += 2, weights += 2 * PANEL) {
            const __m256i low = load(weights), high = load(weights + PANEL);
            for (int row = 0; row < ROWS; row++) {
                const __m256i pair = repeat_four_bytes(levels + row * stride + i);
                sums[row][0] += Sums32(_mm256_madd_epi16(pair, low));
                sums[row][1] += Sums32(_mm256_madd_epi16(pair, high));
            }
        }
        for (int row = 0; row < ROWS; row++)
            for (int half = 0; half < 2; half++)
                _mm256_store_si256(reinterpret_cast<__m256i*>(results[row]) + half, __m256i(sums[row][half]));
#else
        for (int output = 0; output < PANEL; output++, weights += stride) {
            int32_t sums[ROWS] = {};
            for (int i = 0; i < stride; i++)
                for (int row = 0; row < ROWS; row++) sums[row] += levels[row * stride + i] * weights[i];
            for (int row = 0; row < ROWS; row++) results[row][output] = sums[row];
        }
#endif
    }

  private:
    struct alignas(64) Line {
        Level levels[2 * PANEL];
    };
    std::vector<Line> lines;

    // Where a weight lies in its panel: in the order that `multiply` reads them.
    int place(int output, int input) const {
#ifdef __AVX2__
        return (input / 2 * PANEL + output) * 2 + input % 2;
#else
        return output * stride + input;
#endif
    }
};
