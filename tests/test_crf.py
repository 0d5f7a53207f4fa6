from itertools import product

import numpy as np
import pytest
import torch

from spacy_synsem.nn.crf import WordCRF
from spacy_synsem.search import crf
from spacy_synsem.search.crf import BEGIN, END, MIDDLE, SINGLE
from spacy_synsem.search.sentences import FORBIDDEN, FORCED, Group

TAGS, BOUNDS = 3, np.array([0, 4, 5, 8, 10])
GROUP = Group.of(BOUNDS, np.arange(4))


def scored_paths(layer, emissions, first, length, constraints):
    """Every way to cut and tag a sentence within the constraints: scores, and paths of (place, tag)."""
    scores, paths = [], []
    for cuts in product([False, True], repeat=length - 1):
        starts = [0, *(position for position, cut in enumerate(cuts, 1) if cut)]
        for tags in product(range(TAGS), repeat=len(starts)):
            path, score = [], layer.first[tags[0]] + layer.last[tags[-1]]
            for word, (start, end) in enumerate(zip(starts, [*starts[1:], length], strict=True)):
                places = [SINGLE] if end - start == 1 else [BEGIN, *[MIDDLE] * (end - start - 2), END]
                path += [(place, tags[word]) for place in places]
                score = score + layer.after_begin[tags[word]] * (end - start > 1)
                score = score + (layer.between[tags[word - 1], tags[word]] if word else 0)
            if all(
                constraints.allowed[constraints.patterns[at], place, tag]
                and constraints.boundaries[at] != (FORBIDDEN if place >= BEGIN else FORCED)
                for at, (place, tag) in enumerate(path, first)
            ):
                scores.append(score + sum(emissions[position, *label] for position, label in enumerate(path)))
                paths.append(path)
    return torch.stack(scores), paths


@pytest.fixture(params=range(4))
def case(request):
    torch.manual_seed(request.param)
    layer, chance = WordCRF(TAGS), np.random.default_rng(request.param)
    for parameter in layer.parameters():
        parameter.data.normal_()
    boundaries = chance.choice([0, 0, FORCED, FORBIDDEN], 10).astype(np.float32)
    boundaries[BOUNDS[:-1]] = FORCED
    allowed = chance.random((3, 4, TAGS)) < 0.6
    allowed[..., 0] = True
    emissions = (3 * torch.randn(4, 4, 4, TAGS)).requires_grad_()
    return layer, emissions, crf.Constraints(boundaries, chance.integers(0, 3, 10), allowed)


def brute_force(layer, emissions, constraints):
    sentences = zip(emissions, GROUP.firsts, GROUP.lengths, strict=True)
    return [scored_paths(layer, *sentence, constraints) for sentence in sentences]


def transitions(layer):
    return crf.transition_matrix([getattr(layer, name).detach().numpy() for name in crf.PARAMETERS])


@pytest.mark.parametrize("is_free", [True, False])
def test_best_paths_and_probabilities_match_brute_force(case, is_free):
    layer, emissions, constraints = case
    constraints = crf.Constraints.none(10, TAGS) if is_free else constraints
    arguments, tags = (emissions.detach().numpy(), transitions(layer), GROUP, constraints), np.empty(10, np.int64)
    crf.best_paths(*arguments, tags)
    best, expected = [], np.zeros(emissions.shape)
    for row, (scores, paths) in enumerate(brute_force(layer, emissions, constraints)):
        best += [tag if place >= BEGIN else -1 for place, tag in paths[scores.argmax()]]
        for probability, path in zip(scores.softmax(0).tolist(), paths, strict=True):
            for position, label in enumerate(path):
                expected[row, position, *label] += probability
    assert tags.tolist() == best
    assert crf.label_probabilities(*arguments) == pytest.approx(expected, abs=1e-4)


def test_the_loss_and_its_gradients_match_brute_force(case):
    layer, emissions, gold = case
    every, agreeing = (brute_force(layer, emissions, own) for own in (crf.Constraints.none(10, TAGS), gold))
    expected = sum(a.logsumexp(0) - b.logsumexp(0) for (a, _), (b, _) in zip(every, agreeing, strict=True))
    loss, inputs = layer.loss(emissions, GROUP, gold), [emissions, *layer.parameters()]
    assert loss.item() == pytest.approx(expected.item(), abs=1e-3)
    for ours, theirs in zip(*(torch.autograd.grad(2 * own, inputs) for own in (loss, expected)), strict=True):
        assert torch.allclose(ours, theirs, atol=1e-3)
