// The greedy search of nn/greedy.py. A few sentences step together, and a finished one makes room for the next.
#pragma once

#include <optional>
#include <tuple>

#include "constraints.h"
#include "heads.h"
#include "lstm.h"

struct Subtrees {
    Linear from_word, gates;
    Floats action_gates, tags;
};

struct History {
    Linear gates;
    Floats previous_action;
};

struct Parser {
    Linear project, stack, output;
    Floats end_of_buffer;
    std::optional<Subtrees> subtrees;
    std::optional<History> history;
    std::optional<HeadSelector> heads;
    float head_weight;
};

using Tree = std::tuple<Ints, Ints, Ints, Ints>;  // starts, tags, heads, relations

class GreedySearch {
  public:
    GreedySearch(const Parser& parser, int tag_count)
        : parser(parser), hidden_width(parser.stack.outputs), word_width((parser.project.outputs - hidden_width) / 2),
          subtree_width(parser.subtrees ? parser.subtrees->from_word.outputs : 0), shown(word_width + subtree_width),
          item_width(shown + subtree_width), first_left(1 + tag_count), first_right((first_left + parser.output.outputs) / 2) {}

    std::vector<Tree> decode(const std::vector<const float*>& vectors, const Ints& lengths, const Constraints& constraints) {
        const Ints firsts = first_rows(lengths), order = longest_first(lengths);
        std::vector<Tree> trees(lengths.size());
        for (size_t next = 0; next < order.size() || !lanes.empty();) {
            for (; next < order.size() && lanes.size() < LANES; next++) {
                const int number = order[next], first = firsts[number];
                admit(vectors[number], constraints.slice(first, lengths[number]), trees[number]);
            }
            score();
            for (size_t lane = 0; lane < lanes.size(); lane++) lanes[lane].action = choose(lanes[lane], &scores[lane * parser.output.outputs]);
            apply();
            const auto is_done = [](const Lane& lane) { return lane.buffer == lane.constraints.length && lane.words.size() == 1; };
            lanes.erase(std::remove_if(lanes.begin(), lanes.end(), is_done), lanes.end());
        }
        return trees;
    }

  private:
    static constexpr int EMPTY = 3;  // zero items under every stack

    struct Lane {
        Constraints constraints;
        Tree* tree;
        Floats characters, hidden, cell;
        Floats items;  // the stack: each item's word, then its subtree's hidden state and cell
        Ints words;    // the number of each item's head word
        HeadAdvice advice;
        int buffer = 0, action = -1;
    };

    const Parser& parser;
    const int hidden_width, word_width, subtree_width, shown, item_width, first_left, first_right;
    std::vector<Lane> lanes;
    Floats inputs, states, gates, scores;

    float* item(Lane& lane, int from_top) const { return &lane.items[(EMPTY + lane.words.size() - 1 - from_top) * item_width]; }

    const float* character(const Lane& lane, int position) const { return &lane.characters[size_t(position) * parser.project.outputs]; }

    void admit(const float* vectors, const Constraints& constraints, Tree& tree) {
        Lane& lane = lanes.emplace_back();
        lane.constraints = constraints;
        lane.tree = &tree;
        parser.project.apply(vectors, constraints.length, lane.characters);
        lane.hidden = lane.cell = Floats(hidden_width);
        lane.items.resize(size_t(EMPTY + constraints.length) * item_width);
        if (parser.heads) lane.advice = parser.heads->select(vectors, constraints.length);
    }

    void score() {
        const int count = int(lanes.size());
        inputs.clear();
        for (Lane& lane : lanes)
            for (int from_top : {2, 1, 0}) inputs.insert(inputs.end(), item(lane, from_top), item(lane, from_top) + shown);
        parser.stack.apply(inputs.data(), count, states);
        inputs.clear();
        for (int row = 0; row < count; row++) {
            const Lane& lane = lanes[row];
            float* state = &states[row * hidden_width];
            const bool can_read = lane.buffer < lane.constraints.length;
            add_scaled(state, can_read ? character(lane, lane.buffer) + 2 * word_width : parser.end_of_buffer.data(), 1, hidden_width);
            if (parser.history) add_scaled(state, &parser.history->previous_action[(lane.action + 1) * hidden_width], 1, hidden_width);
            for (int i = 0; i < hidden_width; i++) state[i] = std::max(state[i], 0.0f);
            inputs.insert(inputs.end(), state, state + hidden_width);
            inputs.insert(inputs.end(), lane.hidden.begin(), lane.hidden.end());
        }
        if (parser.history) {
            parser.history->gates.apply(inputs.data(), count, gates);
            for (int row = 0; row < count; row++) {
                lstm_step(&gates[row * 4 * hidden_width], hidden_width, lanes[row].cell.data(), lanes[row].hidden.data());
                add_scaled(&states[row * hidden_width], lanes[row].hidden.data(), 1, hidden_width);
            }
        }
        parser.output.apply(states.data(), count, scores);
    }

