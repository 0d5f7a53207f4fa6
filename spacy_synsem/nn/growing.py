"""Weights for a trained network that takes on new labels. Each new label starts as a copy of an old one.

`tags` and `relations` have, for every label of the grown network, the number of the old label that it copies.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from .parser import ParserNetwork
from .tagger import TaggerNetwork
from .transitions import APPEND, LEFT, RIGHT, SHIFT, TransitionSystem

_HANDICAP = 1.0  # so that the old label wins until training says otherwise


def grown_tagger(network: TaggerNetwork, tags: Sequence[int]) -> dict[str, Tensor]:
    count, weights = len(network.crf.first), network.state_dict()
    labels = [place * count + tag for place in range(4) for tag in tags]
    rows = {
        **dict.fromkeys(("output.weight", "output.bias"), labels),
        **{f"crf.{name}": list(tags) for name in ("between", "after_begin", "first", "last")},
        "shared_output.weight": [*range(4), *(4 + tag for tag in tags)],
    }
    weights["crf.between"] = weights["crf.between"][:, list(tags)]
    return _copied(weights, rows)


def grown_parser(network: ParserNetwork, tags: Sequence[int], relations: Sequence[int]) -> dict[str, Tensor]:
    old = {action: number for number, action in enumerate(network.system.actions)}
    copied = {APPEND: [0], SHIFT: tags, LEFT: relations, RIGHT: relations}
    actions = [old[kind, copied[kind][label]] for kind, label in TransitionSystem(len(tags), len(relations)).actions]
    rows = {
        **dict.fromkeys(("output.weight", "output.bias", "subtrees.action_gates.weight"), actions),
        "previous_action.weight": [0, *(1 + action for action in actions)],
        "tags.weight": list(tags),
    }
    return _copied(network.state_dict(), rows)


def _copied(weights: dict[str, Tensor], rows: dict[str, list[int]]) -> dict[str, Tensor]:
    grown = {name: weight[rows[name]] if name in rows else weight for name, weight in weights.items()}
    outputs = rows["output.bias"]
    is_copy = torch.tensor([outputs.index(row) < number for number, row in enumerate(outputs)])
    grown["output.bias"] -= _HANDICAP * is_copy.to(grown["output.bias"])
    return grown
