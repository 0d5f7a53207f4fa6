from itertools import product

import pytest
import torch

from spacy_synsem.nn.constraints import Constraints
from spacy_synsem.nn.crf import BEGIN, END, MIDDLE, SINGLE, WordCRF, constraint_scores
from spacy_synsem.text.sentence import FORBIDDEN, FORCED

TAGS, LENGTHS = 3, [4, 1, 3, 2]


def scored_paths(crf, emissions, length):
    """Every way to cut and tag the sentence, as (score, [(place, tag), ...])."""
    for cuts in product([False, True], repeat=length - 1):
        starts = [0, *(position for position, cut in enumerate(cuts, 1) if cut)]
        for tags in product(range(TAGS), repeat=len(starts)):
            path, score = [], crf.first[tags[0]] + crf.last[tags[-1]]
            for word, (start, end) in enumerate(zip(starts, [*starts[1:], length], strict=True)):
                places = [SINGLE] if end - start == 1 else [BEGIN, *[MIDDLE] * (end - start - 2), END]
                path += [(place, tags[word]) for place in places]
                score = score + crf.after_begin[tags[word]] * (end - start > 1)
                score = score + (crf.between[tags[word - 1], tags[word]] if word else 0)
            yield float(score + sum(emissions[position, *label] for position, label in enumerate(path))), path


@pytest.fixture(params=range(4))
def case(request):
    torch.manual_seed(request.param)
    crf = WordCRF(TAGS).requires_grad_(False)
    for parameter in crf.parameters():
        parameter.normal_()
    return crf, torch.randn(len(LENGTHS), max(LENGTHS), 4, TAGS), torch.tensor(LENGTHS)


def labels(crf, emissions, lengths):
    rows = torch.stack(crf.best_path(emissions, lengths), -1).tolist()
    return [[tuple(label) for label in row[:length]] for row, length in zip(rows, LENGTHS, strict=True)]


def test_partition_best_path_and_marginals_match_brute_force(case):
    crf, emissions, lengths = case
    partitions, marginals = crf.log_partition(emissions, lengths), crf.marginals(emissions, lengths)
    for row, best in enumerate(labels(*case)):
        paths = list(scored_paths(crf, emissions[row], LENGTHS[row]))
        scores = torch.tensor([score for score, _ in paths])
        expected = torch.zeros_like(emissions[row])
        for probability, (_, path) in zip(scores.softmax(0), paths, strict=True):
            for position, label in enumerate(path):
                expected[position, *label] += probability
        assert partitions[row].item() == pytest.approx(scores.logsumexp(0).item(), abs=1e-4)
        assert best == max(paths)[1]
        assert torch.allclose(marginals[row], expected, atol=1e-4)


def test_the_best_path_is_the_best_that_keeps_the_constraints(case):
    crf, emissions, lengths = case
    constraints = Constraints(lengths, torch.zeros(emissions.shape[:2]), torch.zeros(*emissions.shape[:2], TAGS))
    constraints.boundaries[0, 1], constraints.boundaries[0, 2] = FORCED, FORBIDDEN
    constraints.tags[0, 1, :2] = FORBIDDEN
    allowed = [
        (score, path)
        for score, path in scored_paths(crf, emissions[0], LENGTHS[0])
        if path[1] == (BEGIN, 2) and path[2][0] in (MIDDLE, END)
    ]
    assert labels(crf, emissions + constraint_scores(constraints), lengths)[0] == max(allowed)[1]
