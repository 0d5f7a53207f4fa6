"""Weights for a trained network that takes on new labels. Each new label starts as a copy of an old one.

`tags` and `relations` have, for every label of the grown network, the number of the old label that it copies.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ..search.transitions import TransitionSystem

_HANDICAP = 1.0  # so that the old label wins until training says otherwise
Weights = dict[str, np.ndarray]


def grown_tagger(weights: Weights, tags: Sequence[int]) -> Weights:
    count = len(weights["crf.first"])
    labels = [place * count + tag for place in range(4) for tag in tags]
    rows = {
        **dict.fromkeys(("output.weight", "output.bias"), labels),
        **{f"crf.{name}": list(tags) for name in ("between", "after_begin", "first", "last")},
        "shared_output.weight": [*range(4), *(4 + tag for tag in tags)],
    }
    return _copied(weights | {"crf.between": weights["crf.between"][:, list(tags)]}, rows)


def grown_parser(weights: Weights, old: TransitionSystem, tags: Sequence[int], relations: Sequence[int]) -> Weights:
    firsts = (1 + old.tag_count, 1 + old.tag_count + old.relation_count)
    actions = [0, *(1 + tag for tag in tags), *(first + relation for first in firsts for relation in relations)]
    rows = {
        **dict.fromkeys(("output.weight", "output.bias", "subtrees.action_gates.weight"), actions),
        "previous_action.weight": [0, *(1 + action for action in actions)],
        "tags.weight": list(tags),
    }
    return _copied(weights, rows)


def _copied(weights: Weights, rows: Mapping[str, list[int]]) -> Weights:
    grown = {name: weight[rows[name]] if name in rows else weight for name, weight in weights.items()}
    outputs = rows["output.bias"]
    grown["output.bias"][[outputs.index(row) < number for number, row in enumerate(outputs)]] -= _HANDICAP
    return grown