    int choose(const Lane& lane, float* own) const {
        const bool can_read = lane.buffer < lane.constraints.length;
        const float boundary = can_read ? lane.constraints.boundaries[lane.buffer] : 0;
        const bool word_is_open = lane.action >= 0 && lane.action < first_left, can_close = boundary > FORBIDDEN;
        const bool can_reduce = can_close && lane.words.size() > 1;
        float advice[3] = {};
        if (parser.heads && can_reduce) {
            const Ints& starts = std::get<0>(*lane.tree);
            lane.advice.advise(starts[lane.words.end()[-2]], starts[lane.words.back()], lane.buffer, advice);
            for (float& value : advice) value *= parser.head_weight;
        }
        for (int action = 0; action < parser.output.outputs; action++) own[action] = bounded(own[action], -1000, 1000);
        int best = -1;
        float best_score = -INFINITY;
        const auto consider = [&](int first, int end, float bonus) {
            const float peak = largest(own + first, end - first);
            if (best < 0 || peak + bonus > best_score) best = int(std::find(own + first, own + end, peak) - own), best_score = peak + bonus;
        };
        if (can_read && word_is_open && boundary < FORCED) consider(0, 1, advice[0] - (can_close ? boundary : 0));
        if (can_read && (can_close || !word_is_open)) {
            add_scaled(own + 1, lane.constraints.tag_scores(lane.buffer), 1, first_left - 1);
            consider(1, first_left, advice[0]);
        }
        if (can_reduce) {
            consider(first_left, first_right, advice[1]);
            consider(first_right, parser.output.outputs, advice[2]);
        }
        return best;
    }

    void apply() {
        std::vector<Lane*> reading, reducing;
        for (Lane& lane : lanes) (lane.action < first_left ? reading : reducing).push_back(&lane);
        for (Lane* lane : reading) read(*lane);
        if (parser.subtrees) {
            grow_leaves(reading);
            compose(reducing);
        }
        for (Lane* lane : reducing) reduce(*lane);
    }

    void read(Lane& lane) const {
        auto& [starts, tags, heads, relations] = *lane.tree;
        if (lane.action > 0) {
            lane.words.push_back(int(starts.size()));
            heads.push_back(int(starts.size()));
            starts.push_back(lane.buffer);
            tags.push_back(lane.action - 1);
            relations.push_back(0);
        }
        float* word = item(lane, 0);
        std::copy_n(character(lane, starts.back()), word_width, word);
        add_scaled(word, character(lane, lane.buffer++) + word_width, 1, word_width);
        if (parser.subtrees) add_scaled(word, &parser.subtrees->tags[tags.back() * word_width], 1, word_width);
    }

    void reduce(Lane& lane) const {
        const bool leftward = lane.action < first_right;
        if (leftward) {
            std::copy_n(item(lane, 0), item_width, item(lane, 1));
            std::swap(lane.words.end()[-2], lane.words.back());
        }
        const int dependent = lane.words.back();
        lane.words.pop_back();
        std::get<2>(*lane.tree)[dependent] = lane.words.back();
        std::get<3>(*lane.tree)[dependent] = lane.action - (leftward ? first_left : first_right);
    }

    void grow_leaves(const std::vector<Lane*>& reading) {
        inputs.clear();
        for (Lane* lane : reading) inputs.insert(inputs.end(), item(*lane, 0), item(*lane, 0) + word_width);
        parser.subtrees->from_word.apply(inputs.data(), int(reading.size()), gates);
        for (size_t row = 0; row < reading.size(); row++) {
            float *hidden = item(*reading[row], 0) + word_width, *cell = hidden + subtree_width;
            std::copy_n(&gates[row * subtree_width], subtree_width, cell);
            for (int i = 0; i < subtree_width; i++) hidden[i] = squash(cell[i]);
        }
    }

    // Leaves the new subtree in the head's item.
    void compose(const std::vector<Lane*>& reducing) {
        const int width = subtree_width;
        const auto subtree = [&](Lane* lane, bool of_head) { return item(*lane, of_head != (lane->action < first_right)) + word_width; };
        inputs.clear();
        for (Lane* lane : reducing)
            for (bool of_head : {true, false}) inputs.insert(inputs.end(), subtree(lane, of_head), subtree(lane, of_head) + width);
        parser.subtrees->gates.apply(inputs.data(), int(reducing.size()), gates);
        for (size_t row = 0; row < reducing.size(); row++) {
            float *admit = &gates[row * 5 * width], *hidden = subtree(reducing[row], true), *cell = hidden + width;
            const float *keep_head = admit + width, *keep_dependent = admit + 2 * width, *show = admit + 3 * width;
            const float *update = admit + 4 * width, *dependent_cell = subtree(reducing[row], false) + width;
            add_scaled(admit, &parser.subtrees->action_gates[reducing[row]->action * 5 * width], 1, 5 * width);
            for (int i = 0; i < 4 * width; i++) admit[i] = sigmoid(admit[i]);
            for (int i = 0; i < width; i++)
                cell[i] = admit[i] * squash(update[i]) + keep_head[i] * cell[i] + keep_dependent[i] * dependent_cell[i];
            for (int i = 0; i < width; i++) hidden[i] = show[i] * squash(cell[i]);
        }
    }
};
