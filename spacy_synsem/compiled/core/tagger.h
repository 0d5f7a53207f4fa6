// The tagger of nn/tagger.py, for one sentence.
#pragma once

#include "crf.h"
#include "gcn.h"

struct Tagger {
    GCN gcn;
    bool sums;
    Linear output;
    CRF crf;

    std::pair<Ints, Ints> tag(const float* vectors, int width, const int32_t* table, const Constraints& constraints) const {
        Floats joined, emissions;
        if (!gcn.graphs.empty()) {
            const Floats convolved = gcn.convolve(vectors, table, constraints.length);
            const int added = int(convolved.size()) / constraints.length;
            joined.resize(size_t(constraints.length) * output.inputs);
            for (int position = 0; position < constraints.length; position++) {
                float* row = &joined[size_t(position) * output.inputs];
                std::copy_n(vectors + size_t(position) * width, width, row);
                add_scaled(sums ? row : row + width, &convolved[size_t(position) * added], 1, added);
            }
            vectors = joined.data();
        }
        output.apply(vectors, constraints.length, emissions);
        return crf.best_path(emissions.data(), constraints);
    }
};
