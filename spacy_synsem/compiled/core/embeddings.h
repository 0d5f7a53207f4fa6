// The small encoder's input from nn/encoders.py: each character between its two bigrams, normalized.
#pragma once

#include <optional>
#include <string>

#include "activations.h"
#include "quantized.h"

// An n-gram table of nn/ngrams.py, as a hash table over weights at half precision.
class Table {
  public:
    int width;

    Table(const int64_t* keys, const uint16_t* halves, int rows, int width)
        : width(width), halves(halves, halves + size_t(rows) * width), slots(2 * size_t(rows) + 1) {
        for (int row = 1; row < rows; row++) slots[find(keys[row])] = {keys[row], row};
    }

    void read(int64_t key, float* __restrict vector) const {
        const uint16_t* own = &halves[size_t(slots[find(key)].row) * width];
        for (int i = 0; i < width; i++) {
            // Moved into a float's fields, a half is too small by the difference of the exponents' biases.
            const uint32_t bits = uint32_t(own[i] & 0x8000) << 16 | uint32_t(own[i] & 0x7fff) << 13;
            std::memcpy(vector + i, &bits, sizeof bits);
            vector[i] *= 0x1p112f;
        }
    }

  private:
    struct Slot {
        int64_t key = 0;
        int row = 0;  // in an empty slot, the row of unknown n-grams
    };
    std::vector<uint16_t> halves;
    std::vector<Slot> slots;

    size_t find(int64_t key) const {
        size_t slot = (uint64_t(key) * 0x9e3779b97f4a7c15 >> 32) * slots.size() >> 32;
        while (slots[slot].row && slots[slot].key != key) slot = slot + 1 < slots.size() ? slot + 1 : 0;
        return slot;
    }
};

// The word list of nn/word_list.py.
struct WordList {
    Table grades;    // one wide
    Floats weights;  // (place, grade, width): the places of the shortest word, then those of the next
    int shortest, longest, grade_count;
    int64_t key_range;
};

struct Embeddings {
    Table characters, bigrams;
    std::optional<WordList> words;
    int64_t code_points;  // by which an n-gram's key multiplies that of all but its last character
    Floats scale, shift;
    float epsilon;

    // Fills a row of `scale.size()` for each character.
    void embed(const std::u32string& sentence, float* rows) const {
        const int width = int(scale.size()), length = int(sentence.size()), after = bigrams.width + characters.width;
        for (int position = 0; position < length; position++) {
            float* row = rows + position * width;
            if (position) std::copy_n(row - bigrams.width, bigrams.width, row);
            else bigrams.read(sentence[0], row);
            characters.read(sentence[position], row + bigrams.width);
            bigrams.read(sentence[position] * code_points + sentence[position + 1], row + after);  // 0 ends a string
        }
        if (words) add_words(sentence, rows + bigrams.width, width);
        for (float* row = rows; row < rows + length * width; row += width) {
            const float mean = total(row, width, [](float x) { return x; }) / width;
            const float factor = 1 / std::sqrt(total(row, width, [=](float x) { return (x - mean) * (x - mean); }) / width + epsilon);
            for (int i = 0; i < width; i++) row[i] = (row[i] - mean) * factor * scale[i] + shift[i];
        }
    }

  private:
    void add_words(const std::u32string& sentence, float* rows, int stride) const {
        const int width = characters.width, length = int(sentence.size());
        for (int start = 0; start < length; start++) {
            int64_t key = 0;
            for (int size = 1, first_place = 0; size <= words->longest && start + size <= length; size++) {
                key = (key * code_points + sentence[start + size - 1]) % words->key_range;
                if (size < words->shortest) continue;
                float grade;
                words->grades.read(key, &grade);
                for (int place = 0; grade > 0 && place < size; place++) {
                    const int row = (first_place + place) * words->grade_count + int(grade);
                    add_scaled(rows + (start + place) * stride, &words->weights[row * width], 1, width);
                }
                first_place += size;
            }
        }
    }

    // Eight running sums, since the compiler may not reorder a single one.
    template <typename Term>
    static float total(const float* values, int count, Term term) {
        float sums[8] = {}, sum = 0;
        int i = 0;
        for (; i + 8 <= count; i += 8)
            for (int lane = 0; lane < 8; lane++) sums[lane] += term(values[i + lane]);
        for (; i < count; i++) sum += term(values[i]);
        for (const float part : sums) sum += part;
        return sum;
    }
};
