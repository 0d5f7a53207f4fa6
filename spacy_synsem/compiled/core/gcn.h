// The gated GCN of nn/gcn.py, for one sentence, without building an adjacency matrix.
#pragma once

#include "activations.h"
#include "linear.h"

// Two columns of the node table of knowledge/graphs.py, or one. In an arc graph, a character hears
// those whose `speaks` equals its `listens`. In a label graph, `listens` holds a bit for each label.
struct Graph {
    int listens, speaks;
    Floats labels;                // the label nodes' embeddings; none in an arc graph
    std::vector<Linear> layers;   // each gives the message, and then the gate
};

struct GCN {
    static constexpr int COLUMNS = 4;
    std::vector<Graph> graphs;

    Floats convolve(const float* vectors, const int32_t* table, int length) const {
        Floats characters, summed, nodes, heard;
        std::vector<Floats> labels;
        for (const Graph& graph : graphs) labels.push_back(graph.labels);
        for (size_t depth = 0; depth < graphs[0].layers.size(); depth++) {
            const int width = graphs[0].layers[depth].outputs - 1;
            summed.assign(size_t(length) * width, 0);
            for (size_t g = 0; g < graphs.size(); g++) {
                const Linear& layer = graphs[g].layers[depth];
                const int label_count = int(labels[g].size()) / layer.inputs, count = length + label_count;
                nodes.resize(size_t(count) * layer.outputs);
                layer.apply(depth ? characters.data() : vectors, length, nodes.data());
                layer.apply(labels[g].data(), label_count, nodes.data() + size_t(length) * layer.outputs);
                const Floats scales = label_count ? hear_labels(graphs[g], table, length, label_count, width, nodes, heard)
                                                  : hear_arcs(graphs[g], table, length, width, nodes, heard);
                labels[g].assign(size_t(label_count) * width, 0);
                for (int node = 0; node < count; node++) {
                    const float* own = &nodes[size_t(node) * layer.outputs];
                    const float weight = sigmoid(own[width]) * scales[node];
                    float* out = node < length ? &summed[size_t(node) * width] : &labels[g][size_t(node - length) * width];
                    add_scaled(out, own, weight * scales[node], width);
                    add_scaled(out, &heard[size_t(node) * width], weight, width);
                }
                for (float& value : labels[g]) value = std::max(value, 0.0f);
            }
            for (float& value : summed) value = std::max(value, 0.0f);
            characters.swap(summed);
        }
        return characters;
    }

  private:
    // Both fill `heard` with A D^-1/2 H W, and return the diagonal of D^-1/2.
    static Floats hear_arcs(const Graph& graph, const int32_t* table, int length, int width, const Floats& nodes, Floats& heard) {
        const auto speaks = [&](int node) { return table[node * COLUMNS + graph.speaks]; };
        const auto listens = [&](int node) { return table[node * COLUMNS + graph.listens]; };
        Floats speakers(length), scales(length), said(size_t(length) * width);
        for (int node = 0; node < length; node++)
            if (speaks(node) >= 0) speakers[speaks(node)]++;
        for (int node = 0; node < length; node++) {
            scales[node] = 1 / std::sqrt(1 + (listens(node) >= 0 ? speakers[listens(node)] : 0));
            if (speaks(node) >= 0) add_scaled(&said[speaks(node) * width], &nodes[node * (width + 1)], scales[node], width);
        }
        heard.assign(said.size(), 0);
        for (int node = 0; node < length; node++)
            if (listens(node) >= 0) std::copy_n(&said[listens(node) * width], width, &heard[node * width]);
        return scales;
    }

    static Floats hear_labels(
        const Graph& graph, const int32_t* table, int length, int label_count, int width, const Floats& nodes, Floats& heard
    ) {
        const auto for_each_edge = [&](auto visit) {
            for (int node = 0; node < length; node++)
                for (int bits = table[node * COLUMNS + graph.listens], label = length; bits; bits >>= 1, label++)
                    if (bits & 1) visit(node, label), visit(label, node);
        };
        Floats scales(length + label_count, 1);
        for_each_edge([&](int node, int) { scales[node]++; });
        for (float& scale : scales) scale = 1 / std::sqrt(scale);
        heard.assign(scales.size() * width, 0);
        for_each_edge([&](int node, int other) {
            add_scaled(&heard[node * width], &nodes[other * (width + 1)], scales[other], width);
        });
        return scales;
    }
};
