import random
from itertools import accumulate, product

import numpy as np
import pytest
import torch

from spacy_synsem.backends.torch_runner import TorchRunner
from spacy_synsem.nn.parser import ParserNetwork
from spacy_synsem.search import greedy
from spacy_synsem.search.projective import projectivize
from spacy_synsem.search.sentences import FORBIDDEN, FORCED, Analysis, Sentences
from spacy_synsem.search.trace import Trace
from spacy_synsem.search.transitions import TransitionSystem, follow_oracle

SYSTEM = TransitionSystem(3, 4)


def ancestors(heads, word):
    found = [word]
    while heads[found[-1]] not in found:
        found.append(heads[found[-1]])
    return found


def all_trees(size):
    for heads in product(range(size), repeat=size):
        roots = [word for word in range(size) if heads[word] == word]
        if len(roots) == 1 and all(roots[0] in ancestors(heads, word) for word in range(size)):
            yield list(heads)


def is_projective(heads):
    return all(
        head in ancestors(heads, between)
        for word, head in enumerate(heads)
        for between in range(min(word, head), max(word, head))
    )


def decorate(heads, chance):
    *starts, length = accumulate((chance.randint(1, 3) for _ in heads), initial=0)
    relations = [0 if head == word else chance.randrange(4) for word, head in enumerate(heads)]
    return Analysis(*map(np.array, (starts, [chance.randrange(3) for _ in heads], heads, relations))), length


def listed(analysis):
    return [column.tolist() for column in analysis]


@pytest.mark.parametrize("size", range(1, 6))
def test_the_oracle_rebuilds_every_projective_tree_and_refuses_the_rest(size):
    chance = random.Random(size)
    for heads in all_trees(size):
        tree, length = decorate(heads, chance)
        if is_projective(heads):
            assert listed(follow_oracle(SYSTEM, np.array([0, length]), tree)[0].analysis(SYSTEM)) == listed(tree)
        else:
            with pytest.raises(ValueError, match="projective"):
                follow_oracle(SYSTEM, np.array([0, length]), tree)


@pytest.mark.parametrize("size", range(1, 6))
def test_projectivizing_only_lifts_crossing_trees(size):
    for heads in all_trees(size):
        lifted = projectivize(np.array(heads), np.array([0, size])).tolist()
        assert is_projective(lifted)
        assert (lifted == heads) == is_projective(heads)
        assert all(head in ancestors(heads, word) for word, head in enumerate(lifted))


class RandomParser:
    def __init__(self, lengths, history=True, subtrees=True):
        torch.manual_seed(0)
        sizes = {"input_width": 8, "word_width": 6, "subtree_width": 5, "hidden_width": 7, "head_width": 0}
        self.network = ParserNetwork(**sizes, **SYSTEM._asdict(), history=history, subtree_features=subtrees, dropout=0)
        for parameter in self.network.requires_grad_(False).parameters():
            parameter.normal_()
        self.lengths, self.bounds = torch.tensor(lengths), np.cumsum([0, *lengths])
        self.vectors, self.scores = torch.randn(len(lengths), max(lengths), 8), []

    def search(self):
        network, runner = self.network, TorchRunner(self.network)
        characters = network.characters(self.vectors[torch.arange(self.vectors.shape[1]) < self.lengths[:, None]])
        nothing = torch.cat([torch.zeros(12), network.end_of_buffer])
        tables = torch.vstack([characters, nothing]).numpy(), runner.run("actions", np.arange(2 + SYSTEM.action_count))

        def bind(inputs, outputs):
            step = runner.bind("step", inputs, outputs)
            return lambda count: (step(count), self.scores.append(outputs[:count, : SYSTEM.action_count].copy()))

        return greedy.GreedySearch(SYSTEM, network.step_widths, self.bounds, tables, bind, greedy.HeadAdvice())

    def sentences(self, boundaries=0, patterns=0):
        zeros = np.zeros(self.bounds[-1], np.int64)
        return Sentences(self.bounds, zeros, zeros, zeros, (zeros + boundaries).astype("f4"), zeros + patterns)


