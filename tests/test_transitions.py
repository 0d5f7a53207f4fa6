import random
from itertools import accumulate, product

import pytest
import torch

from spacy_synsem.nn.constraints import Constraints
from spacy_synsem.nn.greedy import GreedySearch
from spacy_synsem.nn.parser import ParserNetwork
from spacy_synsem.nn.transitions import TransitionSystem, Tree, projectivize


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
    return Tree(starts, [chance.randrange(3) for _ in heads], heads, relations), length


@pytest.mark.parametrize("size", range(1, 6))
def test_the_oracle_rebuilds_every_projective_tree_and_refuses_the_rest(size):
    system, chance = TransitionSystem(3, 4), random.Random(size)
    for heads in all_trees(size):
        tree, length = decorate(heads, chance)
        if is_projective(heads):
            assert system.replay(system.oracle(tree, length)) == tree
        else:
            with pytest.raises(ValueError, match="projective"):
                system.oracle(tree, length)


@pytest.mark.parametrize("size", range(1, 6))
def test_projectivizing_only_lifts_crossing_trees(size):
    for heads in all_trees(size):
        lifted = projectivize(heads)
        assert is_projective(lifted)
        assert (lifted == heads) == is_projective(heads)
        assert all(head in ancestors(heads, word) for word, head in enumerate(lifted))


@pytest.mark.parametrize(("history", "subtrees"), list(product([True, False], repeat=2)))
def test_training_scores_the_states_that_decoding_meets(history, subtrees):
    torch.manual_seed(0)
    chance = random.Random(0)
    sizes = {"input_width": 8, "word_width": 6, "subtree_width": 5, "hidden_width": 7, "head_width": 0}
    network = ParserNetwork(
        **sizes, tag_count=3, relation_count=4, head_weight=0, history=history, subtree_features=subtrees, dropout=0
    )
    shapes = [[0], *chance.sample([heads for heads in all_trees(5) if is_projective(heads)], 6)]
    trees, lengths = zip(*(decorate(heads, chance) for heads in shapes), strict=True)
    vectors = torch.randn(len(trees), max(lengths), 8)
    free = Constraints(torch.tensor(lengths), torch.zeros(vectors.shape[:2]), torch.zeros(*vectors.shape[:2], 3))
    with torch.no_grad():
        search, stepwise = GreedySearch(network, vectors, free), 0.0
        for row, (tree, length) in enumerate(zip(trees, lengths, strict=True)):
            for action in network.system.oracle(tree, length):
                stepwise -= search.scores(torch.tensor([row])).log_softmax(-1)[0, action].item()
                search.apply(torch.tensor([row]), torch.tensor([action]))
        assert network.loss(vectors, free.lengths, trees).item() == pytest.approx(stepwise, rel=1e-5)
