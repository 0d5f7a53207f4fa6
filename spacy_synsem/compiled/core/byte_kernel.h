// Multiplies in bytes with AVX2, about twice as fast as in 16 bits.
//
// The gain comes from adding up a block's products in 16-bit lanes before widening them. Those sums
// wrap around on the way, but end exact: the weights are scaled so that no lane's total can overflow.
#pragma once

#include "quantized.h"

class ByteKernel {
  public:
    using Level = uint8_t;  // the instruction takes one side unsigned
    static constexpr int ZERO = 64;
    static constexpr float top = 63;
    int stride;

    ByteKernel(int panels, int inputs) : stride((inputs + BLOCK - 1) / BLOCK * BLOCK), blocks(size_t(panels) * stride / BLOCK) {}

    float pack(int output, const float* weights, int inputs) {
        Floats lane_totals(2 * stride / BLOCK);
        for (int i = 0; i < inputs; i++) lane_totals[i / BLOCK * 2 + i % 4 / 2] += std::abs(weights[i]);
        const float fullest = *std::max_element(lane_totals.begin(), lane_totals.end());
        const float own_top = std::min(127.0f, LANE_ROOM * largest_magnitude(weights, inputs) / fullest);
        std::vector<int8_t> levels(inputs);
        const float scale = quantize(weights, inputs, own_top, 0, levels.data());
        for (int i = 0; i < inputs; i++) {
            Block& block = blocks[(size_t(output / PANEL) * stride + i) / BLOCK];
            block.weights[i % BLOCK / 4][output % PANEL][i % 4] = levels[i];
            block.starts[output % PANEL][i % 4 / 2] -= uint16_t(ZERO * levels[i]);
        }
        return scale;
    }

    template <int ROWS>
    void multiply(int panel, const Level* levels, int32_t results[ROWS][PANEL]) const {
        std::memset(results, 0, sizeof(int32_t) * ROWS * PANEL);
        const Block* block = &blocks[size_t(panel) * stride / BLOCK];
        for (int first = 0; first < stride; first += BLOCK, block++) {
            Sums16 sums[ROWS][2];
            for (int row = 0; row < ROWS; row++)
                for (int half = 0; half < 2; half++) sums[row][half] = Sums16(load(block->starts[8 * half]));
#pragma GCC unroll 2
            for (int step = 0; step < BLOCK / 4; step++) {
                const __m256i low = load(block->weights[step][0]), high = load(block->weights[step][8]);
                for (int row = 0; row < ROWS; row++) {
                    const __m256i four = repeat_four_bytes(levels + row * stride + first + 4 * step);
                    sums[row][0] += Sums16(_mm256_maddubs_epi16(four, low));
                    sums[row][1] += Sums16(_mm256_maddubs_epi16(four, high));
                }
            }
            for (int row = 0; row < ROWS; row++)
                for (int half = 0; half < 2; half++) {
                    __m256i* total = reinterpret_cast<__m256i*>(results[row]) + half;
                    *total = _mm256_add_epi32(*total, _mm256_madd_epi16(__m256i(sums[row][half]), _mm256_set1_epi16(1)));
                }
        }
    }

  private:
    static constexpr int BLOCK = 32;
    static constexpr float LANE_ROOM = 32767 / top - BLOCK / 4;  // less half a level for rounding each weight

    struct alignas(64) Block {
        uint16_t starts[PANEL][2];  // cancel what ZERO adds
        int8_t weights[BLOCK / 4][PANEL][4];
    };
    std::vector<Block> blocks;
};