ALLOWED = np.vstack([np.ones(3, bool), np.eye(3, dtype=bool)])


@pytest.mark.parametrize(("history", "subtrees"), list(product([True, False], repeat=2)))
def test_training_scores_the_states_that_decoding_meets(history, subtrees):
    parser = RandomParser([14], history, subtrees)
    found = parser.search().run(parser.sentences(boundaries=np.resize([FORCED, 0, FORCED, FORBIDDEN], 14)), ALLOWED)
    trace = Trace.of(SYSTEM, parser.bounds, found)
    # The oracle reduces early, and the random network may not, so the search is led along the oracle's path.
    search, stepwise = parser.search(), []
    step = search._step

    def lead(count):
        step(count)
        scores = torch.tensor(parser.scores[-1][0] + FORBIDDEN * ~trace.legal[0, len(stepwise)][SYSTEM.kinds()])
        action = trace.actions[0, len(stepwise)]
        stepwise.append(-scores.log_softmax(0)[action].item())
        search._outputs[0, action] = 1e6

    search._step = lead
    assert listed(search.run(parser.sentences(), ALLOWED)) == listed(found)
    losses = parser.network.action_losses(parser.vectors, parser.lengths, trace)
    assert losses[0, : len(stepwise)].tolist() == pytest.approx(stepwise, rel=1e-3, abs=1e-3) and trace.level_sizes


def test_a_batch_has_the_losses_of_its_sentences():
    chance = random.Random(0)
    trees, lengths = zip(*(decorate(heads, chance) for heads in ([0], [1, 1, 1, 2], [2, 2, 2], [0, 0, 1])), strict=True)
    parser, firsts = RandomParser(list(lengths)), np.cumsum([0, *(len(tree.starts) for tree in trees)])
    shifted = [
        (t.starts + at, t.tags, t.heads + n, t.relations)
        for t, at, n in zip(trees, parser.bounds, firsts, strict=False)
    ]
    together = Trace.of(SYSTEM, parser.bounds, Analysis(*map(np.concatenate, zip(*shifted, strict=True))))
    losses = parser.network.action_losses(parser.vectors, parser.lengths, together).sum(1)
    for row, (tree, length) in enumerate(zip(trees, lengths, strict=True)):
        trace = Trace.of(SYSTEM, np.array([0, length]), tree)
        alone = parser.network.action_losses(parser.vectors[row, None, :length], parser.lengths[row, None], trace)
        assert losses[row].item() == pytest.approx(alone.sum().item(), rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_going_on_from_a_draft_equals_parsing_anew_and_keeps_the_constraints(seed, monkeypatch):
    monkeypatch.setattr(greedy, "_LANES", 3)
    chance = np.random.default_rng(seed)
    parser = RandomParser(chance.integers(1, 15, 10).tolist())
    search, size = parser.search(), parser.bounds[-1]
    search.run(parser.sentences(), ALLOWED)
    boundaries = chance.choice([FORCED, FORBIDDEN, 0], size, p=[0.1, 0.1, 0.8])
    boundaries[parser.bounds[:-1]] = FORCED
    strict = parser.sentences(boundaries, chance.choice(4, size, p=[0.85, 0.05, 0.05, 0.05]))
    parser.scores.clear()
    resumed, steps = search.run(strict, ALLOWED), sum(map(len, parser.scores))
    assert listed(resumed) == listed(parser.search().run(strict, ALLOWED)) and 2 * steps < sum(map(len, parser.scores))
    assert set(np.flatnonzero(boundaries > 0)) <= set(resumed.starts) and (boundaries[resumed.starts] >= 0).all()
    assert ALLOWED[strict.patterns[resumed.starts], resumed.tags].all()
