// The Python bindings. setup.py builds them twice: MODULE names the portable build or the AVX2 one.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "embeddings.h"
#include "parser.h"
#include "tagger.h"

namespace py = pybind11;
using FloatArray = py::array_t<float, py::array::c_style | py::array::forcecast>;
using IntArray = py::array_t<int32_t, py::array::c_style | py::array::forcecast>;

namespace {

void require_shape(const py::array& array, py::ssize_t rows, py::ssize_t width) {
    if (array.size() != rows * width) throw py::value_error("The arrays do not fit the network. Was it trained with another encoder?");
}

Constraints constraints_of(const Ints& lengths, const FloatArray& boundaries, const IntArray& patterns, const FloatArray& scores) {
    const int total = first_rows(lengths).back();
    require_shape(boundaries, total, 1);
    require_shape(patterns, total, 1);
    return {total, int(scores.shape(1)), boundaries.data(), patterns.data(), scores.data()};
}

std::vector<const float*> rows_of(const std::vector<FloatArray>& vectors, const Ints& lengths, int width) {
    std::vector<const float*> rows;
    for (size_t number = 0; number < lengths.size(); number++) {
        require_shape(vectors.at(number), lengths[number], width);
        rows.push_back(vectors[number].data());
    }
    return rows;
}

Table table_of(const py::array_t<int64_t, py::array::c_style>& keys, const py::array_t<uint16_t, py::array::c_style>& halves) {
    require_shape(halves, keys.size(), halves.shape(1));
    return Table(keys.data(), halves.data(), int(keys.size()), int(halves.shape(1)));
}

FloatArray embed(const Embeddings& embeddings, const std::vector<std::u32string>& sentences) {
    const size_t width = embeddings.scale.size();
    size_t total = 0, first = 0;
    for (const std::u32string& sentence : sentences) total += sentence.size();
    FloatArray result({total, width});
    for (const std::u32string& sentence : sentences) {
        embeddings.embed(sentence, result.mutable_data() + first * width);
        first += sentence.size();
    }
    return result;
}

FloatArray bilstm(const Linear& forward, const Linear& backward, const FloatArray& vectors, const Ints& lengths) {
    const int units = forward.outputs / 4, total = first_rows(lengths).back();
    require_shape(vectors, total, forward.inputs - units);
    FloatArray result({total, 2 * units});
    float* output = result.mutable_data();
    {
        py::gil_scoped_release released;
        run_lstm(forward, vectors.data(), lengths, false, output, 2 * units);
        run_lstm(backward, vectors.data(), lengths, true, output + units, 2 * units);
    }
    return result;
}

std::vector<std::pair<Ints, Ints>> tag(
    const Tagger& tagger, const std::vector<FloatArray>& vectors, const IntArray& table, const Ints& lengths,
    const FloatArray& boundaries, const IntArray& patterns, const FloatArray& scores
) {
    const Constraints constraints = constraints_of(lengths, boundaries, patterns, scores);
    const int width = tagger.gcn.graphs.empty() ? tagger.output.inputs : tagger.gcn.graphs[0].layers[0].inputs;
    const std::vector<const float*> rows = rows_of(vectors, lengths, width);
    require_shape(table, constraints.length, GCN::COLUMNS);
    require_shape(scores, scores.shape(0), tagger.output.outputs / 4);
    py::gil_scoped_release released;
    std::vector<std::pair<Ints, Ints>> found;
    size_t first = 0;
    for (const int length : lengths) {
        const Constraints own = constraints.slice(int(first), length);
        found.push_back(tagger.tag(rows[found.size()], width, table.data() + first * GCN::COLUMNS, own));
        first += length;
    }
    return found;
}

std::vector<Tree> parse(
    const Parser& parser, const std::vector<FloatArray>& vectors, const Ints& lengths,
    const FloatArray& boundaries, const IntArray& patterns, const FloatArray& scores
) {
    const Constraints constraints = constraints_of(lengths, boundaries, patterns, scores);
    const std::vector<const float*> rows = rows_of(vectors, lengths, parser.project.inputs);
    py::gil_scoped_release released;
    return GreedySearch(parser, constraints.tag_count).decode(rows, lengths, constraints);
}

template <typename Part, typename... Fields>
py::class_<Part> bind(py::module_& module, const char* name) {
    return py::class_<Part>(module, name, py::module_local()).def(py::init<Fields...>());
}

template <typename Layer>
void bind_linear(py::module_& module, const char* name) {
    const auto create = [](const FloatArray& weight, const FloatArray& bias) {
        require_shape(bias, weight.shape(0), 1);
        return Layer(weight.data(), bias.data(), int(weight.shape(0)), int(weight.shape(1)));
    };
    const auto apply = [](const Layer& layer, const FloatArray& rows, py::array_t<float, py::array::c_style> result) {
        require_shape(rows, rows.shape(0), layer.inputs);
        require_shape(result, rows.shape(0), layer.outputs);
        float* output = result.mutable_data();
        py::gil_scoped_release released;
        layer.apply(rows.data(), int(rows.shape(0)), output);
    };
    py::class_<Layer>(module, name, py::module_local())
        .def(py::init(create))
        .def("__call__", apply, py::arg("rows"), py::arg("result").noconvert());
}

}  // namespace

PYBIND11_MODULE(MODULE, module) {
    bind_linear<Linear>(module, "Linear");
#ifdef __AVX2__
    bind_linear<WideLinear>(module, "WideLinear");
    module.attr("has_avx2") = true;
#else
    module.attr("has_avx2") = false;
#endif
    py::class_<Table>(module, "Table", py::module_local()).def(py::init(&table_of));
    bind<WordList, Table, Floats, int, int, int, int64_t>(module, "WordList");
    bind<Embeddings, Table, Table, std::optional<WordList>, int64_t, Floats, Floats, float>(module, "Embeddings").def("__call__", &embed);
    module.def("bilstm", &bilstm);
    bind<Graph, int, int, Floats, std::vector<Linear>>(module, "Graph");
    bind<GCN, std::vector<Graph>>(module, "GCN");
    bind<CRF, Floats, Floats, Floats, Floats, float>(module, "CRF");
    bind<Tagger, GCN, bool, Linear, CRF>(module, "Tagger").def("__call__", &tag);
    bind<Subtrees, Linear, Linear, Floats, Floats>(module, "Subtrees");
    bind<History, Linear, Floats>(module, "History");
    bind<HeadSelector, Linear, Linear, Floats, float, float>(module, "HeadSelector");
    bind<Parser, Linear, Linear, Linear, Floats, std::optional<Subtrees>, std::optional<History>,
         std::optional<HeadSelector>, float>(module, "Parser").def("__call__", &parse);
}
